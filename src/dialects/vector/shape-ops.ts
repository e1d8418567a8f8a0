// The ops that rearrange or reinterpret the elements of vectors.
import {
  anyVector,
  arrayAttr,
  count,
  defineOp,
  derivedFrom,
  i64ArrayAttr,
  i64Attr,
  inferred,
  isScalarType,
  type Shape,
  sameAs,
  sameElements,
  Trait,
  type Type,
  VectorType,
  type Verdict,
  where,
} from "../../ir/index.ts";
import { POISON_INDEX } from "./element-ops.ts";
import { checkSameElements, checkType, rankedVector } from "./type-rules.ts";

const CAST_FORMAT = "$source attr-dict `:` type($source) `to` type($result)";

export const ShapeCastOp = defineOp("vector.shape_cast", {
  summary: "Gives the same elements, in the same row-major order, in another shape.",
  operands: { source: anyVector },
  results: { result: anyVector },
  traits: Trait.Pure,
  format: CAST_FORMAT,
  verify: ({ source: { type: from }, result: { type: to } }) =>
    from.elementCount === to.elementCount
      ? checkSameElements(from, to)
      : `cannot make ${count(to.elementCount, "element")} out of ${from.elementCount}`,
});

/** The bits of a scalar, or of the last dimension of a vector. */
export function rowBits(type: Type): number {
  if (type instanceof VectorType) return (type.shape.at(-1) ?? 1) * rowBits(type.elementType);
  // The only other elements of a vector are pointers.
  return isScalarType(type) ? type.width : 64;
}

export const BitCastOp = defineOp("vector.bitcast", {
  summary: "Reads the bits of each row of a vector as elements of another type.",
  operands: { source: anyVector },
  results: { result: anyVector },
  traits: Trait.Pure,
  format: CAST_FORMAT,
  verify({ source: { type: from }, result: { type: to } }) {
    if (from.rank !== to.rank || !sameElements(from.shape.slice(0, -1), to.shape.slice(0, -1)))
      return `can change only the size of the last dimension, so it cannot make ${to} out of ${from}`;
    return rowBits(from) === rowBits(to)
      ? undefined
      : `cannot make a row of ${rowBits(to)} bits out of one of ${rowBits(from)}`;
  },
});

export const TransposeOp = defineOp("vector.transpose", {
  summary: "Permutes the dimensions of a vector.",
  operands: { vector: anyVector },
  properties: { permutation: i64ArrayAttr },
  results: { result: anyVector },
  traits: Trait.Pure,
  format: "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
  verify({ vector: { type }, permutation, result }) {
    if (permutation.length !== type.rank || type.shape.some((_, dim) => !permutation.includes(dim)))
      return `needs each dimension of ${type} once in its permutation, but has [${permutation.join(", ")}]`;
    return checkType("result", result.type, type.with({ shape: permutation.map((dim) => type.shape[dim]) }));
  },
});

export const ShuffleOp = defineOp("vector.shuffle", {
  summary: "Picks entries of the leading dimension of two vectors.",
  operands: { v1: anyVector, v2: anyVector },
  properties: { mask: i64ArrayAttr },
  results: { vector: inferred(rankedVector) },
  traits: Trait.Pure,
  format: "$v1 `,` $v2 $mask attr-dict `:` type($v1) `,` type($v2)",
  inferResults: ({ v1: { type }, mask }) =>
    mask.length > 0
      ? [type.with({ shape: [mask.length, ...type.shape.slice(1)] })]
      : "needs at least one entry in its mask",
  verify({ v1: { type: a }, v2: { type: b }, mask }) {
    if (a.rank !== b.rank || !sameElements(a.shape.slice(1), b.shape.slice(1)))
      return `needs operands that differ only in the size of their first dimension, but has ${a} and ${b}`;
    const total = (a.shape[0] ?? 1) + (b.shape[0] ?? 1);
    const stray = mask.find((entry) => entry < POISON_INDEX || entry >= total);
    return stray === undefined ? checkSameElements(a, b) : `picks entry ${stray}, but its operands have only ${total}`;
  },
});

