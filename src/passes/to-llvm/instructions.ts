// The emitter of LLVM ops: shorthands for those that lowerings make most.
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Block,
  type Builder,
  elementWidth,
  IntegerAttr,
  type IntegerType,
  type Type,
  type Value,
} from "../../ir/index.ts";
import type { LLVMBuilder } from "./folder.ts";
import { buildConstant, buildExtraction } from "./plain-ops.ts";

/** `llvm.mlir.constant(4 : index) : i64`, where `type` is what `index` becomes. */
export function indexConstant(builder: LLVMBuilder, type: Type, number: number): Value {
  return (
    builder.folder?.index(type, number) ?? buildConstant(builder, type, IntegerAttr.get(builder.context.index, number))
  );
}

/** `llvm.mlir.constant(4 : i32) : i32` */
export function integerConstant(builder: Builder, type: IntegerType, number: number | bigint): Value {
  return buildConstant(builder, type, IntegerAttr.get(type, number));
}

/** Any instruction with two operands. */
export function binary(builder: Builder, op: llvm.BinaryOp, lhs: Value, rhs: Value): Value {
  return builder.value(op, { lhs, rhs });
}

/** The sum of two indices. */
export function add(builder: LLVMBuilder, lhs: Value, rhs: Value, overflowFlags?: llvm.IntegerOverflowFlags): Value {
  return builder.folder?.sum(lhs, rhs) ?? builder.value(llvm.AddOp, { lhs, rhs, overflowFlags });
}

/** The product of two indices. */
export function multiply(
  builder: LLVMBuilder,
  lhs: Value,
  rhs: Value,
  overflowFlags?: llvm.IntegerOverflowFlags,
): Value {
  return builder.folder?.product(lhs, rhs) ?? builder.value(llvm.MulOp, { lhs, rhs, overflowFlags });
}

/** The difference of two indices. */
export function subtract(builder: Builder, lhs: Value, rhs: Value): Value {
  return builder.value(llvm.SubOp, { lhs, rhs });
}

/** Compares integers or pointers. */
export function compare(builder: Builder, predicate: llvm.ICmpPredicate, lhs: Value, rhs: Value): Value {
  return builder.value(llvm.ICmpOp, { predicate, lhs, rhs });
}

/** `condition ? trueValue : falseValue` */
export function select(builder: Builder, condition: Value, trueValue: Value, falseValue: Value): Value {
  return builder.value(llvm.SelectOp, { condition, trueValue, falseValue });
}

/** Sign- or zero-extends, or truncates, an integer or a 1-D vector to `res`. */
export function resizeInteger(builder: Builder, arg: Value, res: Type, sign: "signed" | "unsigned"): Value {
  if (arg.type === res) return arg;
  if (elementWidth(res) < elementWidth(arg.type)) return builder.value(llvm.TruncOp, { arg, res });
  return sign === "signed" ? builder.value(llvm.SExtOp, { arg, res }) : builder.value(llvm.ZExtOp, { arg, res });
}

/** A pointer in the address space of `res`. */
export function castPointer(builder: Builder, arg: Value, res: Type): Value {
  return arg.type === res ? arg : builder.value(llvm.AddrSpaceCastOp, { arg, res });
}

/** A field of a struct or array. */
export function extractValue(builder: LLVMBuilder, container: Value, position: readonly number[]): Value {
  return builder.folder?.member(container, position) ?? buildExtraction(builder, container, position);
}

/** `llvm.getelementptr`: the address of something within an array of `elementType` that starts at `base`. */
export function offsetPointer(
  builder: LLVMBuilder,
  base: Value,
  elementType: Type,
  indices: readonly (number | Value)[],
  noWrapFlags?: llvm.GEPNoWrapFlags,
): Value {
  return builder.folder?.address(base, indices) ?? llvm.buildGEP(builder, elementType, base, indices, noWrapFlags);
}

/** The address of a global or a function. */
export function addressOf(builder: Builder, global_name: string): Value {
  return builder.value(llvm.AddressOfOp, { global_name, res: llvm.LLVMPointerType.get(builder.context) });
}

/** The bytes that `count` values of `type` take in an array, as an `indexType`. LLVM works it out for the target. */
export function sizeInBytes(builder: Builder, indexType: Type, type: Type, count: number | Value = 1): Value {
  const zero = builder.value(llvm.ZeroOp, { res: llvm.LLVMPointerType.get(builder.context) });
  return builder.value(llvm.PtrToIntOp, { arg: offsetPointer(builder, zero, type, [count]), res: indexType });
}

/** Reads a value of `type`. */
export function load(builder: Builder, type: Type, addr: Value): Value {
  return builder.value(llvm.LoadOp, { addr, res: type });
}

/** Writes a value. */
export function store(builder: Builder, value: Value, addr: Value): void {
  builder.create(llvm.StoreOp, { value, addr });
}

/** Room on the stack for `arraySize` values of `type`. */
export function alloca(builder: Builder, type: Type, arraySize: Value, alignment?: number): Value {
  const res = llvm.LLVMPointerType.get(builder.context);
  return builder.value(llvm.AllocaOp, { elem_type: type, arraySize, alignment, res });
}

/** Copies `len` bytes between places that do not overlap. */
export function copyBytes(builder: Builder, dst: Value, src: Value, len: Value): void {
  builder.create(llvm.MemcpyOp, { dst, src, len, isVolatile: false });
}

/** Ends the block with a jump. */
export function jump(builder: Builder, dest: Block, destOperands: readonly Value[] = []): void {
  builder.create(llvm.BrOp, { dest, destOperands });
}
