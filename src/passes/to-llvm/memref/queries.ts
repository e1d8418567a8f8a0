import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { type BaseMemRefType, constantInteger, MemRefType, type Value } from "../../../ir/index.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { knownInteger } from "../folder.ts";
import { type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { type StoredDescriptor, UnrankedMemRefDescriptor } from "../unranked-descriptor.ts";
import { indexValue } from "./buffers.ts";

/** The ranked descriptor of any memref: the value itself, or the one that it points at. */
export function rankedDescriptor(
  rewriter: LLVMRewriter,
  type: BaseMemRefType,
  value: Value,
): MemRefDescriptor | StoredDescriptor {
  if (type instanceof MemRefType) return new MemRefDescriptor(value, type);
  return new UnrankedMemRefDescriptor(value).ranked(rewriter, rewriter.converter.elementPointerType(type));
}

/** A constant or a field of the descriptor; for a position known only at run time, a load. */
export const lowerDim = llvmPattern(memref.DimOp, (dim, { source, index }, rewriter) => {
  const { type } = dim.source;
  const position = Number(
    constantInteger(dim.index) ?? (rewriter.converter.options.imitateUpstream ? undefined : knownInteger(index)),
  );
  if (!(type instanceof MemRefType && position >= 0 && position < type.rank))
    rewriter.replace(dim, rankedDescriptor(rewriter, type, source).size(rewriter, index));
  else if (type.isDynamicDim(position)) rewriter.replace(dim, new MemRefDescriptor(source).size(rewriter, position));
  else rewriter.replace(dim, indexValue(rewriter, type.shape[position]));
});

/** A constant, unless the memref is unranked. */
export const lowerRank = llvmPattern(memref.RankOp, ({ op, memref: { type } }, { memref: buffer }, rewriter) => {
  rewriter.replace(
    op,
    type instanceof MemRefType ? indexValue(rewriter, type.rank) : new UnrankedMemRefDescriptor(buffer).rank(rewriter),
  );
});

/** The aligned pointer as an integer, without the offset. */
export const lowerExtractAlignedPointer = llvmPattern(
  memref.ExtractAlignedPointerAsIndexOp,
  (extract, { source }, rewriter) => {
    const arg = rankedDescriptor(rewriter, extract.source.type, source).alignedPtr(rewriter);
    rewriter.replaceWithNew(extract, llvm.PtrToIntOp, { arg, res: rewriter.converter.indexType });
  },
);

/** The fields of the descriptor, with its two pointers as a memref of rank 0. */
export const lowerExtractStridedMetadata = llvmPattern(
  memref.ExtractStridedMetadataOp,
  (extract, { source }, rewriter) => {
    const { type } = extract.source;
    const descriptor = new MemRefDescriptor(source, type);
    const pointers = [descriptor.allocatedPtr(rewriter), descriptor.alignedPtr(rewriter)] as const;
    rewriter.replace(extract, [
      MemRefDescriptor.fromStaticShape(rewriter, rewriter.converter, extract.base_buffer.type, ...pointers).value,
      descriptor.offset(rewriter),
      ...type.shape.map((_, dim) => descriptor.size(rewriter, dim)),
      ...type.shape.map((_, dim) => descriptor.stride(rewriter, dim)),
    ]);
  },
);
