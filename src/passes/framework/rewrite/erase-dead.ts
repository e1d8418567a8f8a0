import { isTriviallyDead, type Operation } from "../../../ir/index.ts";

/** Erases the dead ops among `candidates` that `mayGo` allows, and then those that only they used. Empties the list. */
export function eraseDeadOps(candidates: Operation[], mayGo: (op: Operation) => boolean): void {
  for (let op = candidates.pop(); op; op = candidates.pop()) {
    if (!op.block || !mayGo(op) || !isTriviallyDead(op)) continue;
    op.erase();
    for (const { value } of op.operandUses) if (value.definingOp && !value.hasUses) candidates.push(value.definingOp);
  }
}
