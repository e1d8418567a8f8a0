// Ops that pick slices by coordinates that another tensor holds.
import {
  count,
  defineOp,
  i64ArrayAttr,
  signlessIntegerOrIndex,
  type TensorType,
  unitAttr,
  type Verdict,
  where,
} from "../../../ir/index.ts";
import { rankedTensor } from "../types.ts";

const coordinates = where(rankedTensor, "a ranked tensor of signless integers or indices", (type) =>
  signlessIntegerOrIndex.test(type.elementType),
);

/** What is wrong, if `slices` is not what the coordinates in `indices`, along `dims`, pick from `whole`. */
function checkPicking(whole: TensorType, indices: TensorType, dims: readonly number[], slices: TensorType): Verdict {
  if (dims.length === 0) return "needs at least one dimension to index";
  const outside = dims.find((dim) => dim < 0 || dim >= whole.rank);
  if (outside !== undefined) return `names dimension ${outside}, which ${whole} does not have`;
  if (dims.some((dim, i) => dim <= dims[i - 1])) return "needs its dimensions in rising order";
  if (indices.shape.at(-1) !== dims.length)
    return `indexes ${count(dims.length, "dimension")}, so the last size of ${indices} must be ${dims.length}`;
  const [full, reduced] = [[1], []].map((unit) => {
    const slice = whole.shape.flatMap((size, dim) => (dims.includes(dim) ? unit : [size]));
    return whole.with({ shape: [...indices.shape.slice(0, -1), ...slice] });
  });
  return slices === full || slices === reduced ? undefined : `picks ${full} or ${reduced}, but has ${slices}`;
}

export const GatherOp = defineOp("tensor.gather", {
  summary: "Gives the slices of a tensor at a list of coordinates.",
  operands: { source: rankedTensor, indices: coordinates },
  results: { result: rankedTensor },
  properties: { gather_dims: i64ArrayAttr, unique: unitAttr },
  effects: [],
  format:
    "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? attr-dict `:` " +
    "functional-type(operands, results)",
  resultNames: () => "gather",
  verifySignature: ({ source, indices, gather_dims, result }) =>
    checkPicking(source.type, indices.type, gather_dims, result.type),
});

export const ScatterOp = defineOp("tensor.scatter", {
  summary: "Gives a tensor with the slices at a list of distinct coordinates replaced.",
  operands: { source: rankedTensor, dest: rankedTensor, indices: coordinates },
  results: { result: rankedTensor },
  properties: { scatter_dims: i64ArrayAttr, unique: unitAttr },
  effects: [],
  format:
    "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)? attr-dict `:` " +
    "functional-type(operands, results)",
  resultNames: () => "scatter",
  verifySignature({ source, dest, indices, scatter_dims, unique, result }) {
    if (!unique) return "needs 'unique', the promise that no coordinates come twice";
    if (result.type !== dest.type) return `gives ${dest.type}, but is declared to give ${result.type}`;
    return checkPicking(dest.type, indices.type, scatter_dims, source.type);
  },
});
