// `tensor.pad` and `tensor.concat`, as slices that are inserted into a new tensor.
import * as arith from "../../../dialects/arith/index.ts";
import { foldMixedList, type Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { denseSlice } from "../../../dialects/slices.ts";
import * as tensor from "../../../dialects/tensor/index.ts";
import {
  type Builder,
  DYNAMIC,
  InsertionPoint,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type TensorType,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";
import { expandOps } from "../../framework/rewrite/expand.ts";
import { IndexArithmetic } from "../arith/indices.ts";
import { filled, inlineElement, tabulated } from "./filling.ts";

function place(b: Builder, part: Value<TensorType>, whole: Value, offsets: readonly Mixed[]): Value {
  if (part.type.shape.includes(0)) return whole;
  return tensor.insertSlice(b, part, whole, denseSlice(tensor.mixedSizes(b, part), offsets));
}

/** Runs the body only for the elements outside the source: elsewhere it may well read out of bounds. */
function padByElement(b: Rewriter, pad: ViewOf<typeof tensor.PadOp>, sizes: readonly Mixed[]): Value {
  const math = new IndexArithmetic(b);
  const { source, region } = pad;
  const { low } = tensor.paddingOf(pad);
  const limits = tensor.mixedSizes(b, source).map((size) => math.value(size));
  return tabulated(b, tensor.empty(b, sizes, source.type.elementType), (position) => {
    const indices = position.map((index, dim) => math.value(math.sub(index, low[dim])));
    const isInside = indices
      .map((lhs, dim) => b.value(arith.CmpIOp, { predicate: "ult", lhs, rhs: limits[dim] }))
      .reduce((lhs, rhs) => b.folded(arith.AndIOp, { lhs, rhs }), arith.constant(b, b.context.i1, 1));
    return scf.buildIf(
      b,
      isInside,
      () => [b.value(tensor.ExtractOp, { tensor: source, indices })],
      () => [inlineElement(b, region.entry, position)],
    ).results[0];
  });
}

const expandPad = rewritePattern(tensor.PadOp, (pad, b) => {
  const math = new IndexArithmetic(b);
  const { op, source, result } = pad;
  const padding = tensor.paddingOf(pad);
  const [low, high] = [foldMixedList(padding.low), foldMixedList(padding.high)];
  const sizes = result.type.shape.map((size, dim) =>
    size === DYNAMIC ? math.add(tensor.mixedSize(b, source, dim), math.add(low[dim], high[dim])) : size,
  );
  const value = tensor.uniformPadding(pad);
  const crops = [...low, ...high].some((amount) => typeof amount === "number" && amount < 0);
  if (!value || crops) return tensor.replaceWithCast(b, op, padByElement(b, pad, sizes));
  if (value.definingOp?.parentOp === op) b.move(value.definingOp, InsertionPoint.before(op));
  tensor.replaceWithCast(b, op, place(b, source, filled(b, sizes, value), low));
});

const expandConcat = rewritePattern(tensor.ConcatOp, ({ op, inputs, dim: axis, result: { type } }, b) => {
  const math = new IndexArithmetic(b);
  const starts: Mixed[] = [0];
  for (const [i, input] of inputs.entries()) starts.push(math.add(starts[i], tensor.mixedSize(b, input, axis)));
  const sizes = type.shape.map((size, dim) => {
    if (dim === axis) return starts[inputs.length];
    return size === DYNAMIC ? tensor.mixedSize(b, inputs[0], dim) : size;
  });
  const origin: Mixed[] = sizes.map(() => 0);
  const joined = inputs.reduce<Value>(
    (whole, input, i) => place(b, input, whole, origin.with(axis, starts[i])),
    tensor.empty(b, sizes, type.elementType),
  );
  tensor.replaceWithCast(b, op, joined);
});

/** Rewrites `tensor.pad` and `tensor.concat`. */
export const assemblyPatterns: readonly RewritePattern[] = [expandPad, expandConcat];

export const convertTensorToLinalg = definePass("convert-tensor-to-linalg", {
  summary: "Turns tensor.pad into linalg ops and an insert_slice.",
  ownText: true,
  run: (root) => expandOps(root, [expandPad]),
});
