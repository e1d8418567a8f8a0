import {
  InsertionPoint,
  NO_MATCH,
  type Operation,
  type OpInfo,
  type RewritePattern,
  type Rewriter,
} from "../../../ir/index.ts";

/** Patterns by the op that they rewrite, best first. */
export class PatternSet<R extends Rewriter> {
  private readonly byRoot = new Map<OpInfo, RewritePattern<R>[]>();

  constructor(patterns: readonly RewritePattern<R>[]) {
    for (const pattern of patterns.toSorted((a, b) => b.benefit - a.benefit)) {
      this.byRoot.set(pattern.root, [...(this.byRoot.get(pattern.root) ?? []), pattern]);
    }
  }

  covers(info: OpInfo): boolean {
    return this.byRoot.has(info);
  }

  /** Applies the first pattern that matches, if any does. */
  apply(op: Operation, rewriter: R): boolean {
    const patterns = this.byRoot.get(op.info);
    if (!patterns) return false;
    for (let i = 0; i < patterns.length; i++) {
      rewriter.point = InsertionPoint.before(op);
      rewriter.loc = op.loc;
      if (patterns[i].apply(op, rewriter) !== NO_MATCH) return true;
    }
    return false;
  }
}
