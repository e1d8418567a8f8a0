import * as affine from "../../../dialects/affine/index.ts";
import * as arith from "../../../dialects/arith/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import {
  type Builder,
  LoopLike,
  type Operation,
  type RewritePattern,
  rewritePattern,
  type Value,
} from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";
import { applyPatternsGreedily } from "../../framework/rewrite/greedy.ts";
import { wrapRemainder } from "./expand-expr.ts";

/** The weight of each digit but the last: the product of the bounds after it. */
function weightsOf(b: Builder, innerBasis: readonly Mixed[], isNonNegative: boolean): Value[] {
  const overflowFlags = isNonNegative ? (["nsw", "nuw"] as const) : (["nsw"] as const);
  let dynamicPart: Value | undefined;
  let staticPart = 1n;
  const timesDynamicPart = (rhs: Value): Value =>
    dynamicPart ? b.value(arith.MulIOp, { lhs: dynamicPart, rhs, overflowFlags }) : rhs;
  const weights = innerBasis.toReversed().map((size) => {
    if (typeof size === "number") staticPart *= BigInt(size);
    else dynamicPart = timesDynamicPart(size);
    return dynamicPart && staticPart === 1n ? dynamicPart : timesDynamicPart(arith.constantIndex(b, staticPart));
  });
  return weights.reverse();
}

const expandDelinearize = rewritePattern(affine.AffineDelinearizeIndexOp, (split, b) => {
  const lhs = split.linear_index;
  if (split.multi_index.length <= 1)
    return b.replace(
      split,
      split.multi_index.map(() => lhs),
    );
  const weights = weightsOf(b, affine.innerBasisOf(split), true);
  const zero = arith.constantIndex(b, 0);
  const first = b.value(arith.FloorDivSIOp, { lhs, rhs: weights[0] });
  const others = weights.map((rhs, i) => {
    const rest = wrapRemainder(b, b.value(arith.RemSIOp, { lhs, rhs }), rhs, zero, ["nsw"]);
    return i + 1 < weights.length ? b.value(arith.DivSIOp, { lhs: rest, rhs: weights[i + 1] }) : rest;
  });
  b.replace(split, [first, ...others]);
});

/** How many of the loops around `user` do not change `value`. */
function invariantLoopCount(user: Operation, value: Value): number {
  let loops = 0;
  for (let op = user.parentOp; op && !op.contains(value.block?.parentOp); op = op.parentOp)
    if (LoopLike.isImplementedBy(op.info)) loops++;
  return loops;
}

const expandLinearize = rewritePattern(affine.AffineLinearizeIndexOp, (join, b) => {
  if (join.multi_index.length === 0) return b.replace(join, arith.constantIndex(b, 0));
  const overflowFlags = ["nsw"] as const;
  const weights = weightsOf(b, affine.innerBasisOf(join), join.disjoint);
  const terms = join.multi_index.map((lhs, i) => ({
    value: i < weights.length ? b.value(arith.MulIOp, { lhs, rhs: weights[i], overflowFlags }) : lhs,
    invariance: invariantLoopCount(join.op, lhs),
  }));
  // The terms that change least often are added first, so that their sum can leave the inner loops.
  const sorted = terms.sort((x, y) => y.invariance - x.invariance).map(({ value }) => value);
  b.replace(
    join,
    sorted.reduce((lhs, rhs) => b.value(arith.AddIOp, { lhs, rhs, overflowFlags })),
  );
});

/** Turn `affine.linearize_index` and `affine.delinearize_index` into arith ops. */
export const expandIndexOpsPatterns: readonly RewritePattern[] = [expandDelinearize, expandLinearize];

export const affineExpandIndexOps = definePass("affine-expand-index-ops", {
  summary: "Turns affine.linearize_index and affine.delinearize_index into arith ops.",
  run: (op) => void applyPatternsGreedily(op, expandIndexOpsPatterns),
});
