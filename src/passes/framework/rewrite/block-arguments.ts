import {
  type Block,
  type BlockArgument,
  BranchLike,
  type BranchModel,
  type Operation,
  type Region,
  type Rewriter,
  type Type,
  usesOf,
  type Value,
} from "../../../ir/index.ts";

/** Reading or changing one edge of a switch touches all of its operands, so doing that to each edge is quadratic. */
const MOST_EDGES = 256;

/** What `op` passes to its successors, if a rewrite may change that. */
export function changeableBranch(op: Operation): BranchModel | undefined {
  return op.successorUses.length <= MOST_EDGES ? BranchLike.of(op) : undefined;
}

/** Whether we can change what every predecessor passes to `block`. */
export function hasKnownBranches(block: Block): boolean {
  return !block.isEntry && usesOf<Block>(block).every(({ owner }) => changeableBranch(owner));
}

/** Whether every predecessor of `block` could also pass it a value of `type`. */
export function canReceive(block: Block, type: Type): boolean {
  return usesOf<Block>(block).every(
    ({ owner }) =>
      BranchLike.of(owner)?.carries?.(type) ??
      owner.info.operands.fields.every(({ rule }) => rule.arity !== "variadic" || rule.test(type)),
  );
}

/** Removes arguments of a block, and the values that its predecessors pass for them. */
export function eraseBlockArguments(block: Block, isDead: (argument: BlockArgument) => boolean): void {
  for (const { owner, index } of usesOf<Block>(block)) {
    const branch = BranchLike.of(owner);
    branch?.setOperandsFor(
      index,
      branch.operandsFor(index).filter((_, i) => !isDead(block.arguments[i])),
    );
  }
  block.eraseArguments(isDead);
}

/** What each edge into `block` passes to it; nothing for an op that does not say. */
export function incomingOperands(block: Block): (readonly Value[])[] {
  return usesOf<Block>(block).map(({ owner, index }) => changeableBranch(owner)?.operandsFor(index) ?? []);
}

/** Replaces each argument that gets the same value from every predecessor with that value. */
export function dropRedundantArguments(region: Region, rewriter: Rewriter): boolean {
  let changed = false;
  for (const block of region.blocks.filter(
    (candidate) => candidate.arguments.length > 0 && hasKnownBranches(candidate),
  )) {
    const passed = incomingOperands(block);
    const isRedundant = ({ index }: BlockArgument): boolean =>
      passed.length > 0 && passed.every((values) => values[index] === passed[0][index]);
    const redundant = block.arguments.filter(isRedundant);
    for (const argument of redundant) rewriter.replaceAllUses(argument, passed[0][argument.index]);
    if (redundant.length > 0) eraseBlockArguments(block, isRedundant);
    changed ||= redundant.length > 0;
  }
  return changed;
}
