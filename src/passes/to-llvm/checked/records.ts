// Handles, records and sites, as native/runtime/buffers.c lays them out.
import * as llvm from "../../../dialects/llvm/index.ts";
import {
  type BaseMemRefType,
  InsertionPoint,
  MemRefType,
  type Operation,
  type Type,
  type Value,
} from "../../../ir/index.ts";
import { addToModule, callFunction, moduleSymbols } from "../declarations.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import {
  addressOf,
  binary,
  compare,
  copyBytes,
  integerConstant,
  load,
  offsetPointer,
  select,
} from "../instructions.ts";
import { newUnranked } from "../memref/casts.ts";
import { rankedDescriptor } from "../memref/queries.ts";
import type { LLVMRewriter } from "../pattern.ts";
import { UnrankedMemRefDescriptor } from "../unranked-descriptor.ts";

const SITE_WORDS = 24;
/** By the size of a pointer: the bits that tell a handle, and those that hold its record's address. */
const HANDLES: Readonly<Record<number, { tagMask: bigint; tag: bigint; addressMask: bigint; alignment?: number }>> = {
  8: { tagMask: -(2n ** 63n), tag: -(2n ** 63n), addressMask: 2n ** 48n - 1n },
  4: { tagMask: 0x80000001n, tag: 0x80000000n, addressMask: 0x7fffffc0n, alignment: 64 },
};
const RECORD_FIELDS = { current: 0, bytes: 1 } as const;

/** Read in the place of a record where there is none, which saves a branch. */
const NO_RECORD = "checked.no_record";
const DESTRUCTOR = "checked.close_sites";

/** A pointer of a memref's descriptor, as an `i64`. */
export function pointerBits(
  rewriter: LLVMRewriter,
  field: "allocatedPtr" | "alignedPtr",
  type: BaseMemRefType,
  buffer: Value,
): Value {
  const arg = rankedDescriptor(rewriter, type, buffer)[field](rewriter);
  return rewriter.value(llvm.PtrToIntOp, { arg, res: rewriter.context.i64 });
}

/** `buffer` with these bits as its allocated pointer. */
export function withAllocated(rewriter: LLVMRewriter, type: BaseMemRefType, buffer: Value, bits: Value): Value {
  const res = rewriter.converter.elementPointerType(type);
  const pointer = rewriter.value(llvm.IntToPtrOp, { arg: bits, res });
  if (type instanceof MemRefType) {
    const descriptor = new MemRefDescriptor(buffer);
    descriptor.setAllocatedPtr(rewriter, pointer);
    return descriptor.value;
  }
  const source = new UnrankedMemRefDescriptor(buffer);
  const { value, ranked, size } = newUnranked(rewriter, source.rank(rewriter), res);
  copyBytes(
    rewriter,
    new UnrankedMemRefDescriptor(value).memRefDescPtr(rewriter),
    source.memRefDescPtr(rewriter),
    size,
  );
  ranked.setAllocatedPtr(rewriter, pointer);
  return value;
}

function defineGlobal(
  rewriter: LLVMRewriter,
  sym_name: string,
  global_type: Type,
  linkage: "private" | "appending",
  initialize: () => Value,
  alignment?: number,
): void {
  addToModule(rewriter, moduleSymbols(rewriter), () =>
    rewriter.create(llvm.GlobalOp, {
      sym_name,
      global_type,
      linkage,
      alignment,
      initializer: rewriter.region([], () => rewriter.create(llvm.ReturnOp, { arg: initialize() })),
    }),
  );
}

function defineZeros(rewriter: LLVMRewriter, name: string, words: number): void {
  const res = llvm.LLVMArrayType.get(rewriter.context.i64, words);
  const { alignment } = HANDLES[rewriter.converter.dataLayout.pointerSize];
  defineGlobal(rewriter, name, res, "private", () => rewriter.value(llvm.ZeroOp, { res }), alignment);
}

/** Whether `bits` are a handle, and a way to read its record, which gives zeros if they are not. */
export function recordOf(
  rewriter: LLVMRewriter,
  bits: Value,
): { isHandle: Value; read(field: keyof typeof RECORD_FIELDS): Value } {
  const { i64 } = rewriter.context;
  if (!moduleSymbols(rewriter).lookup(NO_RECORD)) defineZeros(rewriter, NO_RECORD, 2);
  const falseValue = addressOf(rewriter, NO_RECORD);
  const { tagMask, tag, addressMask } = HANDLES[rewriter.converter.dataLayout.pointerSize];
  const masked = (mask: bigint): Value => binary(rewriter, llvm.AndOp, bits, integerConstant(rewriter, i64, mask));
  const isHandle = compare(rewriter, "eq", masked(tagMask), integerConstant(rewriter, i64, tag));
  const arg = masked(addressMask);
  const trueValue = rewriter.value(llvm.IntToPtrOp, { arg, res: falseValue.type });
  const record = select(rewriter, isHandle, trueValue, falseValue);
  return {
    isHandle,
    read: (field) => load(rewriter, i64, offsetPointer(rewriter, record, i64, [RECORD_FIELDS[field]])),
  };
}

/** The function that runs when the module is unloaded or the process ends. */
function destructorOf(rewriter: LLVMRewriter): Operation {
  const { context } = rewriter;
  const table = moduleSymbols(rewriter);
  const known = table.lookup(DESTRUCTOR);
  if (known) return known;
  const pointer = llvm.LLVMPointerType.get(context);
  const list = llvm.LLVMArrayType.get(llvm.LLVMStructType.get(context, [context.i32, pointer, pointer]), 1);
  const destructor = addToModule(rewriter, table, () =>
    rewriter.create(llvm.LLVMFuncOp, {
      sym_name: DESTRUCTOR,
      function_type: llvm.LLVMFunctionType.get(llvm.LLVMVoidType.get(context), []),
      linkage: "internal",
      body: rewriter.region([], () => rewriter.create(llvm.ReturnOp, {})),
    }),
  );
  // The priority is 0, so it runs after the program's own destructors.
  defineGlobal(rewriter, "llvm.global_dtors", list, "appending", () =>
    rewriter.value(llvm.InsertValueOp, {
      container: rewriter.value(llvm.ZeroOp, { res: list }),
      value: addressOf(rewriter, DESTRUCTOR),
      position: [0, 1],
    }),
  );
  return destructor;
}

/** The address of a new site. With `mayLeak`, the module's destructor closes it. */
export function newSite(rewriter: LLVMRewriter, mayLeak: boolean): Value {
  const name = moduleSymbols(rewriter).freshName("checked.site");
  defineZeros(rewriter, name, SITE_WORDS);
  const end = mayLeak && destructorOf(rewriter).regions[0].entry.last;
  if (end)
    rewriter.at(InsertionPoint.before(end), () =>
      callFunction(rewriter, "memrefCloseSite", [addressOf(rewriter, name)]),
    );
  return addressOf(rewriter, name);
}
