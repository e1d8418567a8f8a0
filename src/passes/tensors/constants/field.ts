// The value that part of a structured op's body has in every iteration, where that is known at compile time.
import * as arith from "../../../dialects/arith/index.ts";
import * as math from "../../../dialects/math/index.ts";
import * as tensor from "../../../dialects/tensor/index.ts";
import {
  type AffineMap,
  type Builder,
  constantOf,
  DenseElementsAttr,
  FloatAttr,
  isScalarType,
  type OpInfo,
  productOf,
  TensorType,
  type Type,
  type Value,
} from "../../../ir/index.ts";
import { denseContents, gather } from "../../analysis/constant-data.ts";

/** An array with a dimension for each of the loops along which the value changes. */
export interface Field {
  readonly loops: readonly number[];
  readonly contents: DenseElementsAttr;
}

export type Arithmetic = (x: number, y: number) => number;

export const multiply: Arithmetic = (x, y) => x * y;

/** The ops that JavaScript computes to the bit. For `f32`, rounding its double to a float changes nothing in that. */
export const EXACT_ARITHMETIC: ReadonlyMap<OpInfo, Arithmetic> = new Map<OpInfo, Arithmetic>([
  [arith.AddFOp, (x, y) => x + y],
  [arith.SubFOp, (x, y) => x - y],
  [arith.MulFOp, multiply],
  [arith.DivFOp, (x, y) => x / y],
  [arith.NegFOp, (x) => -x],
  [arith.MaximumFOp, Math.max],
  [arith.MinimumFOp, Math.min],
  [math.AbsFOp, Math.abs],
  [math.SqrtOp, Math.sqrt],
]);

/** A number that is the same in all iterations. */
export function uniform(type: Type, number: number): Field | undefined {
  const floats = floatsFor(type)?.of(number);
  return (
    floats && {
      loops: [],
      contents: DenseElementsAttr.fromBytes(TensorType.get([], type), new Uint8Array(floats.buffer)),
    }
  );
}

/** The field of a float constant. */
export function fieldOfScalar(value: Value): Field | undefined {
  const constant = constantOf(value);
  return constant instanceof FloatAttr
    ? { loops: [], contents: DenseElementsAttr.get(TensorType.get([], value.type), [constant]) }
    : undefined;
}

/** The field of an operand that `map` reads, if it is a constant or a reshaped one. */
export function fieldOfOperand(operand: Value, map: AffineMap): Field | undefined {
  if (!operand.is(TensorType)) return fieldOfScalar(operand);
  let source: Value = operand;
  while (source.definingOp?.info === tensor.ExpandShapeOp || source.definingOp?.info === tensor.CollapseShapeOp)
    source = source.definingOp.operand(0);
  const { type } = operand;
  const [loops, dense] = [map.projectedDims, denseContents(constantOf(source))];
  if (!loops || !dense || !type.hasStaticShape || type.elementCount === 0 || !isScalarType(type.elementType))
    return undefined;
  return { loops, contents: dense.type === type ? dense : DenseElementsAttr.fromBytes(type, dense.bytes) };
}

function floatsFor(type: Type): typeof Float32Array | typeof Float64Array | undefined {
  return type === type.context.f32 ? Float32Array : type === type.context.f64 ? Float64Array : undefined;
}

/** The bytes of a field as an array over `loops`, which include its own, with these extents. */
export function spread(
  { loops: own, contents }: Field,
  loops: readonly number[],
  extents: readonly number[],
): Uint8Array<ArrayBuffer> {
  const strideOf = (loop: number): number =>
    own.includes(loop) ? productOf(contents.type.shape.slice(own.indexOf(loop) + 1)) : 0;
  return gather(
    contents,
    0,
    loops.map((loop, i) => ({ extent: extents[i], stride: strideOf(loop) })),
  );
}

/**
 * Applies `compute` to one or two fields of floats. It gives nothing if the result would be larger than either, or holds a
 * NaN, whose bits are the hardware's to choose.
 */
export function combine(compute: Arithmetic, ...fields: readonly Field[]): Field | undefined {
  const widest = fields.find(({ loops }) => fields.every((other) => other.loops.every((loop) => loops.includes(loop))));
  const Floats = widest && floatsFor(widest.contents.type.elementType);
  if (!widest || !Floats) return undefined;
  const {
    loops,
    contents: { type },
  } = widest;
  const [x, y = x] = fields.map((field) => new Floats(spread(field, loops, type.shape).buffer));
  // A call boxes its numbers, and scaling a model's weights takes millions of products.
  if (compute === multiply) for (let i = 0; i < x.length; i++) x[i] *= y[i];
  else for (let i = 0; i < x.length; i++) x[i] = compute(x[i], y[i]);
  if (x.includes(Number.NaN)) return undefined;
  return { loops, contents: DenseElementsAttr.fromBytes(type, new Uint8Array(x.buffer)) };
}

/** A field as a constant tensor. */
export function materialize(b: Builder, { contents }: Field): Value {
  return b.value(arith.ConstantOp, { value: contents });
}
