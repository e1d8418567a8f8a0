// Views that arrange all the elements of their source in another shape.

import {
  affineMapAttr,
  anyMemRef,
  DYNAMIC,
  defineOp,
  formatExtent,
  i64ArrayAttr,
  index,
  isSignlessInteger,
  MemRefType,
  parseAffineMap,
  rankedMemRef,
  reads,
  sameElements,
  signlessIntegerOrIndex,
  Trait,
  type Verdict,
  variadic,
  where,
} from "../../../ir/index.ts";
import { checkMixedList, DynamicIndexList } from "../../mixed-values.ts";
import { checkReassociation, type OutputShape, reassociationAttr } from "../../reassociation.ts";
import { checkDynamicSizes } from "../../shapes.ts";
import {
  checkSameSpace,
  checkSameStorage,
  hasIdentityLayout,
  stridedLike,
  stridedMemRef,
  stridesAndOffset,
} from "../types/layouts.ts";
import { inferCollapsedType, inferExpandedType, inferTransposedType } from "../types/reshape.ts";

function checkResultType(inferred: MemRefType, declared: MemRefType): Verdict {
  return inferred === declared ? undefined : `gives ${inferred}, but is declared to give ${declared}`;
}

/** What is wrong, if the sizes that an expand_shape is given are not those of `type`. */
function checkOutputShape(
  { static_output_shape: sizes, output_shape }: OutputShape,
  type: MemRefType,
): string | undefined {
  const dim = type.shape.findIndex((size, i) => size !== DYNAMIC && size !== sizes[i]);
  return (
    checkMixedList("output size", { statics: sizes, dynamics: output_shape }, type.rank) ??
    (dim < 0 ? undefined : `has the output size ${formatExtent(sizes[dim])} where ${type} has ${type.shape[dim]}`)
  );
}

export const ExpandShapeOp = defineOp("memref.expand_shape", {
  summary: "Views a memref with each dimension split into a group of dimensions.",
  operands: { src: stridedMemRef, output_shape: variadic(index) },
  results: { result: stridedMemRef },
  properties: { reassociation: reassociationAttr, static_output_shape: i64ArrayAttr },
  traits: Trait.Pure,
  format:
    "$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape) " +
    "attr-dict `:` type($src) `into` type($result)",
  directives: { DynamicIndexList },
  resultNames: () => "expand_shape",
  verifySignature(expand) {
    const { src, result, reassociation: groups } = expand;
    return (
      checkReassociation(src.type.shape, result.type.shape, groups) ??
      checkResultType(inferExpandedType(src.type, result.type.shape, groups), result.type) ??
      checkOutputShape(expand, result.type)
    );
  },
});

export const CollapseShapeOp = defineOp("memref.collapse_shape", {
  summary: "Views a memref with each group of dimensions, which must have no gaps, merged into one.",
  operands: { src: stridedMemRef },
  results: { result: stridedMemRef },
  properties: { reassociation: reassociationAttr },
  traits: Trait.Pure,
  format: "$src $reassociation attr-dict `:` type($src) `into` type($result)",
  resultNames: () => "collapse_shape",
  verifySignature({ src, result, reassociation: groups }) {
    const fault = checkReassociation(result.type.shape, src.type.shape, groups);
    if (fault) return fault;
    const inferred = inferCollapsedType(src.type, groups);
    return inferred
      ? checkResultType(inferred, result.type)
      : `cannot merge dimensions of ${src.type} that have gaps between them`;
  },
});

export const TransposeOp = defineOp("memref.transpose", {
  summary: "Views a memref with its dimensions in another order.",
  operands: { in: stridedMemRef },
  results: { result: stridedMemRef },
  properties: { permutation: affineMapAttr },
  traits: Trait.Pure,
  resultNames: () => "transpose",
  verifySignature({ in: source, result: { type }, permutation }) {
    if (!permutation.isPermutation || permutation.dimCount !== source.type.rank)
      return `needs a permutation of the dimensions of ${source.type}, but has ${permutation}`;
    const inferred = inferTransposedType(source.type, permutation);
    // Any spelling of the layout will do.
    return inferred === stridedLike(type, type.shape, stridesAndOffset(type))
      ? undefined
      : checkResultType(inferred, type);
  },
  parse(parser) {
    const [source, permutation, attributes] = [parser.operand(), parseAffineMap(parser), parser.attrDict()];
    const value = parser.resolve(source, parser.colonType());
    parser.expect("to");
    return { in: value, permutation, attributes, result: parser.type() };
  },
  print({ op, in: source, permutation, result }, printer) {
    printer.print` ${source} ${String(permutation)}`;
    printer.attrDict(op, ["permutation"]);
    printer.print` : ${source.type} to ${result.type}`;
  },
});

const unstrided = where(
  anyMemRef,
  "a memref with the identity layout",
  (type) => !(type instanceof MemRefType) || hasIdentityLayout(type),
);

export const ReshapeOp = defineOp("memref.reshape", {
  summary: "Views a memref with the sizes that another memref holds.",
  operands: {
    source: unstrided,
    shape: where(
      rankedMemRef,
      "a memref of rank 1 that holds integers",
      (type) => type.rank === 1 && signlessIntegerOrIndex.test(type.elementType),
    ),
  },
  results: { result: unstrided },
  effects: [reads("shape")],
  format: "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
  resultNames: () => "reshape",
  verifySignature({ source, shape, result: { type } }) {
    if (source.type.elementType !== type.elementType) return checkSameStorage(source.type, type);
    return !(type instanceof MemRefType) || sameElements(shape.type.shape, [type.rank])
      ? undefined
      : `needs a shape of exactly ${type.rank} sizes for ${type}, but has ${shape.type}`;
  },
});

export const ViewOp = defineOp("memref.view", {
  summary: "Views a buffer of bytes, from some byte on, as a memref of any shape and element type.",
  operands: {
    source: where(
      rankedMemRef,
      "a memref of rank 1 that holds i8, with the identity layout",
      (type) => type.rank === 1 && isSignlessInteger(type.elementType, 8) && hasIdentityLayout(type),
    ),
    byte_shift: index,
    sizes: variadic(index),
  },
  results: { result: where(rankedMemRef, "a ranked memref with the identity layout", hasIdentityLayout) },
  traits: Trait.Pure,
  format: "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
  resultNames: () => "view",
  verifySignature: ({ source, sizes, result }) =>
    checkSameSpace(source.type, result.type) ?? checkDynamicSizes(result.type, sizes.length),
});
