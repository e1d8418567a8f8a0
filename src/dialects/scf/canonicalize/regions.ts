import { InsertionPoint, type Operation, Region, type Rewriter, type Use, type Value } from "../../../ir/index.ts";
import { terminatorOf } from "../yield.ts";

/** Moves the only block of `region` to `point`, without its terminator, and gives what that yielded. */
export function inlineYielding(
  b: Rewriter,
  region: Region,
  point: InsertionPoint,
  values: readonly Value[] = [],
): Value[] {
  const terminator = terminatorOf(region);
  b.inlineBlock(region.entry, point, values);
  const yielded = terminator.operands;
  b.erase(terminator);
  return yielded;
}

/** Puts the ops of one of `op`'s regions in its place. */
export function replaceWithRegion(b: Rewriter, op: Operation, region: Region, values: readonly Value[] = []): void {
  b.replace(op, inlineYielding(b, region, InsertionPoint.before(op), values));
}

/** A new region that has taken the blocks of `region`, for an op that is being rebuilt. */
export function takeRegion(region: Region): Region {
  const taken = new Region();
  taken.takeBlocks(region);
  return taken;
}

/** Whether a region runs nothing but its terminator. */
export function isIdle({ first }: Region): boolean {
  return first?.first === first?.last;
}

/** A value with more uses than this is looked for in a region, and not the region among its uses. */
const MANY_USES = 32;

function usesIn(region: Region, value: Value): Use[] {
  let beyond = value.firstUse;
  for (let i = 0; beyond && i < MANY_USES; i++) beyond = beyond.next;
  if (!beyond) return value.uses.filter((use) => region.contains(use.owner.parentRegion));
  const uses: Use[] = [];
  region.walk((op) => {
    for (const use of op.operandUses) if (use.value === value) uses.push(use);
  });
  return uses;
}

/** Replaces the uses of `from` that lie inside `region`, with a value that is only made if there are any. Tells whether there were. */
export function replaceUsesIn(b: Rewriter, region: Region, from: Value, to: () => Value): boolean {
  const uses = usesIn(region, from);
  const replacement = uses.length > 0 ? to() : from;
  for (const use of uses) b.modify(use.owner, () => use.set(replacement));
  return uses.length > 0;
}
