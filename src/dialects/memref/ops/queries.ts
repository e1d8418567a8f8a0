// Ops that read a memref's description, and none of its elements.
import {
  anyMemRef,
  constantInteger,
  defineOp,
  index,
  inferred,
  MemRefType,
  Trait,
  variadic,
  where,
} from "../../../ir/index.ts";
import { stridedMemRef } from "../types/layouts.ts";

export const DimOp = defineOp("memref.dim", {
  summary: "Gives the size of one dimension.",
  operands: {
    source: where(
      anyMemRef,
      "a memref with at least one dimension",
      (type) => !(type instanceof MemRefType) || type.rank > 0,
    ),
    index,
  },
  results: { result: index },
  effects: [],
  speculatable({ source, index: dim }) {
    const position = constantInteger(dim) ?? -1n;
    return source.type instanceof MemRefType && position >= 0n && position < source.type.rank;
  },
  format: "attr-dict $source `,` $index `:` type($source)",
  resultNames: () => "dim",
});

export const RankOp = defineOp("memref.rank", {
  summary: "Gives the number of dimensions.",
  operands: { memref: anyMemRef },
  results: { result: index },
  traits: Trait.Pure,
  format: "$memref attr-dict `:` type($memref)",
});

export const ExtractAlignedPointerAsIndexOp = defineOp("memref.extract_aligned_pointer_as_index", {
  summary: "Gives the address from which the offset counts.",
  operands: { source: anyMemRef },
  results: { aligned_pointer: index },
  traits: Trait.Pure,
  format: "$source `:` type($source) `->` type($aligned_pointer) attr-dict",
  resultNames: () => "intptr",
});

export const ExtractStridedMetadataOp = defineOp("memref.extract_strided_metadata", {
  summary: "Takes a memref apart into its buffer, offset, sizes and strides.",
  operands: { source: stridedMemRef },
  results: { base_buffer: inferred(stridedMemRef), offset: index, sizes: variadic(index), strides: variadic(index) },
  traits: Trait.Pure,
  inferResults: ({ source: { type } }) => [
    type.with({ shape: [], layout: undefined }),
    ...Array.from({ length: 1 + 2 * type.rank }, () => type.context.index),
  ],
  format: "$source `:` type($source) `->` type(results) attr-dict",
  resultNames: ({ sizes }) => [
    "base_buffer",
    "offset",
    ...["sizes", "strides"].flatMap((name) => sizes.map((_, dim) => (dim === 0 ? name : undefined))),
  ],
});
