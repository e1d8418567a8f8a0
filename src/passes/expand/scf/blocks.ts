import { type Block, InsertionPoint, type Operation, type Region, type Rewriter } from "../../../ir/index.ts";

/** Moves the ops after `op` to a new block, then `regions` in between the two; gives the new block. */
export function inlineAfter(op: Operation, b: Rewriter, regions: readonly Region[]): Block {
  const rest = b.block.splitBefore(op.next);
  for (const region of regions) op.parentRegion?.takeBlocks(region, rest);
  return rest;
}

/** Runs `build` in the place of a terminator, which is then erased. */
export function replaceTerminator(b: Rewriter, terminator: Operation, build: () => void): void {
  b.at(InsertionPoint.before(terminator), build);
  terminator.erase();
}
