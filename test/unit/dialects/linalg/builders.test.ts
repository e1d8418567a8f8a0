import assert from "node:assert/strict";
import { test } from "node:test";
import { Structured } from "../../../../src/dialects/linalg/index.ts";
import * as api from "../../../../src/index.ts";

const { arith, func, linalg, DYNAMIC, MemRefType, TensorType } = api;
const context = new api.Context({ dialects: api.standardDialects });
const { f32, f64, i1, i32 } = context;

function moduleOf(inputs, body) {
  const module = api.parseModule(context, "");
  const b = api.Builder.atEnd(module);
  func.buildFunc(b, "f", inputs, (args) => body(b, args));
  api.verify(module);
  return module;
}

test("every linalg op is exported", () => {
  const exported = Object.values(linalg);
  assert.deepEqual(
    [...linalg.dialect.ops.values()].filter((op) => !exported.includes(op)).map((op) => op.name),
    [],
  );
});

/** The rank of each operand, which an op that was built on any operands tells by its maps. */
function ranksOf(op) {
  for (let count = 1; ; count++) {
    const [out, ...inputs] = new api.Block([MemRefType.get([1], f32), ...new Array(count).fill(f32)]).arguments;
    const built = new api.Builder(context).create(op, {
      inputs,
      outputs: [out],
      result_tensors: [],
      region: new api.Region(new api.Block()),
    });
    if (op.declaration.verify(built)?.includes(" input") && count < 4) continue;
    return Structured.of(built.op).maps.map((map) => map.results.length);
  }
}

function operandTypes(op, Container) {
  const ranks = ranksOf(op);
  const isElementwise = ranks.at(-1) === 1 && ranks.slice(0, -1).every((rank) => rank === 0);
  const onIntegers = /quantized|_q$|unsigned/.test(op.name);
  return ranks.map((rank, i) => {
    if (op === linalg.FillRng2DOp && i < 3) return [f64, f64, i32][i];
    const element = op === linalg.SelectOp && i === 0 ? i1 : onIntegers ? i32 : f32;
    if (isElementwise && (op !== linalg.FillOp || i > 0)) rank = 2;
    return rank === 0 && i < ranks.length - 1 ? element : Container.get(new Array(rank).fill(DYNAMIC), element);
  });
}

const needMore = [linalg.GenericOp, linalg.ContractOp, linalg.ElementwiseOp];
const named = [...linalg.dialect.ops.values()].filter(
  (op) => op.declaration.operands?.outputs && !needMore.includes(op),
);

for (const Container of [MemRefType, TensorType])
  test(`each named op is built as the parser builds it, on a ${Container.name}`, () => {
    assert.ok(named.length > 80);
    for (const op of named) {
      const module = moduleOf(
        operandTypes(op, Container),
        (b, args) => b.create(op, { inputs: args.slice(0, -1), outputs: args.slice(-1) }).result_tensors,
      );
      const parsed = api.parseModule(context, api.print(module));
      assert.equal(api.print(module, { generic: true }), api.print(parsed, { generic: true }));
    }
  });

test("a convolution takes its strides, and a generic its outputs, on memrefs", async () => {
  const types = [
    [1, 5, 1],
    [2, 1, 1],
    [1, 2, 1],
  ].map((shape) => MemRefType.get(shape, f32));
  const module = moduleOf(types, (b, [signal, taps, out]) => {
    b.create(linalg.Conv1DNwcWcfOp, { inputs: [signal, taps], outputs: [out], strides: [3] });
    const [same] = linalg.buildGeneric(b, { inputs: [], outputs: [out] }, (_, [x]) => arith.operators(b).neg(x));
    assert.equal(same, out);
  });
  const { functions, dispose } = await api.compile(module);
  const out = new Float32Array(2);
  functions.f(Float32Array.of(1, 2, 3, 4, 5), Float32Array.of(10, 1), out);
  assert.deepEqual([...out], [-12, -45]);
  dispose();
});

const OPERANDS = {
  matmul: "ins(%a, %a : memref<2x2xf32>, memref<2x2xf32>) outs(%a : memref<2x2xf32>)",
  max: "ins(%a, %a : memref<2x2xf32>, memref<2x2xf32>) outs(%a : memref<2x2xf32>)",
  sub: "ins(%a, %a : memref<2x2xf32>, memref<2x2xf32>) outs(%a : memref<2x2xf32>)",
  exp: "ins(%a : memref<2x2xf32>) outs(%a : memref<2x2xf32>)",
  transpose: "ins(%a : memref<2x2xf32>) outs(%a : memref<2x2xf32>) permutation = [1, 0]",
};

for (const [name, right, wrong] of [
  ["matmul", "arith.addf", "arith.subf"],
  ["max", "arith.maximumf", "arith.minimumf"],
  ["sub", "(%arg1, %arg2)", "(%arg2, %arg1)"],
  ["exp", "math.exp", "math.log"],
  ["transpose", 'yield"(%arg1)', 'yield"(%arg2)'],
])
  test(`linalg.${name} is refused with ${wrong} in its body`, () => {
    const source = `func.func @f(%a: memref<2x2xf32>) { linalg.${name} ${OPERANDS[name]} return }`;
    const text = api.print(api.parseModule(context, source), { generic: true });
    api.parseModule(context, text);
    assert.throws(() => api.parseModule(context, text.replace(right, wrong)), /does not do what its name says/);
  });
