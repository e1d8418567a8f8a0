// An op that goes straight to the LLVM dialect, because it reads a memref's descriptor.
import {
  defineDialect,
  defineOp,
  i64Attr,
  implementLLVMLowering,
  index,
  llvmPattern,
  MemRefDescriptor,
  rankedMemRef,
  StringAttr,
  Trait,
} from "memref-llvm/core";

const StrideOp = defineOp("layout.stride", {
  summary: "Gives the stride of one dimension.",
  operands: { source: rankedMemRef },
  results: { result: index },
  properties: { dim: i64Attr },
  traits: Trait.Pure,
  format: "$source `,` $dim attr-dict `:` type($source)",
  verify: ({ source, dim }) => (dim >= 0 && dim < source.type.rank ? undefined : `has no dimension ${dim}`),
});

export const layout = defineDialect("layout", { ops: [StrideOp] });

const lowerStride = llvmPattern(StrideOp, (stride, { source }, rewriter) => {
  rewriter.replace(stride, new MemRefDescriptor(source).stride(rewriter, stride.dim));
});

implementLLVMLowering(layout, {
  patterns: [lowerStride],
  configure: (converter) =>
    converter.addMemorySpaceConversion((space) =>
      space instanceof StringAttr && space.value === "host" ? 0 : undefined,
    ),
});
