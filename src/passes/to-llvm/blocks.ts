// Control flow that a lowering adds around the op that it replaces.
import * as llvm from "../../dialects/llvm/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import {
  Block,
  type Builder,
  CompileError,
  errorAt,
  InsertionPoint,
  noteAt,
  type Operation,
  type OpInfo,
  type Type,
  type Value,
} from "../../ir/index.ts";
import { add, compare, indexConstant, jump } from "./instructions.ts";

/** These lose their regions in the same conversion, so what happens to their blocks on the way does not matter. */
const DISSOLVED: readonly OpInfo[] = [memref.AllocaScopeOp, memref.GenericAtomicRMWOp];

function refuseStructuredParent({ block: { parentOp: parent }, loc }: Builder): void {
  if (
    !parent ||
    DISSOLVED.includes(parent.info) ||
    !parent.info.regions.fields.some(({ rule }) => rule.maxBlocks === 1)
  )
    return;
  const message = `this op lowers to several blocks, which '${parent.name}' cannot hold: lower that first`;
  throw new CompileError(errorAt(loc, message, noteAt(parent.loc, `the '${parent.name}' is here`)));
}

/** Whether fewer ops of its block come before `anchor` than after it. It looks at no more than the fewer. */
function isNearStart(anchor: Operation): boolean {
  let [before, after] = [anchor.previous, anchor.next];
  while (before && after) [before, after] = [before.previous, after.next];
  return after !== undefined;
}

/** Splits the block at the insertion point, and gives the second part. The builder goes to the end of the first. */
export function splitBlock(builder: Builder): Block {
  const { block, point } = builder;
  refuseStructuredParent(builder);
  // Always moving the second part would be quadratic in a block with many assertions.
  const edge = block.arguments.length === 0 && !block.firstUse?.next ? block.firstUse : undefined;
  if (!edge || !point.anchor || !isNearStart(point.anchor)) {
    builder.point = InsertionPoint.atEnd(block);
    return block.splitBefore(point.anchor);
  }
  const head = blockBefore(builder, block);
  edge.set(head);
  while (block.first && block.first !== point.anchor) head.insert(block.first);
  builder.point = InsertionPoint.atEnd(head);
  return block;
}

/** Adds an empty block before `anchor`, without going there. */
export function blockBefore(builder: Builder, anchor: Block, argumentTypes: readonly Type[] = []): Block {
  const block = new Block(argumentTypes, builder.loc);
  anchor.region?.insert(block, anchor);
  return block;
}

/** Builds `while (test(state)) state = step(state)`, and goes on after it. */
export function whileLoop(
  builder: Builder,
  initial: readonly Value[],
  test: (state: readonly Value[]) => Value,
  step: (state: readonly Value[]) => readonly Value[],
): void {
  const exit = splitBlock(builder);
  const header = blockBefore(
    builder,
    exit,
    initial.map(({ type }) => type),
  );
  const body = blockBefore(builder, exit);
  jump(builder, header, initial);
  builder.point = InsertionPoint.atEnd(header);
  builder.create(llvm.CondBrOp, { condition: test(header.arguments), trueDest: body, falseDest: exit });
  builder.point = InsertionPoint.atEnd(body);
  jump(builder, header, step(header.arguments));
  builder.point = InsertionPoint.atStart(exit);
}

/** Builds a loop over the indices below `count`. */
export function countedLoop(builder: Builder, count: Value, body: (index: Value) => void): void {
  whileLoop(
    builder,
    [indexConstant(builder, count.type, 0)],
    ([index]) => compare(builder, "slt", index, count),
    ([index]) => {
      body(index);
      return [add(builder, index, indexConstant(builder, count.type, 1), ["nsw"])];
    },
  );
}
