import {
  elementWidth,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { floatTypeOf } from "../evaluate/elementwise.ts";
import type { Binary } from "../families.ts";
import * as ops from "../ops.ts";
import { type Cast, ExtSIOp, ExtUIOp } from "../ops.ts";

type Condition = (inner: ViewOf<Cast>, outer: ViewOf<Cast>) => boolean;

/** Turns `outer(inner(x))` into `merged(x)`. */
function mergeCasts(inner: Cast, outer: Cast, merged: Cast, applies: Condition = () => true): RewritePattern {
  return rewritePattern(outer, (cast, rewriter) => {
    const producer = inner.producerOf(cast.in);
    if (!producer || !applies(producer, cast)) return NO_MATCH;
    rewriter.replaceWithNew(cast, merged, { in: producer.in, out: cast.out.type });
  });
}

const widensOverall: Condition = (inner, outer) => elementWidth(inner.in.type) < elementWidth(outer.out.type);

/** Rounding twice differs from rounding once, so the first conversion must be exact. */
const roundsOnlyOnce: Condition = (inner, outer) =>
  elementWidth(inner.in.type) <= floatTypeOf(inner.out).layout.precision &&
  ops.TruncFOp.match(outer.op)?.roundingmode === undefined;

/** A cast there and back changes nothing, unless it passes through a narrower type. */
function removeRoundTrip(root: Cast): RewritePattern {
  return rewritePattern(root, (cast, rewriter) => {
    const source = root.producerOf(cast.in)?.in;
    if (source?.type !== cast.out.type || elementWidth(cast.in.type) < elementWidth(source.type)) return NO_MATCH;
    rewriter.replace(cast, source);
  });
}

/** When just the bits that a shift fills in are cut off, it need not copy the sign. */
const truncateUnsignedShift = rewritePattern(ops.TruncIOp, (cast, rewriter) => {
  const shift = ops.ShRSIOp.producerOf(cast.in);
  const dropped = BigInt(elementWidth(cast.in.type) - elementWidth(cast.out.type));
  if (!shift || ops.splatInteger(shift.rhs) !== dropped) return NO_MATCH;
  const shifted = rewriter.value(ops.ShRUIOp, { lhs: shift.lhs, rhs: shift.rhs, isExact: shift.isExact });
  rewriter.replaceWithNew(cast, ops.TruncIOp, { in: shifted, out: cast.out.type });
});

function beforeExtension(extension: Cast, op: { lhs: Value; rhs: Value }): { lhs: Value; rhs: Value } | undefined {
  const [lhs, rhs] = [extension.producerOf(op.lhs)?.in, extension.producerOf(op.rhs)?.in];
  return lhs && rhs && lhs.type === rhs.type ? { lhs, rhs } : undefined;
}

/** `extend(a) & extend(b)` is `extend(a & b)`. */
function extendAfterwards(root: Binary, extension: Cast): RewritePattern {
  return rewritePattern(root, (op, rewriter) => {
    const narrow = beforeExtension(extension, op);
    if (!narrow) return NO_MATCH;
    rewriter.replaceWithNew(op, extension, { in: rewriter.value(root, narrow), out: op.result.type });
  });
}

/** `extend(a) == extend(b)` is `a == b`. */
function equateUnextended(extension: Cast): RewritePattern {
  return rewritePattern(ops.CmpIOp, (cmp, rewriter) => {
    const { predicate } = cmp;
    const narrow = (predicate === "eq" || predicate === "ne") && beforeExtension(extension, cmp);
    if (!narrow) return NO_MATCH;
    rewriter.replaceWithNew(cmp, ops.CmpIOp, { predicate, ...narrow });
  });
}

/** Shortens chains of casts, and moves extensions past the ops that do not need them. */
export const castPatterns: readonly RewritePattern[] = [
  removeRoundTrip(ops.IndexCastOp),
  removeRoundTrip(ops.IndexCastUIOp),
  mergeCasts(ExtSIOp, ops.IndexCastOp, ops.IndexCastOp),
  mergeCasts(ExtUIOp, ops.IndexCastUIOp, ops.IndexCastUIOp),
  mergeCasts(ExtUIOp, ExtSIOp, ExtUIOp),
  mergeCasts(ops.BitcastOp, ops.BitcastOp, ops.BitcastOp),
  mergeCasts(ops.SIToFPOp, ops.TruncFOp, ops.SIToFPOp, roundsOnlyOnce),
  mergeCasts(ops.UIToFPOp, ops.TruncFOp, ops.UIToFPOp, roundsOnlyOnce),
  truncateUnsignedShift,
  ...[ExtSIOp, ExtUIOp].flatMap((extension) => [
    mergeCasts(extension, ops.TruncIOp, extension, widensOverall),
    equateUnextended(extension),
    ...[ops.AndIOp, ops.OrIOp, ops.XOrIOp].map((root) => extendAfterwards(root, extension)),
  ]),
];
