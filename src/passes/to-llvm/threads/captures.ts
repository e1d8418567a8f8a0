// The values that an outlined loop takes from the function around it. They travel in a struct on the caller's stack.
import * as arith from "../../../dialects/arith/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import {
  type Block,
  type Builder,
  InsertionPoint,
  MemRefType,
  type Operation,
  StridedLayoutAttr,
  type Type,
  UnrankedMemRefType,
  type Use,
  type Value,
} from "../../../ir/index.ts";
import { unrealizedCast } from "../../framework/conversion/index.ts";
import { alloca, load, offsetPointer, store } from "../instructions.ts";
import type { LLVMTypeConverter } from "../type-converter.ts";

/** The uses, by `root` and the ops inside it, of values that are defined outside it and pass `test`. */
function outsideUses(root: Operation, test: (value: Value) => boolean): Map<Value, Use[]> {
  const uses = new Map<Value, Use[]>();
  root.walk((op) => {
    for (const use of op.operandUses) {
      if (root.contains(use.value.block?.parentOp) || !test(use.value)) continue;
      const known = uses.get(use.value);
      if (known) known.push(use);
      else uses.set(use.value, [use]);
    }
  });
  return uses;
}

/** Whether LLVM knows more about a value when it is made again than when it is loaded. */
function isMadeAgain({ definingOp: op }: Value): boolean {
  return op !== undefined && (op.info.declaration.constant !== undefined || op.info === memref.GetGlobalOp);
}

function fieldType(type: Type, converter: LLVMTypeConverter): Type | undefined {
  const hasAffineLayout = type instanceof MemRefType && type.layout && !(type.layout instanceof StridedLayoutAttr);
  return hasAffineLayout || type instanceof UnrankedMemRefType ? undefined : converter.convertType(type);
}

/** A value that `loop` uses, but that cannot be handed to another function. */
export function uncapturable(loop: Operation, converter: LLVMTypeConverter): Value | undefined {
  return [...outsideUses(loop, (value) => !isMadeAgain(value) && !fieldType(value.type, converter)).keys()].at(0);
}

function cast(b: Builder, value: Value, type: Type): Value {
  return value.type === type ? value : unrealizedCast(b, type, [value]);
}

/**
 * Makes `outlined` read all that it uses from outside through its first argument, and gives the pointer to pass there.
 * The builder stands at the call, in the function that starts with `callerEntry`.
 */
export function capture(b: Builder, outlined: Operation, callerEntry: Block, converter: LLVMTypeConverter): Value {
  const { entry } = outlined.regions[0];
  const top = InsertionPoint.atStart(entry);
  for (const [value, uses] of outsideUses(outlined, isMadeAgain)) {
    const { definingOp } = value;
    const twin = definingOp ? b.at(top, () => b.clone(definingOp).results[0]) : value;
    for (const use of uses) use.set(twin);
  }

  const captured = [...outsideUses(outlined, () => true)];
  const fields = captured.map(([{ type }]) => fieldType(type, converter) ?? type);
  const elem_type = llvm.LLVMStructType.get(b.context, fields);
  const record = b.at(InsertionPoint.atStart(callerEntry), () =>
    alloca(b, elem_type, arith.constant(b, b.context.i64, 1)),
  );
  for (const [i, [value, uses]] of captured.entries()) {
    const fieldOf = (base: Value): Value => offsetPointer(b, base, elem_type, [0, i]);
    store(b, cast(b, value, fields[i]), fieldOf(record));
    const loaded = b.at(top, () => cast(b, load(b, fields[i], fieldOf(entry.arguments[0])), value.type));
    for (const use of uses) use.set(loaded);
  }
  return record;
}
