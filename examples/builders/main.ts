import {
  AffineMap,
  affine,
  arith,
  Builder,
  Context,
  compile,
  DenseElementsAttr,
  func,
  linalg,
  type MemRefView,
  parseModule,
  scf,
  standardDialects,
  TensorType,
  tensor,
  type Value,
} from "memref-llvm";

const context = new Context({ dialects: standardDialects });
const module = parseModule(context, "");
const b = Builder.atEnd(module);
const { f32, index } = context;
const { add, mul, max } = arith.operators(b);

func.buildFunc(b, "power", [f32, index], ([x, upperBound]) => {
  const range = { lowerBound: arith.constantIndex(b, 0), upperBound, step: arith.constantIndex(b, 1) };
  const one = arith.constant(b, f32, 1);
  const [power] = scf.buildFor(b, { ...range, initArgs: [one] }, (_, [product]) => [mul(product, x)]).results;
  return [add(mul(power, 2), 1)];
});

const zeros = (...shape: number[]): Value =>
  b.value(linalg.FillOp, { inputs: [arith.constant(b, f32, 0)], outputs: [tensor.empty(b, shape, f32)] });

func.buildFunc(b, "layer", [TensorType.get([2, 3], f32)], ([x]) => {
  const bytes = new Uint8Array(Float32Array.of(1, -1, 2, -2, 3, 1).buffer);
  const weights = b.value(arith.ConstantOp, { value: DenseElementsAttr.fromBytes(TensorType.get([3, 2], f32), bytes) });
  const product = b.value(linalg.MatmulOp, { inputs: [x, weights], outputs: [zeros(2, 2)] });
  const [relu] = linalg.buildGeneric(b, { inputs: [product], outputs: [product] }, ([y]) => max(y, 0));
  return linalg.buildReduce(b, { inputs: [relu], inits: [zeros(2)], dimensions: [1] }, ([y], [sum]) => add(sum, y));
});

func.buildFunc(b, "blur", [TensorType.get([4], f32)], ([signal]) => {
  const padded = tensor.buildPad(b, signal, { low: [1], high: [1] }, () => arith.constant(b, f32, 0));
  const taps = tensor.buildGenerate(b, [3], ([k]) => {
    const peak = AffineMap.of((k) => [k.add(1), k.neg().add(3)]);
    const height = b.value(affine.AffineMinOp, { map: peak, operands: [k] });
    const integer = b.value(arith.IndexCastOp, { in: height, out: context.i32 });
    return b.value(arith.SIToFPOp, { in: integer, out: f32 });
  });
  return linalg.buildGeneric(
    b,
    { inputs: [padded, taps], outputs: [zeros(4)], maps: (i, k) => [[i.add(k)], [k], [i]] },
    ([sample, tap], [sum]) => add(sum, mul(sample, tap)),
  );
});

using compiled = await compile<{
  power(x: number, n: number): number;
  layer(x: Float32Array): MemRefView<Float32Array>;
  blur(signal: Float32Array): MemRefView<Float32Array>;
}>(module);
const { power, layer, blur } = compiled.functions;
console.log(power(3, 4));
console.log(layer(Float32Array.of(1, 2, 3, 0, 0, 1)).data.join(" "));
console.log(blur(Float32Array.of(0, 4, 0, 1)).data.join(" "));
