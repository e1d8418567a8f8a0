import {
  attributeOf,
  boolAttr,
  defineOp,
  exactly,
  IntegerAttr,
  i32Attr,
  i64Attr,
  reads,
  sameAs,
  signatureAttributes,
  signlessInteger,
  writes,
} from "../../../ir/index.ts";
import { aliasProperties } from "../ops/memory.ts";
import { anyPointer, integers, pointers } from "../type-rules.ts";
import { LLVMPointerType } from "../types.ts";
import { pureIntrinsic } from "./math.ts";

const i8 = exactly("i8", (context) => context.i8);
const properties = { isVolatile: boolAttr, ...aliasProperties, ...signatureAttributes };
const inline = { len: attributeOf("an integer", IntegerAttr), ...properties };
const copy = {
  operands: { dst: anyPointer, src: anyPointer, len: signlessInteger },
  properties,
  effects: [writes("dst"), reads("src")],
};

export const MemcpyOp = defineOp("llvm.intr.memcpy", {
  summary: "Copies bytes between places that do not overlap.",
  ...copy,
});
export const MemmoveOp = defineOp("llvm.intr.memmove", {
  summary: "Copies bytes between places that may overlap.",
  ...copy,
});

export const MemcpyInlineOp = defineOp("llvm.intr.memcpy.inline", {
  summary: "Copies a fixed number of bytes without a call.",
  operands: { dst: anyPointer, src: anyPointer },
  properties: inline,
  effects: copy.effects,
});

export const MemsetOp = defineOp("llvm.intr.memset", {
  summary: "Fills memory with a byte.",
  operands: { dst: anyPointer, val: i8, len: signlessInteger },
  properties,
  effects: [writes("dst")],
});

export const MemsetInlineOp = defineOp("llvm.intr.memset.inline", {
  summary: "Fills a fixed number of bytes without a call.",
  operands: { dst: anyPointer, val: i8 },
  properties: inline,
  effects: [writes("dst")],
});

export const Prefetch = defineOp("llvm.intr.prefetch", {
  summary: "Asks for an address to be brought into the cache.",
  operands: { addr: anyPointer },
  properties: { rw: i32Attr, hint: i32Attr, cache: i32Attr },
});

export const StackSaveOp = defineOp("llvm.intr.stacksave", {
  summary: "Gives the top of the stack.",
  results: { res: anyPointer },
  format: "attr-dict `:` type($res)",
});

const onPointer = { operands: { ptr: anyPointer }, format: "$ptr attr-dict `:` type($ptr)" };
const toPointer = { ...onPointer, results: { res: sameAs("ptr") } };

export const StackRestoreOp = defineOp("llvm.intr.stackrestore", {
  summary: "Frees what the stack has gained since it was saved.",
  ...onPointer,
});
export const LifetimeStartOp = defineOp("llvm.intr.lifetime.start", {
  summary: "Says that a stack slot comes into use.",
  ...onPointer,
});
export const LifetimeEndOp = defineOp("llvm.intr.lifetime.end", {
  summary: "Says that a stack slot goes out of use.",
  ...onPointer,
});
export const LaunderInvariantGroupOp = defineOp("llvm.intr.launder.invariant.group", {
  summary: "Gives the same address in a new invariant group.",
  ...toPointer,
});
export const StripInvariantGroupOp = defineOp("llvm.intr.strip.invariant.group", {
  summary: "Gives the same address in no invariant group.",
  ...toPointer,
});

const defaultPointer = exactly("!llvm.ptr", (context) => LLVMPointerType.get(context));

export const InvariantStartOp = defineOp("llvm.intr.invariant.start", {
  summary: "Promises that some bytes stop changing.",
  operands: { ptr: anyPointer },
  results: { res: defaultPointer },
  properties: { size: i64Attr },
  format: "$size `,` $ptr attr-dict `:` type($ptr)",
});

export const InvariantEndOp = defineOp("llvm.intr.invariant.end", {
  summary: "Lets some bytes change again.",
  operands: { start: defaultPointer, ptr: anyPointer },
  properties: { size: i64Attr },
  format: "$start `,` $size `,` $ptr attr-dict `:` type($ptr)",
});

export const PtrMaskOp = pureIntrinsic("ptrmask", "a pointer with some bits of its address cleared", {
  operands: { ptr: pointers, mask: integers },
  res: sameAs("ptr"),
  properties: {},
  format: "$ptr `,` $mask attr-dict `:` functional-type(operands, results)",
});

export const ThreadlocalAddressOp = pureIntrinsic(
  "threadlocal.address",
  "the address of this thread's copy of a global",
  {
    operands: { global: anyPointer },
    res: sameAs("global"),
    properties: {},
  },
);

const onList = { operands: { arg_list: anyPointer }, format: "$arg_list attr-dict `:` type($arg_list)" };

export const VaStartOp = defineOp("llvm.intr.vastart", { summary: "Starts a list of variadic arguments.", ...onList });
export const VaEndOp = defineOp("llvm.intr.vaend", { summary: "Ends a list of variadic arguments.", ...onList });

export const VaCopyOp = defineOp("llvm.intr.vacopy", {
  summary: "Copies a list of variadic arguments.",
  operands: { dest_list: anyPointer, src_list: anyPointer },
  format: "$src_list `to` $dest_list attr-dict `:` type($dest_list) `,` type($src_list)",
});