function scaleRows(type: Type, factor: number): VectorType | undefined {
  if (!(type instanceof VectorType)) return undefined;
  const width = (type.shape.at(-1) ?? 1) * factor;
  return Number.isInteger(width) ? type.with({ shape: [...type.shape.slice(0, -1), width] }) : undefined;
}

export const InterleaveOp = defineOp("vector.interleave", {
  summary: "Alternates the elements of two vectors along the last dimension.",
  operands: { lhs: anyVector, rhs: sameAs("lhs", anyVector) },
  results: { result: derivedFrom("lhs", "twice the width of", (type) => scaleRows(type, 2)) },
  traits: Trait.Pure,
  format: "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
});

export const DeinterleaveOp = defineOp("vector.deinterleave", {
  summary: "Splits the last dimension of a vector into its even and its odd elements.",
  operands: {
    source: where(
      rankedVector,
      "a vector whose last dimension is even",
      ({ shape, rank }) => shape[rank - 1] % 2 === 0,
    ),
  },
  results: {
    res1: derivedFrom("source", "half the width of", (type) => scaleRows(type, 0.5)),
    res2: sameAs("res1", anyVector),
  },
  traits: Trait.Pure,
  format: "$source attr-dict `:` type($source) `->` type($res1)",
  resultNames: () => ["res1", "res2"],
});

const integers = arrayAttr(i64Attr);

function checkSlice(whole: VectorType, offsets: readonly number[], sizes: Shape, strides: readonly number[]): Verdict {
  if (strides.some((stride) => stride !== 1)) return `supports only strides of 1, but has [${strides.join(", ")}]`;
  const dim = offsets.findIndex((offset, i) => offset < 0 || sizes[i] < 1 || offset + sizes[i] > whole.shape[i]);
  return dim < 0
    ? undefined
    : `has a slice of size ${sizes[dim]} at offset ${offsets[dim]}, which does not fit dimension ${dim} of ${whole}`;
}

export const ExtractStridedSliceOp = defineOp("vector.extract_strided_slice", {
  summary: "Gives a rectangular part of a vector.",
  operands: { source: rankedVector },
  properties: { offsets: integers, sizes: integers, strides: integers },
  results: { result: rankedVector },
  traits: Trait.Pure,
  format: CAST_FORMAT,
  verify({ source: { type }, offsets, sizes, strides, result }) {
    if (sizes.length !== offsets.length || strides.length !== offsets.length)
      return "needs as many sizes and strides as offsets";
    if (offsets.length > type.rank) return `has ${count(offsets.length, "offset")}, too many for ${type}`;
    return (
      checkSlice(type, offsets, sizes, strides) ??
      checkType("result", result.type, type.with({ shape: [...sizes, ...type.shape.slice(sizes.length)] }))
    );
  },
});

/** `shape` with dimensions of size 1 in front, up to `rank`. */
export function padShape(shape: Shape, rank: number): Shape {
  return [...new Array<number>(rank - shape.length).fill(1), ...shape];
}

export const InsertStridedSliceOp = defineOp("vector.insert_strided_slice", {
  summary: "Gives a vector with a rectangular part replaced.",
  operands: { valueToStore: rankedVector, dest: rankedVector },
  properties: { offsets: integers, strides: integers },
  results: { result: sameAs("dest", rankedVector) },
  traits: Trait.Pure,
  format: "$valueToStore `,` $dest attr-dict `:` type($valueToStore) `into` type($dest)",
  verify({ valueToStore: { type: part }, dest: { type: whole }, offsets, strides }) {
    if (part.rank > whole.rank) return `cannot put ${part} into ${whole}, whose rank is lower`;
    if (offsets.length !== whole.rank)
      return `needs ${count(whole.rank, "offset")} for ${whole}, but has ${offsets.length}`;
    if (strides.length !== part.rank)
      return `needs ${count(part.rank, "stride")} for ${part}, but has ${strides.length}`;
    return checkSameElements(part, whole) ?? checkSlice(whole, offsets, padShape(part.shape, whole.rank), strides);
  },
});
