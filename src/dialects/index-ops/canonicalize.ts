import { constantInteger, constantOf, NO_MATCH, type RewritePattern, rewritePattern } from "../../ir/index.ts";
import * as ops from "./ops.ts";

/** `(x + c0) + c1` is `x + (c0 + c1)`. */
function gatherConstants(root: ops.Binary): RewritePattern {
  return rewritePattern(root, (outer, rewriter) => {
    const inner = root.producerOf(outer.lhs);
    if (!inner || !constantOf(outer.rhs) || !constantOf(inner.rhs)) return NO_MATCH;
    const rhs = rewriter.folded(root, { lhs: outer.rhs, rhs: inner.rhs });
    rewriter.replaceWithNew(outer, root, { lhs: inner.lhs, rhs });
  });
}

/** `a - b == 0` is `a == b`. The same does not hold for `<`, since the difference may wrap. */
const equateDirectly = rewritePattern(ops.CmpOp, ({ op, pred, lhs, rhs }, rewriter) => {
  const isZeroOnRight = constantInteger(rhs) === 0n;
  if ((pred !== "eq" && pred !== "ne") || (!isZeroOnRight && constantInteger(lhs) !== 0n)) return NO_MATCH;
  const difference = ops.SubOp.producerOf(isZeroOnRight ? lhs : rhs);
  if (!difference) return NO_MATCH;
  const [a, b] = isZeroOnRight ? [difference.lhs, difference.rhs] : [difference.rhs, difference.lhs];
  rewriter.replaceWithNew(op, ops.CmpOp, { pred, lhs: a, rhs: b });
});

const ASSOCIATIVE = [
  ops.AddOp,
  ops.MulOp,
  ops.MaxSOp,
  ops.MaxUOp,
  ops.MinSOp,
  ops.MinUOp,
  ops.AndOp,
  ops.OrOp,
  ops.XOrOp,
];

/** What `--canonicalize` does to the index dialect, besides folding. */
export const canonicalizations: readonly RewritePattern[] = [...ASSOCIATIVE.map(gatherConstants), equateDirectly];
