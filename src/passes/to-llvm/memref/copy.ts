import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { type BaseMemRefType, DYNAMIC, MemRefType, type Value } from "../../../ir/index.ts";
import { countedLoop } from "../blocks.ts";
import { callFunction } from "../declarations.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import {
  alloca,
  copyBytes,
  indexConstant,
  integerConstant,
  load,
  multiply,
  offsetPointer,
  sizeInBytes,
  store,
} from "../instructions.ts";
import { type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { UnrankedMemRefDescriptor } from "../unranked-descriptor.ts";
import { indexValue } from "./buffers.ts";

/** One side of a copy. */
interface Side<T extends BaseMemRefType = BaseMemRefType> {
  readonly type: T;
  readonly value: Value;
}

/** The first of the trailing dimensions whose elements are known to follow each other without gaps. */
function firstContiguousDim(type: MemRefType): number {
  if (memref.hasIdentityLayout(type)) return 0;
  const { strides } = memref.stridesAndOffset(type);
  let dim = type.rank;
  for (let run = 1; dim > 0 && run !== DYNAMIC && strides[dim - 1] === run; dim--)
    run = type.isDynamicDim(dim - 1) ? DYNAMIC : run * type.shape[dim - 1];
  while (dim > 0 && type.shape[dim - 1] === 1) dim--;
  return dim;
}

/** Whether MLIR sees that a memref is one run of bytes. */
function isOneRun(side: Side): side is Side<MemRefType> {
  const { type } = side;
  return (
    type instanceof MemRefType &&
    (memref.hasIdentityLayout(type) || (type.elementCount > 0 && firstContiguousDim(type) === 0))
  );
}

function isRanked(side: Side): side is Side<MemRefType> {
  return side.type instanceof MemRefType;
}

/** The bytes in the dimensions from `first` on. */
function bytesFrom(rewriter: LLVMRewriter, { type, value }: Side<MemRefType>, first: number): Value {
  const descriptor = new MemRefDescriptor(value, type);
  let count = indexValue(rewriter, 1);
  for (let dim = first; dim < type.rank; dim++) count = multiply(rewriter, count, descriptor.size(rewriter, dim));
  return multiply(
    rewriter,
    count,
    sizeInBytes(rewriter, rewriter.converter.indexType, rewriter.convertType(type.elementType)),
  );
}

function startOf(rewriter: LLVMRewriter, { type, value }: Side<MemRefType>): Value {
  const descriptor = new MemRefDescriptor(value, type);
  return offsetPointer(rewriter, descriptor.alignedPtr(rewriter), rewriter.convertType(type.elementType), [
    descriptor.offset(rewriter),
  ]);
}

function copyAtOnce(rewriter: LLVMRewriter, source: Side<MemRefType>, target: Side<MemRefType>): void {
  const bytes = bytesFrom(rewriter, source, 0);
  const from = startOf(rewriter, source);
  copyBytes(rewriter, startOf(rewriter, target), from, bytes);
}

/** A loop for each dimension outside the rows that are contiguous on both sides. */
function copyWithLoops(rewriter: LLVMRewriter, source: Side<MemRefType>, target: Side<MemRefType>): void {
  const sides = [source, target];
  const descriptors = sides.map(({ type, value }) => new MemRefDescriptor(value, type));
  const element = rewriter.convertType(source.type.elementType);
  const depth = Math.max(...sides.map(({ type }) => firstContiguousDim(type)));
  const len = depth < source.type.rank ? bytesFrom(rewriter, source, depth) : undefined;
  const copySlice = (dim: number, starts: readonly Value[]): void => {
    const [src, dst] = starts;
    const advance = (index: Value): Value[] =>
      starts.map((start, i) =>
        offsetPointer(rewriter, start, element, [multiply(rewriter, index, descriptors[i].stride(rewriter, dim))]),
      );
    if (dim < depth)
      countedLoop(rewriter, descriptors[0].size(rewriter, dim), (index) => copySlice(dim + 1, advance(index)));
    else if (len) rewriter.create(llvm.MemmoveOp, { dst, src, len, isVolatile: false });
    else store(rewriter, load(rewriter, element, src), dst);
  };
  copySlice(
    0,
    sides.map((side) => startOf(rewriter, side)),
  );
}

/** The runtime's `memrefCopy` takes the addresses of two unranked memrefs. The stack that they need is given back at once. */
function copyWithRuntime(rewriter: LLVMRewriter, source: Side, target: Side): void {
  const { context, converter } = rewriter;
  const spill = (value: Value, one: Value): Value => {
    const slot = alloca(rewriter, value.type, one);
    store(rewriter, value, slot);
    return slot;
  };
  const asUnranked = ({ type, value }: Side): Value => {
    if (!(type instanceof MemRefType)) return value;
    const rank = integerConstant(rewriter, converter.indexType, type.rank);
    return UnrankedMemRefDescriptor.pack(rewriter, [rank, spill(value, indexConstant(rewriter, context.i64, 1))]).value;
  };
  const ptr = rewriter.value(llvm.StackSaveOp, { res: llvm.LLVMPointerType.get(context) });
  const memrefs = [source, target].map(asUnranked);
  const one = indexValue(rewriter, 1);
  const addresses = memrefs.map((value) => spill(value, one));
  callFunction(rewriter, "memrefCopy", [
    sizeInBytes(rewriter, converter.indexType, rewriter.convertType(source.type.elementType)),
    ...addresses,
  ]);
  rewriter.create(llvm.StackRestoreOp, { ptr });
}

/** One `memcpy` if both sides are without gaps; otherwise loops, or a call of the runtime. */
export const lowerCopy = llvmPattern(memref.CopyOp, (copy, operands, rewriter) => {
  const source = { type: copy.source.type, value: operands.source };
  const target = { type: copy.target.type, value: operands.target };
  if (isOneRun(source) && isOneRun(target)) copyAtOnce(rewriter, source, target);
  else if (!rewriter.converter.options.imitateUpstream && isRanked(source) && isRanked(target))
    copyWithLoops(rewriter, source, target);
  else copyWithRuntime(rewriter, source, target);
  rewriter.erase(copy);
});
