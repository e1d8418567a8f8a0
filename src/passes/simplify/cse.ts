import {
  allEffects,
  type Block,
  DominatorTree,
  hasDominance,
  isEffectFree,
  isTriviallyDead,
  type Operation,
  type Region,
  Trait,
} from "../../ir/index.ts";
import { definePass } from "../framework/pass.ts";
import { AvailableOps } from "./op-equivalence.ts";

function simplifyBlock(block: Block, available: AvailableOps, dead: Operation[]): void {
  let lastWrite: Operation | undefined;
  for (let op = block.first; op; op = op.next) {
    const isIsolated = op.hasTrait(Trait.IsolatedFromAbove) || op.hasTrait(Trait.Predicates) || !op.info.isRegistered;
    for (const region of op.regions) simplifyRegion(region, isIsolated ? new AvailableOps() : available, dead);
    if (!allEffects(op, ({ kind }) => kind !== "write")) lastWrite = op;
    if (op.hasTrait(Trait.Terminator)) continue;
    if (isTriviallyDead(op)) {
      dead.push(op);
      continue;
    }
    if (op.regions.some((region) => region.first !== region.last) || !allEffects(op, ({ kind }) => kind === "read"))
      continue;
    // A read can be reused only within its block, and only until something may have been written.
    const isPure = isEffectFree(op);
    const twin = available.findOrAdd(
      op,
      (other) => isPure || (other.block === block && !(lastWrite && other.isBefore(lastWrite))),
    );
    if (!twin) continue;
    for (const result of op.results) result.replaceAllUsesWith(twin.results[result.index]);
    dead.push(op);
  }
}

function simplifyRegion(region: Region, available: AvailableOps, dead: Operation[]): void {
  if (region.isEmpty || (!region.hasOneBlock && !hasDominance(region))) return;
  const children = new Map<Block | undefined, Block[]>();
  const tree = region.hasOneBlock ? undefined : new DominatorTree(region);
  for (const block of tree?.blocks ?? []) {
    const siblings = children.get(tree?.immediateDominator(block)) ?? [];
    siblings.push(block);
    children.set(tree?.immediateDominator(block), siblings);
  }
  const start = available.mark;
  const pending = [{ block: region.entry, mark: start }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    available.restore(next.mark);
    simplifyBlock(next.block, available, dead);
    for (const block of children.get(next.block)?.reverse() ?? []) pending.push({ block, mark: available.mark });
  }
  available.restore(start);
}

/** Replaces each op inside `root` that repeats an earlier one, and erases the ops that it finds unused. */
function eliminateCommonSubexpressions(root: Operation): void {
  const dead: Operation[] = [];
  for (const region of root.regions) simplifyRegion(region, new AvailableOps(), dead);
  for (const op of dead) op.erase();
}

export const cse = definePass("cse", {
  summary: "Reuses the results of an op instead of computing them again.",
  isSeparable: true,
  run: eliminateCommonSubexpressions,
});
