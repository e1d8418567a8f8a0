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

/** Moves what follows the insertion point into a new block, and gives it. The builder stays at the end of the old one. */
export function splitBlock(builder: Builder): Block {
  const { block } = builder;
  refuseStructuredParent(builder);
  const rest = block.splitBefore(builder.point.anchor);
  builder.point = InsertionPoint.atEnd(block);
  return rest;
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
