import {
  type Block,
  BlockArgument,
  isRemovable,
  isTriviallyDead,
  type Operation,
  postOrder,
  type Region,
  type Rewriter,
  Trait,
  type Value,
} from "../../../ir/index.ts";
import { changeableBranch, dropRedundantArguments, eraseBlockArguments, incomingOperands } from "./block-arguments.ts";
import { mergeIdenticalBlocks } from "./merge-blocks.ts";

/** `normal` erases unreachable blocks and dead block arguments; `aggressive` also merges identical blocks. */
export type RegionSimplification = "disabled" | "normal" | "aggressive";

/** Erases the blocks of `region` itself that cannot be reached, and says whether there were any. */
export function eraseUnreachableBlocks(region: Region, rewriter: Rewriter): boolean {
  if (region.first === region.last) return false;
  const reachable = new Set(postOrder(region.entry));
  const dead = region.blocks.filter((block) => !reachable.has(block));
  for (const block of dead) rewriter.eraseBlock(block);
  return dead.length > 0;
}

/** Visits the regions of the ops that lie directly in `region`. */
function forEachRegionIn(region: Region, visit: (inner: Region) => void): void {
  for (let block = region.first; block; block = block.next)
    for (let op = block.first; op; op = op.next) for (let i = 0; i < op.regions.length; i++) visit(op.regions[i]);
}

/** Erases the blocks that cannot be reached, in `root` and the regions inside it. */
export function eraseUnreachableCode(root: Region, rewriter: Rewriter): void {
  eraseUnreachableBlocks(root, rewriter);
  forEachRegionIn(root, (region) => eraseUnreachableCode(region, rewriter));
}

/** The values of `region` that something with an effect depends on. A branch needs only what its target does. */
function liveValues(region: Region): Set<Value> {
  const live = new Set<Value>();
  const needed = new Set<Operation>();
  const needOperands = (op: Operation): void => {
    if (needed.has(op)) return;
    needed.add(op);
    const branch = changeableBranch(op);
    const forwarded = branch ? op.successorUses.flatMap(({ index }) => branch.operandsFor(index)).length : 0;
    // Every branch has its own operands first, and the forwarded ones after them.
    if (branch) for (const value of op.operands.slice(0, op.operandUses.length - forwarded)) live.add(value);
    else for (const block of op.successors) for (const argument of block.arguments) live.add(argument);
    if (!branch) op.walk((inner) => inner.operandUses.forEach(({ value }) => void live.add(value)));
  };
  region.forEachOp((op) => {
    if (op.hasTrait(Trait.Terminator) || !isRemovable(op)) needOperands(op);
  });
  const passedTo = new Map<Block, (readonly Value[])[]>();
  // A set's iterator also visits what is added on the way.
  for (const value of live) {
    if (value.region !== region) continue;
    if (value.definingOp) needOperands(value.definingOp);
    if (!(value instanceof BlockArgument)) continue;
    const passed = passedTo.get(value.owner) ?? incomingOperands(value.owner);
    passedTo.set(value.owner, passed);
    for (const operands of passed) if (operands.length > 0) live.add(operands[value.index]);
  }
  return live;
}

/** Erases cycles of values that feed only each other, which erasing unused ops cannot. */
function eraseDeadCycles(region: Region, rewriter: Rewriter): boolean {
  const live = liveValues(region);
  let changed = false;
  for (const block of region.blocks) {
    for (const op of block.ops.reverse()) {
      if (op.results.some((result) => live.has(result)) || !isRemovable(op)) continue;
      rewriter.erase(op);
      changed = true;
    }
    if (block.isEntry || block.arguments.every((argument) => live.has(argument))) continue;
    eraseBlockArguments(block, (argument) => !live.has(argument));
    changed = true;
  }
  return changed;
}

/** Erases what a change in place has left unused. It must go before constants are hoisted again, or their order differs. */
function eraseUnusedOps(region: Region, rewriter: Rewriter): boolean {
  let changed = false;
  for (let op = region.last?.last; op; ) {
    const { previous }: Operation = op;
    if (op.firstResult && isTriviallyDead(op)) {
      rewriter.erase(op);
      changed = true;
    }
    op = previous;
  }
  return changed;
}

/** Simplifies the control flow of `root` and of the regions inside it. Tells whether anything changed. */
export function simplifyRegion(root: Region, rewriter: Rewriter, level: RegionSimplification): boolean {
  if (level === "disabled") return false;
  let changed = false;
  const simplify = (region: Region): void => {
    forEachRegionIn(region, simplify);
    if (region.first === region.last) {
      changed = eraseUnusedOps(region, rewriter) || changed;
      return;
    }
    const steps = [
      eraseUnreachableBlocks,
      eraseDeadCycles,
      ...(level === "aggressive" ? [mergeIdenticalBlocks, dropRedundantArguments] : []),
    ];
    for (const step of steps) changed = step(region, rewriter) || changed;
  };
  simplify(root);
  return changed;
}
