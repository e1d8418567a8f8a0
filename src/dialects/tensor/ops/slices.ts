// Ops that read or replace a regularly spaced part of a tensor.
import { defineOp, sameAs, type TensorType, Trait, type Verdict } from "../../../ir/index.ts";
import { DynamicIndexList } from "../../mixed-values.ts";
import {
  checkInBounds,
  checkSlice,
  rankReductionMask,
  SLICE_FORMAT,
  type SliceParts,
  sliceOf,
  sliceOperands,
  sliceProperties,
} from "../../slices.ts";
import { checkSameElements, rankedTensor } from "../types.ts";

/** What is wrong, if `part` is not the type of that slice of `whole`. */
function checkPart(slice: SliceParts, whole: TensorType, part: TensorType): Verdict {
  const fault = checkSlice(slice, whole.rank, whole.rank) ?? checkSameElements(whole, part);
  if (fault) return fault;
  return rankReductionMask(slice.static_sizes, part.shape)
    ? checkInBounds(whole.shape, sliceOf(slice))
    : `slices ${whole.with({ shape: slice.static_sizes })}, which may lose dimensions of size 1, but ${part} has other sizes`;
}

/** For each dimension of a slice, whether `part`, the tensor that is extracted or inserted, lacks it. */
export function droppedDims(slice: SliceParts, part: TensorType): boolean[] {
  const dropped = rankReductionMask(slice.static_sizes, part.shape);
  if (!dropped) throw new TypeError(`${part} is not a reduction of the sizes [${slice.static_sizes}]`);
  return dropped;
}

const slicing = { properties: sliceProperties, directives: { DynamicIndexList } };

export const ExtractSliceOp = defineOp("tensor.extract_slice", {
  summary: "Gives a regularly spaced part of a tensor, and may drop dimensions of size 1.",
  operands: { source: rankedTensor, ...sliceOperands },
  results: { result: rankedTensor },
  ...slicing,
  traits: Trait.Pure,
  format: `$source ${SLICE_FORMAT} attr-dict \`:\` type($source) \`to\` type($result)`,
  resultNames: () => "extracted_slice",
  verifySignature: (extract) => checkPart(extract, extract.source.type, extract.result.type),
});

const inserting = {
  operands: { source: rankedTensor, dest: rankedTensor, ...sliceOperands },
  ...slicing,
  format: `$source \`into\` $dest ${SLICE_FORMAT} attr-dict \`:\` type($source) \`into\` type($dest)`,
};

export const InsertSliceOp = defineOp("tensor.insert_slice", {
  summary: "Gives a tensor with a regularly spaced part replaced.",
  ...inserting,
  results: { result: sameAs("dest", rankedTensor) },
  effects: [],
  resultNames: () => "inserted_slice",
  verifySignature: (insert) => checkPart(insert, insert.dest.type, insert.source.type),
});

export const ParallelInsertSliceOp = defineOp("tensor.parallel_insert_slice", {
  summary: "Replaces the part of a shared output of `scf.forall` that one iteration computes.",
  ...inserting,
  parents: ["scf.forall.in_parallel"],
  verifySignature: (insert) => checkPart(insert, insert.dest.type, insert.source.type),
});
