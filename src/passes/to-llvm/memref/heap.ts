// Calls of the allocator, and the alignment that it does not give by itself.
import * as llvm from "../../../dialects/llvm/index.ts";
import {
  byteWidth,
  ComplexType,
  DYNAMIC,
  IntegerType,
  isScalarType,
  MemRefType,
  powerOfTwoCeiling,
  type Type,
  UnrankedMemRefType,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { callFunction } from "../declarations.ts";
import { add, castPointer, integerConstant, offsetPointer, sizeInBytes, subtract } from "../instructions.ts";
import type { LLVMRewriter } from "../pattern.ts";
import { POINTER_SIZE } from "../unranked-descriptor.ts";
import { indexValue } from "./buffers.ts";

/** What `malloc` guarantees on a 64-bit system, and the least that `aligned_alloc` is asked for. */
const MALLOC_ALIGNMENT = 16;

/** The pointer to free, and the one to use. */
export type Allocation = readonly [allocated: Value, aligned: Value];

/** The bytes in an element, as MLIR's default data layout counts them. */
export function nominalSize(type: Type): number {
  if (isScalarType(type)) return byteWidth(type);
  if (type instanceof ComplexType) return 2 * powerOfTwoCeiling(nominalSize(type.elementType));
  if (type instanceof MemRefType) return POINTER_SIZE * (3 + 2 * type.rank);
  if (type instanceof UnrankedMemRefType) return POINTER_SIZE * 2;
  if (!(type instanceof VectorType)) return POINTER_SIZE;
  const lanes = type.shape.at(-1) ?? 1;
  return (type.elementCount / lanes) * powerOfTwoCeiling(lanes) * nominalSize(type.elementType);
}

/** At least the alignment that LLVM assumes when it loads an element. Only a vector can need more than `malloc` gives. */
function naturalAlignment(type: Type): number {
  return type instanceof VectorType ? powerOfTwoCeiling((type.shape.at(-1) ?? 1) * nominalSize(type.elementType)) : 1;
}

function allocatorName(rewriter: LLVMRewriter, name: "malloc" | "aligned_alloc" | "free"): string {
  return rewriter.converter.options.useGenericFunctions
    ? `_mlir_memref_to_llvm_${name === "malloc" ? "alloc" : name}`
    : name;
}

function allocate(rewriter: LLVMRewriter, name: "malloc" | "aligned_alloc", operands: readonly Value[]): Value {
  return callFunction(rewriter, allocatorName(rewriter, name), operands, llvm.LLVMPointerType.get(rewriter.context))[0];
}

/** The first multiple of `alignment` from `value` on. */
function roundUp(rewriter: LLVMRewriter, value: Value, alignment: Value): Value {
  const bumped = add(rewriter, value, subtract(rewriter, alignment, indexValue(rewriter, 1)));
  return subtract(rewriter, bumped, rewriter.value(llvm.URemOp, { lhs: bumped, rhs: alignment }));
}

function withAlignedAlloc(
  rewriter: LLVMRewriter,
  type: MemRefType,
  bytes: Value,
  given: number | undefined,
): Allocation {
  const elementSize = nominalSize(type.elementType);
  const asked = given ?? Math.max(MALLOC_ALIGNMENT, powerOfTwoCeiling(elementSize));
  const alignment = rewriter.converter.options.lean ? Math.max(asked, naturalAlignment(type.elementType)) : asked;
  const boundary = indexValue(rewriter, alignment);
  // C wants a size that is a multiple of the alignment.
  const knownFactor = type.shape.reduce((product, size) => (size === DYNAMIC ? product : product * size), elementSize);
  const size = knownFactor % alignment === 0 ? bytes : roundUp(rewriter, bytes, boundary);
  const pointer = castPointer(
    rewriter,
    allocate(rewriter, "aligned_alloc", [boundary, size]),
    rewriter.converter.elementPointerType(type),
  );
  return [pointer, pointer];
}

/** MLIR's way: take more than is needed, and round the address up as an integer. */
function withRoundedAddress(
  rewriter: LLVMRewriter,
  type: MemRefType,
  bytes: Value,
  given: number | undefined,
): Allocation {
  const { converter } = rewriter;
  const { elementType } = type;
  const isPlain = isScalarType(elementType) && !(elementType instanceof IntegerType && !elementType.isSignless);
  const byElement = (): Value | undefined =>
    isPlain ? undefined : sizeInBytes(rewriter, converter.indexType, rewriter.convertType(elementType));
  const alignment = given === undefined ? byElement() : indexValue(rewriter, given);
  const res = converter.elementPointerType(type);
  const allocated = castPointer(
    rewriter,
    allocate(rewriter, "malloc", [alignment ? add(rewriter, bytes, alignment) : bytes]),
    res,
  );
  if (!alignment) return [allocated, allocated];
  const address = rewriter.value(llvm.PtrToIntOp, { arg: allocated, res: converter.indexType });
  return [allocated, rewriter.value(llvm.IntToPtrOp, { arg: roundUp(rewriter, address, alignment), res })];
}

/** Unlike an integer, a masked pointer still tells LLVM that it aliases nothing else. */
function withMaskedPointer(rewriter: LLVMRewriter, type: MemRefType, bytes: Value, given = 1): Allocation {
  const { context, converter } = rewriter;
  const alignment = Math.max(given, naturalAlignment(type.elementType));
  const guaranteed = converter.options.useGenericFunctions ? 1 : MALLOC_ALIGNMENT;
  const slack = indexValue(rewriter, alignment > guaranteed ? alignment - 1 : 0);
  const allocated = allocate(rewriter, "malloc", [add(rewriter, bytes, slack)]);
  const ptr = offsetPointer(rewriter, allocated, context.i8, [slack]);
  const aligned =
    ptr === allocated
      ? ptr
      : rewriter.value(llvm.PtrMaskOp, { ptr, mask: integerConstant(rewriter, context.i64, -alignment) });
  const res = converter.elementPointerType(type);
  return [castPointer(rewriter, allocated, res), castPointer(rewriter, aligned, res)];
}

/** Allocates `bytes` for the elements of a memref, in the way that the options choose. */
export function allocateOnHeap(
  rewriter: LLVMRewriter,
  type: MemRefType,
  bytes: Value,
  alignment: number | undefined,
): Allocation {
  const { useAlignedAlloc, lean } = rewriter.converter.options;
  const strategy = useAlignedAlloc ? withAlignedAlloc : lean ? withMaskedPointer : withRoundedAddress;
  return strategy(rewriter, type, bytes, alignment);
}

/** Frees what `allocateOnHeap` allocated. */
export function freeOnHeap(rewriter: LLVMRewriter, allocated: Value): void {
  callFunction(rewriter, allocatorName(rewriter, "free"), [
    castPointer(rewriter, allocated, llvm.LLVMPointerType.get(rewriter.context)),
  ]);
}
