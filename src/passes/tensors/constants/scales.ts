// Under fast math, a chain of sums and products with constants is one product and one sum, and a contraction with constant
// weights can take the product over:
//
//   (conv(x, w) - mean) * r * gain + bias    =>    conv(x, w * (r * gain)) + (bias - mean * r * gain)
import * as arith from "../../../dialects/arith/index.ts";
import type * as linalg from "../../../dialects/linalg/index.ts";
import { type AffineMap, BlockArgument, Builder, type Operation, type Value } from "../../../ir/index.ts";
import { fastMathOf } from "../../analysis/fast-math.ts";
import { onTensors } from "../fusion/elementwise.ts";
import {
  combine,
  EXACT_ARITHMETIC,
  type Field,
  fieldOfOperand,
  fieldOfScalar,
  materialize,
  multiply,
  uniform,
} from "./field.ts";

/** `variable * scale + shift` */
export interface Scaled {
  readonly variable: Value;
  readonly scale?: Field;
  readonly shift?: Field;
}

const mayReassociate = (op: Operation): boolean => fastMathOf(op).includes("reassoc");

/** What `op` makes of `operand` and the constant `field`, which is its right side unless `isFieldFirst`. */
export function scaledFurther(op: Operation, operand: Scaled, field: Field, isFieldFirst: boolean): Scaled | undefined {
  const compute = EXACT_ARITHMETIC.get(op.info);
  const isSum = op.info === arith.AddFOp || (op.info === arith.SubFOp && !isFieldFirst);
  const isProduct =
    op.info === arith.MulFOp || (op.info === arith.DivFOp && !isFieldFirst && fastMathOf(op).includes("arcp"));
  if (!compute || !mayReassociate(op) || !(isSum || isProduct)) return undefined;
  const { variable } = operand;
  // An infinite part would turn what the chain makes infinite into a NaN.
  const finite = (x: number, y: number): number => (Number.isFinite(compute(x, y)) ? compute(x, y) : Number.NaN);
  const apply = (part: Field | undefined, neutral: number): Field | undefined => {
    const start = part ?? uniform(variable.type, neutral);
    return start && combine(finite, start, field);
  };
  const shift = isSum || operand.shift ? apply(operand.shift, -0) : undefined;
  const scale = isSum ? operand.scale : apply(operand.scale, 1);
  const isLost = ((isSum || operand.shift) && !shift) || (isProduct && !scale);
  return isLost ? undefined : { variable, scale, shift };
}

/** Whether `tensor` is a fill with zeros. */
function isZero(tensor: Value): boolean {
  const fill = onTensors(tensor.definingOp);
  const yielded = fill?.iterators.every((kind) => kind === "parallel") ? fill.body.last?.operand(0) : undefined;
  const isInput = yielded instanceof BlockArgument && yielded.owner === fill?.body;
  const scalar = isInput ? fill.inputs[yielded.index] : yielded;
  return (
    fill?.outputs.length === 1 &&
    scalar !== undefined &&
    (fieldOfScalar(scalar)?.contents.bytes.every((byte) => byte === 0) ?? false)
  );
}

/** Whether a body is `out + a * b` over its two inputs. */
function isSumOfProducts({ inputs, outputs, body }: linalg.StructuredModel): boolean {
  const [product, sum, end] = body.ops;
  const [a, b, total] = body.arguments;
  const takes = (op: Operation, ...values: Value[]): boolean =>
    mayReassociate(op) && values.every((value) => op.operands.includes(value));
  return (
    inputs.length === 2 &&
    outputs.length === 1 &&
    product.info === arith.MulFOp &&
    takes(product, a, b) &&
    sum.info === arith.AddFOp &&
    takes(sum, total, product.result(0)) &&
    end === body.last &&
    end.operand(0) === sum.result(0)
  );
}

/** Multiplies `tensor`, which its one user reads through `map`, by scaling the weights that it is made with. Tells whether it could. */
export function scaleWeights(tensor: Value, map: AffineMap, scale: Field): boolean {
  const op = tensor.definingOp;
  const contraction = onTensors(op);
  if (!op || !contraction || !tensor.hasOneUse || !isSumOfProducts(contraction) || !isZero(contraction.outputs[0]))
    return false;
  const [read, written] = [map.projectedDims, contraction.maps[2].projectedDims];
  if (!read || !written || !scale.loops.every((loop) => read.includes(loop))) return false;
  const factor = { ...scale, loops: scale.loops.map((loop) => written[read.indexOf(loop)]) };
  return contraction.inputs.some((input, i) => {
    const weights = fieldOfOperand(input, contraction.maps[i]);
    const isCovered =
      weights && input.type === weights.contents.type && factor.loops.every((loop) => weights.loops.includes(loop));
    const scaled = isCovered && combine(multiply, weights, factor);
    if (scaled) op.operandUses[i].set(materialize(Builder.before(op), scaled));
    return scaled;
  });
}
