// Ops that give all the elements of their source, under another type.
import {
  anyFloat,
  anyInteger,
  defineOp,
  elementWidth,
  i64ArrayAttr,
  index,
  sameElements,
  signlessIntegerOrIndex,
  TensorType,
  Trait,
  type Verdict,
  variadic,
  where,
} from "../../../ir/index.ts";
import { checkMixedList, DynamicIndexList } from "../../mixed-values.ts";
import { checkReassociation, type Reassociation, reassociationAttr } from "../../reassociation.ts";
import { anyTensor, checkSameElements, checkShapesAgree, rankedTensor } from "../types.ts";

const CAST_FORMAT = "$source attr-dict `:` type($source) `to` type($dest)";

export const CastOp = defineOp("tensor.cast", {
  summary: "Forgets or asserts sizes or the rank of a tensor.",
  operands: { source: anyTensor },
  results: { dest: anyTensor },
  traits: Trait.Pure,
  format: CAST_FORMAT,
  resultNames: () => "cast",
  verifySignature: ({ source, dest }) =>
    checkSameElements(source.type, dest.type) ?? checkShapesAgree(source.type, dest.type),
});

const numbers = where(
  anyTensor,
  "a tensor of integers or floats",
  ({ elementType }) => anyInteger.test(elementType) || anyFloat.test(elementType),
);

export const BitcastOp = defineOp("tensor.bitcast", {
  summary: "Reads the bits of each element as another type of the same width.",
  operands: { source: numbers },
  results: { dest: numbers },
  traits: Trait.Pure,
  format: CAST_FORMAT,
  verifySignature: ({ source: { type: from }, dest: { type: to } }) =>
    elementWidth(from) === elementWidth(to)
      ? checkShapesAgree(from, to)
      : `needs elements of one width, but has ${from} and ${to}`,
});

function checkRegrouping(collapsed: TensorType, expanded: TensorType, groups: Reassociation): Verdict {
  return checkReassociation(collapsed.shape, expanded.shape, groups) ?? checkSameElements(collapsed, expanded);
}

export const ExpandShapeOp = defineOp("tensor.expand_shape", {
  summary: "Splits each dimension of a tensor into a group of dimensions.",
  operands: { src: rankedTensor, output_shape: variadic(index) },
  results: { result: rankedTensor },
  properties: { reassociation: reassociationAttr, static_output_shape: i64ArrayAttr },
  traits: Trait.Pure,
  format:
    "$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape) " +
    "attr-dict `:` type($src) `into` type($result)",
  directives: { DynamicIndexList },
  resultNames: () => "expanded",
  verifySignature: (expand) =>
    checkMixedList(
      "output size",
      { statics: expand.static_output_shape, dynamics: expand.output_shape },
      expand.result.type.rank,
    ) ?? checkRegrouping(expand.src.type, expand.result.type, expand.reassociation),
});

export const CollapseShapeOp = defineOp("tensor.collapse_shape", {
  summary: "Merges each group of dimensions of a tensor into one.",
  operands: { src: rankedTensor },
  results: { result: rankedTensor },
  properties: { reassociation: reassociationAttr },
  traits: Trait.Pure,
  format: "$src $reassociation attr-dict `:` type($src) `into` type($result)",
  resultNames: () => "collapsed",
  verifySignature: ({ src, result, reassociation }) => checkRegrouping(result.type, src.type, reassociation),
});

export const ReshapeOp = defineOp("tensor.reshape", {
  summary: "Gives the elements of a tensor with the sizes that another tensor holds.",
  operands: {
    source: anyTensor,
    shape: where(
      rankedTensor,
      "a tensor of rank 1 that holds integers",
      (type) => type.rank === 1 && signlessIntegerOrIndex.test(type.elementType),
    ),
  },
  results: { result: anyTensor },
  traits: Trait.Pure,
  format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
  resultNames: () => "reshape",
  verifySignature({ source: { type: from }, shape, result: { type: to } }) {
    const fault = checkSameElements(from, to);
    if (fault || !(to instanceof TensorType)) return fault;
    if (from instanceof TensorType && from.hasStaticShape && to.hasStaticShape && from.elementCount !== to.elementCount)
      return `needs as many elements in ${to} as in ${from}`;
    return sameElements(shape.type.shape, [to.rank])
      ? undefined
      : `needs a shape of exactly ${to.rank} sizes for ${to}, but has ${shape.type}`;
  },
});
