// How memrefs cross from one function to another.

import * as llvm from "../../../dialects/llvm/index.ts";
import { type BaseMemRefType, MemRefType, type Type, UnrankedMemRefType, type Value } from "../../../ir/index.ts";
import { callFunction } from "../declarations.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { copyBytes } from "../instructions.ts";
import type { LLVMRewriter } from "../pattern.ts";
import { stackSlot } from "../stack-slots.ts";
import { fitsBarePointer } from "../type-converter.ts";
import { UnrankedMemRefDescriptor } from "../unranked-descriptor.ts";

/** The arguments that a caller passes for a memref. */
export function unpackArgument(
  rewriter: LLVMRewriter,
  type: BaseMemRefType,
  descriptor: Value,
  bare: boolean,
): readonly Value[] {
  if (type instanceof UnrankedMemRefType) return UnrankedMemRefDescriptor.unpack(rewriter, descriptor);
  return bare
    ? [new MemRefDescriptor(descriptor).alignedPtr(rewriter)]
    : MemRefDescriptor.unpack(rewriter, descriptor, type);
}

/** The ranked descriptor behind an unranked memref dies with its frame, so the callee copies it to the heap, and the caller back. */
function moveUnranked(rewriter: LLVMRewriter, value: Value, to: "heap" | "stack"): Value {
  const { context, converter } = rewriter;
  const source = new UnrankedMemRefDescriptor(value);
  const size = source.computeSize(rewriter, converter.indexType, converter.dataLayout);
  const [room] =
    to === "heap"
      ? callFunction(rewriter, "malloc", [size], llvm.LLVMPointerType.get(context))
      : [stackSlot(rewriter, context.i8, size, converter.options)];
  const old = source.memRefDescPtr(rewriter);
  copyBytes(rewriter, room, old, size);
  if (to === "stack") callFunction(rewriter, "free", [old]);
  const moved = UnrankedMemRefDescriptor.poison(rewriter, value.type);
  moved.setRank(rewriter, source.rank(rewriter));
  moved.setMemRefDescPtr(rewriter, room);
  return moved.value;
}

/** What a function returns for a value whose original type is `type`. */
export function sendResult(rewriter: LLVMRewriter, type: Type, value: Value, bare: boolean): Value {
  if (type instanceof UnrankedMemRefType) return moveUnranked(rewriter, value, "heap");
  if (!bare || !fitsBarePointer(type)) return value;
  // MLIR returns the allocated pointer, which is not where the elements of a global, a view or an aligned buffer are.
  const descriptor = new MemRefDescriptor(value);
  return rewriter.converter.options.imitateUpstream
    ? descriptor.allocatedPtr(rewriter)
    : descriptor.alignedPtr(rewriter);
}

/** The opposite of `sendResult`, in the caller. */
export function receiveResult(rewriter: LLVMRewriter, type: Type, value: Value, bare: boolean): Value {
  if (type instanceof UnrankedMemRefType) return moveUnranked(rewriter, value, "stack");
  return bare && type instanceof MemRefType
    ? MemRefDescriptor.fromStaticShape(rewriter, rewriter.converter, type, value).value
    : value;
}
