// Calls of the allocator, and the alignment that it does not give by itself.
import * as llvm from "../../../dialects/llvm/index.ts";
import {
  DYNAMIC,
  IntegerType,
  isScalarType,
  type MemRefType,
  powerOfTwoCeiling,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { alignmentOf, sizeOf } from "../../../target/index.ts";
import { callFunction, HOOK_PREFIX } from "../declarations.ts";
import {
  add,
  castPointer,
  integerConstant,
  multiply,
  offsetPointer,
  resizeInteger,
  sizeInBytes,
  subtract,
} from "../instructions.ts";
import type { LLVMRewriter } from "../pattern.ts";
import { type BufferLayout, indexValue } from "./buffers.ts";

/** The pointer to free, and the one to use. */
export type Allocation = readonly [allocated: Value, aligned: Value];

/** The alignment that LLVM assumes when it loads an element, if that can be more than an allocator gives. */
function naturalAlignment(rewriter: LLVMRewriter, { elementType }: MemRefType): number {
  return elementType instanceof VectorType ? alignmentOf(elementType, rewriter.converter.dataLayout) : 1;
}

function allocatorName(rewriter: LLVMRewriter, name: "malloc" | "aligned_alloc" | "free"): string {
  return rewriter.converter.options.useGenericFunctions ? HOOK_PREFIX + (name === "malloc" ? "alloc" : name) : name;
}

function allocate(rewriter: LLVMRewriter, name: "malloc" | "aligned_alloc", ...operands: readonly Value[]): Value {
  return callFunction(rewriter, allocatorName(rewriter, name), operands, llvm.LLVMPointerType.get(rewriter.context))[0];
}

/** The first multiple of `alignment` from `value` on. */
function roundUp(rewriter: LLVMRewriter, value: Value, alignment: Value): Value {
  const bumped = add(rewriter, value, subtract(rewriter, alignment, indexValue(rewriter, 1)));
  return subtract(rewriter, bumped, rewriter.value(llvm.URemOp, { lhs: bumped, rhs: alignment }));
}

function withAlignedAlloc(rewriter: LLVMRewriter, type: MemRefType, bytes: Value, given?: number): Allocation {
  const { dataLayout, options } = rewriter.converter;
  const elementSize = sizeOf(type.elementType, dataLayout);
  const asked = given ?? Math.max(dataLayout.mallocAlignment, powerOfTwoCeiling(elementSize));
  const alignment = options.imitateUpstream ? asked : Math.max(asked, naturalAlignment(rewriter, type));
  const boundary = indexValue(rewriter, alignment);
  // C wants a size that is a multiple of the alignment.
  const knownFactor = type.shape.reduce((product, size) => (size === DYNAMIC ? product : product * size), elementSize);
  const size = knownFactor % alignment === 0 ? bytes : roundUp(rewriter, bytes, boundary);
  const res = rewriter.converter.elementPointerType(type);
  const pointer = castPointer(rewriter, allocate(rewriter, "aligned_alloc", boundary, size), res);
  return [pointer, pointer];
}

/** MLIR's way: take more than is needed, and round the address up as an integer. */
function withRoundedAddress(rewriter: LLVMRewriter, type: MemRefType, bytes: Value, given?: number): Allocation {
  const { converter } = rewriter;
  const { elementType } = type;
  const isPlain = isScalarType(elementType) && !(elementType instanceof IntegerType && !elementType.isSignless);
  const byElement = (): Value | undefined =>
    isPlain ? undefined : sizeInBytes(rewriter, converter.indexType, rewriter.convertType(elementType));
  const alignment = given === undefined ? byElement() : indexValue(rewriter, given);
  const res = converter.elementPointerType(type);
  const size = alignment ? add(rewriter, bytes, alignment) : bytes;
  const allocated = castPointer(rewriter, allocate(rewriter, "malloc", size), res);
  if (!alignment) return [allocated, allocated];
  const address = rewriter.value(llvm.PtrToIntOp, { arg: allocated, res: converter.indexType });
  return [allocated, rewriter.value(llvm.IntToPtrOp, { arg: roundUp(rewriter, address, alignment), res })];
}

/** Unlike an integer, a masked pointer still tells LLVM that it aliases nothing else. */
function withMaskedPointer(rewriter: LLVMRewriter, type: MemRefType, bytes: Value, given = 1): Allocation {
  const { context, converter } = rewriter;
  const alignment = Math.max(given, naturalAlignment(rewriter, type));
  const { mallocAlignment, pointerSize } = converter.dataLayout;
  const guaranteed = converter.options.useGenericFunctions ? 1 : mallocAlignment;
  const slack = indexValue(rewriter, alignment > guaranteed ? alignment - 1 : 0);
  const allocated = allocate(rewriter, "malloc", add(rewriter, bytes, slack));
  const ptr = offsetPointer(rewriter, allocated, context.i8, [slack]);
  const mask = (): Value => integerConstant(rewriter, IntegerType.get(context, 8 * pointerSize), -alignment);
  const aligned = ptr === allocated ? ptr : rewriter.value(llvm.PtrMaskOp, { ptr, mask: mask() });
  const res = converter.elementPointerType(type);
  return [castPointer(rewriter, allocated, res), castPointer(rewriter, aligned, res)];
}

/** 32 bits are easily overrun, so the product stops where the allocator will fail, with room left for any padding. */
function saturatedBytes(rewriter: LLVMRewriter, type: MemRefType, sizes: readonly Value[], alignment = 1): Value {
  const { i64 } = rewriter.context;
  const { dataLayout, indexType } = rewriter.converter;
  const elementSize = sizeOf(type.elementType, dataLayout);
  const padding = Math.max(alignment, dataLayout.mallocAlignment, powerOfTwoCeiling(elementSize));
  const most = integerConstant(rewriter, i64, 2 ** indexType.width - padding);
  let bytes = integerConstant(rewriter, i64, elementSize);
  for (const size of sizes) {
    const product = multiply(rewriter, bytes, resizeInteger(rewriter, size, i64, "unsigned"));
    bytes = rewriter.value(llvm.UMinOp, { a: product, b: most });
  }
  return resizeInteger(rewriter, bytes, indexType, "unsigned");
}

/** Allocates the elements of a memref, in the way that the options choose. */
export function allocateOnHeap(
  rewriter: LLVMRewriter,
  type: MemRefType,
  layout: BufferLayout,
  alignment?: number,
): Allocation {
  const { options, dataLayout, indexType } = rewriter.converter;
  const bytes =
    dataLayout.pointerSize < 8 && !type.hasStaticShape
      ? saturatedBytes(rewriter, type, layout.sizes, alignment)
      : sizeInBytes(rewriter, indexType, rewriter.convertType(type.elementType), layout.elementCount);
  const withMalloc = options.imitateUpstream ? withRoundedAddress : withMaskedPointer;
  return (options.useAlignedAlloc ? withAlignedAlloc : withMalloc)(rewriter, type, bytes, alignment);
}

/** Frees what `allocateOnHeap` allocated. */
export function freeOnHeap(rewriter: LLVMRewriter, allocated: Value): void {
  callFunction(rewriter, allocatorName(rewriter, "free"), [
    castPointer(rewriter, allocated, llvm.LLVMPointerType.get(rewriter.context)),
  ]);
}
