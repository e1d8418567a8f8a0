// The layout and the descriptor of a new buffer.
import { mergeMixed } from "../../../dialects/mixed-values.ts";
import { DYNAMIC, type MemRefType, multiplyExtents, type Value } from "../../../ir/index.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { indexConstant, multiply } from "../instructions.ts";
import type { LLVMRewriter } from "../pattern.ts";

/** Where the elements of a buffer lie, and how many it has room for. */
export interface BufferLayout {
  readonly offset: Value | number;
  readonly sizes: readonly Value[];
  readonly strides: readonly Value[];
  readonly elementCount: Value;
}

/** A value as it is, or a constant for a number. */
export function indexValue(rewriter: LLVMRewriter, entry: Value | number): Value {
  return typeof entry === "number" ? indexConstant(rewriter, rewriter.converter.indexType, entry) : entry;
}

/** The layout of a buffer without gaps. */
export function rowMajorLayout(
  rewriter: LLVMRewriter,
  { shape, rank }: MemRefType,
  dynamicSizes: readonly Value[],
): BufferLayout {
  const sizes = mergeMixed(shape, dynamicSizes).map((size) => indexValue(rewriter, size));
  const strides = new Array<Value>(rank);
  let elementCount = indexValue(rewriter, 1);
  let known = 1;
  for (let dim = rank - 1; dim >= 0; dim--) {
    strides[dim] = elementCount;
    const isFirstFactor = known === 1;
    known = known === DYNAMIC || shape[dim] === DYNAMIC ? DYNAMIC : multiplyExtents(known, shape[dim]);
    if (isFirstFactor) elementCount = sizes[dim];
    else elementCount = known === DYNAMIC ? multiply(rewriter, elementCount, sizes[dim]) : indexValue(rewriter, known);
  }
  return { offset: 0, sizes, strides, elementCount };
}

/** The descriptor of a whole buffer. */
export function describeBuffer(
  rewriter: LLVMRewriter,
  type: MemRefType,
  layout: BufferLayout,
  allocated: Value,
  aligned: Value,
): Value {
  const descriptor = MemRefDescriptor.poison(rewriter, rewriter.convertType(type));
  descriptor.setAllocatedPtr(rewriter, allocated);
  descriptor.setAlignedPtr(rewriter, aligned);
  descriptor.setOffset(rewriter, layout.offset);
  for (const [dim, size] of layout.sizes.entries()) descriptor.setSize(rewriter, dim, size);
  for (const [dim, stride] of layout.strides.entries()) descriptor.setStride(rewriter, dim, stride);
  return descriptor.value;
}
