// Shortcuts through chains of blocks. Each takes a whole chain at once, so that a long one costs no more than its length.
import {
  type Block,
  BlockArgument,
  InsertionPoint,
  type Operation,
  type OpLike,
  type Rewriter,
  type Value,
  type ViewOf,
} from "../../ir/index.ts";
import { BranchOp } from "./ops.ts";

/** An edge of the control-flow graph. */
export interface Target {
  readonly block: Block;
  readonly operands: readonly Value[];
}

type Branch = ViewOf<typeof BranchOp>;

/** Replaces a terminator with a `cf.br`. */
export function jump(op: OpLike, { block, operands }: Target, rewriter: Rewriter): void {
  rewriter.replaceWithNew(op, BranchOp, { dest: block, destOperands: operands });
}

/** The block that the only edge into `block` starts from. */
export function onlyPredecessor(block: Block | undefined): Block | undefined {
  return block?.firstUse?.next ? undefined : block?.firstUse?.owner.block;
}

function isArgumentOf(block: Block, value: Value): boolean {
  return value instanceof BlockArgument && value.owner === block;
}

/** The branch of a block that does nothing but jump on. */
function loneBranch(block: Block): Branch | undefined {
  const branch = BranchOp.match(block.first);
  return branch && block.arguments.every(({ users }) => users.every((user) => user === branch.op)) ? branch : undefined;
}

/** Where an edge really leads, if its block does nothing but jump on; the blocks on the way will jump there too. A cycle stays. */
export function skipEmptyBlocks(edge: Target, rewriter: Rewriter): Target | undefined {
  const chain = new Map<Block, Branch>();
  for (let block = edge.block, branch = loneBranch(block); branch; block = branch.dest, branch = loneBranch(block)) {
    if (chain.has(block)) return undefined;
    chain.set(block, branch);
  }
  const follow = ({ block, operands }: Target): Target | undefined => {
    const branch = chain.has(block) ? BranchOp.match(block.first) : undefined;
    const forward = (value: Value): Value => (isArgumentOf(block, value) ? operands[value.index] : value);
    return branch && { block: branch.dest, operands: branch.destOperands.map(forward) };
  };
  for (const branch of [...chain.values()].reverse()) {
    const target = follow({ block: branch.dest, operands: branch.destOperands });
    if (target) rewriter.at(InsertionPoint.before(branch.op), () => jump(branch, target, rewriter));
  }
  return follow(edge);
}

function isMergeable(branch: Branch | undefined): branch is Branch {
  if (!branch || branch.dest === branch.op.block || !onlyPredecessor(branch.dest)) return false;
  return !branch.destOperands.some((value) => isArgumentOf(branch.dest, value));
}

/** Merges the block that only `last` leads to into the branch's own, after merging that one likewise. Tells whether it could. */
export function mergeBlocks(last: Branch, rewriter: Rewriter): boolean {
  const chain = new Map<Operation, Branch>();
  let branch: Branch | undefined = last;
  for (; isMergeable(branch) && !chain.has(branch.op); branch = BranchOp.match(onlyPredecessor(branch.op.block)?.last))
    chain.set(branch.op, branch);
  for (const link of [...chain.values()].reverse()) {
    const { op, dest, destOperands } = link;
    const { block } = op;
    if (!block || !isMergeable(link)) break;
    rewriter.erase(op);
    rewriter.inlineBlock(dest, InsertionPoint.atEnd(block), destOperands);
  }
  return chain.size > 0;
}
