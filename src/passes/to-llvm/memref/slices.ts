// The views that MLIR leaves to expand-strided-metadata. `--lower-to-llvm` computes their descriptors directly, which
// spares it a pass, and the IR that takes each source apart and puts it together again.
import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { mergeMixed } from "../../../dialects/mixed-values.ts";
import type { MemRefType, Operation, Value } from "../../../ir/index.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { add, multiply } from "../instructions.ts";
import { type LLVMPattern, type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { indexValue } from "./buffers.ts";

interface Dimension {
  readonly size: Value;
  readonly stride: Value;
}

function replaceWithView(
  rewriter: LLVMRewriter,
  op: Operation,
  type: MemRefType,
  source: MemRefDescriptor,
  offset: Value,
  dimensions: readonly Dimension[],
): void {
  const fields = [
    source.allocatedPtr(rewriter),
    source.alignedPtr(rewriter),
    offset,
    ...dimensions.map(({ size }) => size),
    ...dimensions.map(({ stride }) => stride),
  ];
  rewriter.replace(op, MemRefDescriptor.pack(rewriter, rewriter.converter, type, fields).value);
}

function indexValues(rewriter: LLVMRewriter, statics: readonly number[], dynamics: readonly Value[]): Value[] {
  return mergeMixed(statics, dynamics).map((entry) => indexValue(rewriter, entry));
}

const lowerSubView = llvmPattern(memref.SubViewOp, (subview, operands, rewriter) => {
  const source = new MemRefDescriptor(operands.source, subview.source.type);
  const starts = indexValues(rewriter, subview.static_offsets, operands.offsets);
  const sizes = indexValues(rewriter, subview.static_sizes, operands.sizes);
  const steps = indexValues(rewriter, subview.static_strides, operands.strides);
  let offset = source.offset(rewriter);
  const dimensions = memref.droppedDims(subview).flatMap((isDropped, dim) => {
    const stride = source.stride(rewriter, dim);
    offset = add(rewriter, offset, multiply(rewriter, starts[dim], stride, ["nsw"]), ["nsw"]);
    return isDropped ? [] : { size: sizes[dim], stride: multiply(rewriter, steps[dim], stride, ["nsw"]) };
  });
  replaceWithView(rewriter, subview.op, subview.result.type, source, offset, dimensions);
});

const lowerExpandShape = llvmPattern(memref.ExpandShapeOp, (expand, operands, rewriter) => {
  const source = new MemRefDescriptor(operands.src, expand.src.type);
  const sizes = indexValues(rewriter, expand.static_output_shape, operands.output_shape);
  // A source of rank 0 has no groups, and every dimension of the result has one element.
  const dimensions = sizes.map((size) => ({ size, stride: indexValue(rewriter, 1) }));
  for (const [from, group] of expand.reassociation.entries()) {
    let stride = source.stride(rewriter, from);
    for (const dim of group.toReversed()) {
      dimensions[dim].stride = stride;
      stride = multiply(rewriter, stride, sizes[dim], ["nsw"]);
    }
  }
  replaceWithView(rewriter, expand.op, expand.result.type, source, source.offset(rewriter), dimensions);
});

const lowerCollapseShape = llvmPattern(memref.CollapseShapeOp, (collapse, operands, rewriter) => {
  const { type } = collapse.src;
  const source = new MemRefDescriptor(operands.src, type);
  const dimensionAt = (dim: number): Dimension => ({
    size: source.size(rewriter, dim),
    stride: source.stride(rewriter, dim),
  });
  // A group has the stride of its innermost dimension with several elements; a dimension of one may have any stride.
  const merge = (outer: Dimension, dim: number): Dimension => {
    if (type.shape[dim] === 1) return outer;
    const inner = dimensionAt(dim);
    const size = multiply(rewriter, outer.size, inner.size, ["nsw"]);
    if (!type.layout || !type.isDynamicDim(dim)) return { size, stride: inner.stride };
    const condition = rewriter.value(llvm.ICmpOp, { predicate: "eq", lhs: inner.size, rhs: indexValue(rewriter, 1) });
    return {
      size,
      stride: rewriter.value(llvm.SelectOp, { condition, trueValue: outer.stride, falseValue: inner.stride }),
    };
  };
  const dimensions = collapse.reassociation.map(([first, ...others]) => others.reduce(merge, dimensionAt(first)));
  replaceWithView(rewriter, collapse.op, collapse.result.type, source, source.offset(rewriter), dimensions);
});

/** The lowerings of `subview`, `expand_shape` and `collapse_shape`. */
export const slicePatterns: readonly LLVMPattern[] = [lowerSubView, lowerExpandShape, lowerCollapseShape];
