import { type Operation, type RewritePattern, Rewriter } from "../../../ir/index.ts";
import { eraseDeadOps } from "./erase-dead.ts";
import { PatternSet } from "./pattern-set.ts";
import { refuseHugeVectors } from "./vector-limit.ts";

/** Applies patterns once to each op, and at once to the ops that they make. Unlike the greedy driver, it looks at nothing else. */
class Expander extends Rewriter {
  readonly made: Operation[] = [];

  override insert(op: Operation): Operation {
    this.made.push(op);
    return super.insert(op);
  }

  expand(op: Operation, patterns: PatternSet<Rewriter>): void {
    const start = this.made.length;
    refuseHugeVectors(op);
    if (op.block && patterns.apply(op, this)) for (const made of this.made.slice(start)) this.expand(made, patterns);
  }

  /** An n-D vector whose users took its rows directly is no longer needed. */
  eraseUnused(): void {
    eraseDeadOps(this.made, (op) => op.regions.length === 0);
  }
}

/** Rewrites the ops inside `root` in order, by patterns that each leave simpler ops. Tells whether they made any. */
export function expandOps(root: Operation, patterns: readonly RewritePattern[]): boolean {
  const set = new PatternSet(patterns);
  const pending: Operation[] = [];
  root.walk((op) => set.covers(op.info) && pending.push(op));
  const expander = new Expander(root.context);
  for (const op of pending) expander.expand(op, set);
  const hasMade = expander.made.length > 0;
  expander.eraseUnused();
  return hasMade;
}
