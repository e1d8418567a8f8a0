// Gives pads and concats the most precise types, and joins two pads into one.
import {
  DYNAMIC,
  type MatchResult,
  NO_MATCH,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type Shape,
  sameElements,
  type TensorType,
  typesOf,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import * as arith from "../../arith/index.ts";
import { takeBody } from "../../bodies.ts";
import { materializeIndex } from "../../memref/index.ts";
import { foldMixedList, type Mixed } from "../../mixed-values.ts";
import { couldBeEqual } from "../../shapes.ts";
import { castTo, replaceWithCast } from "../builders.ts";
import { asRefinement, sourceOfForgetfulCast } from "../casts.ts";
import * as ops from "../ops/index.ts";

/** The sizes that either shape knows. */
function meet(a: Shape, b: Shape): Shape {
  return a.map((size, dim) => (size === DYNAMIC ? b[dim] : size));
}

/** Replaces a pad with one that has the same body and gives the same tensor, known to have `shape`. */
function repad(
  rewriter: Rewriter,
  pad: ViewOf<typeof ops.PadOp>,
  source: Value<TensorType>,
  padding: ops.Padding,
  shape: Shape = pad.result.type.shape,
): MatchResult {
  const inferred = ops.paddedShape(source.type.shape, padding);
  if (!couldBeEqual(inferred, shape)) return NO_MATCH;
  const padded = rewriter.value(ops.PadOp, {
    source,
    ...ops.paddingParts(padding),
    nofold: pad.nofold,
    attributes: pad.op.attributes,
    region: takeBody(rewriter, pad.region.entry),
    result: pad.result.type.with({ shape: meet(inferred, shape) }),
  });
  replaceWithCast(rewriter, pad, padded);
}

const dropEmptyPadding = rewritePattern(ops.PadOp, (pad, rewriter) =>
  ops.addsNothing(pad) && couldBeEqual(pad.source.type.shape, pad.result.type.shape)
    ? replaceWithCast(rewriter, pad, pad.source)
    : NO_MATCH,
);

const padOfCast = rewritePattern(ops.PadOp, (pad, rewriter) => {
  const source = sourceOfForgetfulCast(pad.source);
  return source ? repad(rewriter, pad, source, ops.paddingOf(pad)) : NO_MATCH;
});

const padIntoCast = rewritePattern(ops.PadOp, (pad, rewriter) => {
  const { uses } = pad.result;
  const cast = uses.length === 1 ? ops.CastOp.match(uses[0].owner) : undefined;
  const type = cast && asRefinement(cast);
  return type && type !== pad.result.type ? repad(rewriter, pad, pad.source, ops.paddingOf(pad), type.shape) : NO_MATCH;
});

const padWithConstants = rewritePattern(ops.PadOp, (pad, rewriter) => {
  const given = ops.paddingOf(pad);
  const [low, high] = [given.low, given.high].map((amounts) => foldMixedList(amounts, (amount) => amount >= 0));
  if (sameElements(low, given.low) && sameElements(high, given.high)) return NO_MATCH;
  return repad(rewriter, pad, pad.source, { low, high });
});

const padOfPad = rewritePattern(ops.PadOp, (outer, rewriter) => {
  const inner = ops.PadOp.producerOf(outer.source);
  const value = ops.uniformPadding(outer);
  if (!inner || !value || value !== ops.uniformPadding(inner) || outer.nofold || inner.nofold) return NO_MATCH;
  const [first, second] = [ops.paddingOf(inner), ops.paddingOf(outer)];
  const amounts = [first.low, first.high, second.low, second.high].flat();
  const fits = couldBeEqual(
    ops.paddedShape(ops.paddedShape(inner.source.type.shape, first), second),
    outer.result.type.shape,
  );
  if (!fits || amounts.some((amount) => typeof amount === "number" && amount < 0)) return NO_MATCH;
  const add = (a: Mixed, b: Mixed): Mixed =>
    typeof a === "number" && typeof b === "number"
      ? a + b
      : rewriter.folded(arith.AddIOp, { lhs: materializeIndex(rewriter, a), rhs: materializeIndex(rewriter, b) });
  const sum = (side: keyof ops.Padding): Mixed[] => second[side].map((amount, dim) => add(amount, first[side][dim]));
  return repad(rewriter, outer, inner.source, { low: sum("low"), high: sum("high") });
});

const refineConcat = rewritePattern(ops.ConcatOp, ({ op, inputs, dim, result: { type } }, rewriter) => {
  if (inputs.length === 1) return replaceWithCast(rewriter, op, inputs[0]);
  const shape = meet(
    type.shape,
    ops.concatenatedShape(
      inputs.map((input) => input.type),
      dim,
    ),
  );
  const types = inputs.map((input) => input.type.with({ shape: shape.with(dim, input.type.shape[dim]) }));
  if (sameElements(shape, type.shape) && sameElements(types, typesOf(inputs))) return NO_MATCH;
  const parts = {
    inputs: inputs.map((input, i) => castTo(rewriter, input, types[i])),
    dim,
    result: type.with({ shape }),
  };
  replaceWithCast(rewriter, op, rewriter.value(ops.ConcatOp, parts));
});

/** The canonicalisations of pad and concat. */
export const assemblyPatterns: readonly RewritePattern[] = [
  dropEmptyPadding,
  padOfCast,
  padIntoCast,
  padWithConstants,
  padOfPad,
  refineConcat,
];
