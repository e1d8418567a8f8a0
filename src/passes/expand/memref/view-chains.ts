import * as memref from "../../../dialects/memref/index.ts";
import type { Operation, RewritePattern, Value } from "../../../ir/index.ts";
import { applyPatternsGreedily } from "../../framework/rewrite/greedy.ts";

const LONG_CHAIN = 64;

function hasLongChain(root: Operation): boolean {
  const depths = new Map<Value, number>();
  let deepest = 0;
  root.walk((op) => {
    const view = memref.ViewLike.of(op);
    if (!view) return;
    const depth = (depths.get(view.source) ?? 0) + 1;
    depths.set(op.result(0), depth);
    deepest = Math.max(deepest, depth);
  });
  return deepest > LONG_CHAIN;
}

/**
 * Applies patterns that look through views. MLIR starts from the last op, which shows in its text, and so goes down a
 * whole chain of views for each of its links. Where that would take long, each link is resolved before its users.
 */
export function rewriteViews(root: Operation, patterns: readonly RewritePattern[]): void {
  applyPatternsGreedily(root, patterns, { topDown: hasLongChain(root) });
}
