import { MemRefType, NO_MATCH, type RewritePattern, rewritePattern, type Value } from "../../../ir/index.ts";
import { CopyOp } from "../ops/index.ts";

function isEmpty(memref: Value): boolean {
  return memref.is(MemRefType) && memref.type.shape.includes(0);
}

/** The canonicalisation of copy: one that changes nothing goes away. */
export const copyPatterns: readonly RewritePattern[] = [
  rewritePattern(CopyOp, ({ op, source, target }, rewriter) =>
    source === target || isEmpty(source) || isEmpty(target) ? rewriter.erase(op) : NO_MATCH,
  ),
];
