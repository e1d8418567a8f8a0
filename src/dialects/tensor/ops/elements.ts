// Ops that read or replace one element, or read the shape.
import {
  constantInteger,
  defineOp,
  elementOf,
  index,
  sameAs,
  TensorType,
  Trait,
  variadic,
  where,
} from "../../../ir/index.ts";
import { checkIndexCount } from "../../shapes.ts";
import { anyTensor, rankedTensor } from "../types.ts";

export const ExtractOp = defineOp("tensor.extract", {
  summary: "Gives one element of a tensor.",
  operands: { tensor: rankedTensor, indices: variadic(index) },
  results: { result: elementOf("tensor") },
  // Not `Pure`: out of a branch that checks the indices, it would read outside the buffer.
  effects: [],
  speculatable: ({ tensor, indices }) =>
    indices.every((position, dim) => isBelow(constantInteger(position), tensor.type.shape[dim])),
  format: "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
  resultNames: () => "extracted",
  verifySignature: ({ tensor, indices }) => checkIndexCount(tensor.type, indices),
});

export const InsertOp = defineOp("tensor.insert", {
  summary: "Gives a tensor with one element replaced.",
  operands: { scalar: elementOf("dest"), dest: rankedTensor, indices: variadic(index) },
  results: { result: sameAs("dest", rankedTensor) },
  effects: [],
  format: "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
  resultNames: () => "inserted",
  verifySignature: ({ dest, indices }) => checkIndexCount(dest.type, indices),
});

function isBelow(position: bigint | undefined, limit: number): boolean {
  return position !== undefined && position >= 0n && position < limit;
}

export const DimOp = defineOp("tensor.dim", {
  summary: "Gives the size of one dimension.",
  operands: {
    source: where(
      anyTensor,
      "a tensor with at least one dimension",
      (type) => !(type instanceof TensorType) || type.rank > 0,
    ),
    index,
  },
  results: { result: index },
  effects: [],
  speculatable: ({ source, index: dim }) => source.is(TensorType) && isBelow(constantInteger(dim), source.type.rank),
  format: "attr-dict $source `,` $index `:` type($source)",
  resultNames: () => "dim",
});

export const RankOp = defineOp("tensor.rank", {
  summary: "Gives the number of dimensions.",
  operands: { tensor: anyTensor },
  results: { result: index },
  traits: Trait.Pure,
  format: "$tensor attr-dict `:` type($tensor)",
  resultNames: () => "rank",
});
