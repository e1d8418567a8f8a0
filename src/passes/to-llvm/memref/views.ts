// Ops that describe the same buffer in another way.
import * as memref from "../../../dialects/memref/index.ts";
import { mergeMixed } from "../../../dialects/mixed-values.ts";
import { type BaseMemRefType, DYNAMIC, type MemRefType, type Value } from "../../../ir/index.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { multiply, offsetPointer } from "../instructions.ts";
import { type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { indexValue } from "./buffers.ts";
import { rankedDescriptor } from "./queries.ts";

/** A descriptor for `type` with the pointers of `source`, and nothing else yet. */
export function startView(
  rewriter: LLVMRewriter,
  type: MemRefType,
  sourceType: BaseMemRefType,
  source: Value,
): MemRefDescriptor {
  const view = MemRefDescriptor.poison(rewriter, rewriter.convertType(type));
  const descriptor = rankedDescriptor(rewriter, sourceType, source);
  const [allocated, aligned] = [descriptor.allocatedPtr(rewriter), descriptor.alignedPtr(rewriter)];
  view.setAllocatedPtr(rewriter, allocated);
  view.setAlignedPtr(rewriter, aligned);
  return view;
}

/** Keeps the pointers, and takes all else from the op. */
export const lowerReinterpretCast = llvmPattern(memref.ReinterpretCastOp, (cast, operands, rewriter) => {
  const view = startView(rewriter, cast.result.type, cast.source.type, operands.source);
  const strides = mergeMixed(cast.static_strides, operands.strides);
  view.setOffset(rewriter, mergeMixed(cast.static_offsets, operands.offsets)[0]);
  for (const [dim, size] of mergeMixed(cast.static_sizes, operands.sizes).entries()) {
    view.setSize(rewriter, dim, size);
    view.setStride(rewriter, dim, strides[dim]);
  }
  rewriter.replace(cast, view.value);
});

/** Permutes the sizes and strides; no element moves. */
export const lowerTranspose = llvmPattern(memref.TransposeOp, (transpose, { in: input }, rewriter) => {
  const { permutation, result } = transpose;
  if (permutation.isIdentity) return rewriter.replace(transpose, input);
  const source = new MemRefDescriptor(input, transpose.in.type);
  const view = MemRefDescriptor.poison(rewriter, rewriter.convertType(result.type));
  view.setAllocatedPtr(rewriter, source.allocatedPtr(rewriter));
  view.setAlignedPtr(rewriter, source.alignedPtr(rewriter));
  view.setOffset(rewriter, source.offset(rewriter));
  for (const [dim, from] of permutation.projectedDims?.entries() ?? []) {
    view.setSize(rewriter, dim, source.size(rewriter, from));
    view.setStride(rewriter, dim, source.stride(rewriter, from));
  }
  rewriter.replace(transpose, view.value);
});

/** The shift need not be a whole number of elements, so it moves the aligned pointer, and not the offset. */
export const lowerView = llvmPattern(memref.ViewOp, ({ op, result: { type } }, operands, rewriter) => {
  const source = new MemRefDescriptor(operands.source);
  const view = MemRefDescriptor.poison(rewriter, rewriter.convertType(type));
  view.setAllocatedPtr(rewriter, source.allocatedPtr(rewriter));
  view.setAlignedPtr(
    rewriter,
    offsetPointer(rewriter, source.alignedPtr(rewriter), op.context.i8, [operands.byte_shift]),
  );
  view.setOffset(rewriter, 0);
  const sizes = mergeMixed(type.shape, operands.sizes);
  const { strides } = memref.stridesAndOffset(type);
  let inner: { size: Value; stride: Value } | undefined;
  for (let dim = type.rank - 1; dim >= 0; dim--) {
    const size = indexValue(rewriter, sizes[dim]);
    view.setSize(rewriter, dim, size);
    const stride: Value =
      inner && strides[dim] === DYNAMIC
        ? multiply(rewriter, inner.stride, inner.size)
        : indexValue(rewriter, strides[dim]);
    view.setStride(rewriter, dim, stride);
    inner = { size, stride };
  }
  rewriter.replace(op, view.value);
});
