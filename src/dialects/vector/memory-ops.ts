// The ops that load and store vectors without padding or permutation.
import {
  anyVector,
  boolAttr,
  defineOp,
  elementTypeOf,
  IndexType,
  IntegerType,
  index,
  type MemRefType,
  type NoFields,
  type OpDefinition,
  rankedMemRef,
  reads,
  type Shape,
  type Signature,
  sameAs,
  sameElements,
  Trait,
  type Value,
  VectorType,
  type Verdict,
  variadic,
  where,
  withImplicitDefault,
  writes,
} from "../../ir/index.ts";
import { alignmentAttr as alignment } from "../memref/ops/rules.ts";
import { type BaseType, bufferOrTensor, checkIndexCount, checkUpdate, effectOnBase, updatedBase } from "./base.ts";
import { checkType, rankedMask, rankedVector, shapeOf } from "./type-rules.ts";

const nontemporal = withImplicitDefault(boolAttr, false);
const address = { base: rankedMemRef, indices: variadic(index) };

function checkAccess(base: BaseType, indices: readonly Value[], vector: VectorType): Verdict {
  return base.elementType === vector.elementType
    ? checkIndexCount(base, indices)
    : `needs ${base} and ${vector} to have the same element type`;
}

function checkPlainAccess(base: MemRefType, indices: readonly Value[], vector: VectorType): Verdict {
  if (vector.elementCount > 1 && (!base.strided || (base.strided.strides.at(-1) ?? 1) !== 1))
    return `needs a stride of 1 in the last dimension of ${base}; the transfer ops take any stride`;
  if (base.rank < vector.rank) return `needs a memref of rank ${vector.rank} or more for ${vector}, but has ${base}`;
  if (base.elementType instanceof VectorType)
    return checkType("vector", vector, base.elementType) ?? checkIndexCount(base, indices);
  return checkAccess(base, indices, vector);
}

export const LoadOp = defineOp("vector.load", {
  summary: "Reads a vector of neighbouring elements from a buffer.",
  operands: address,
  properties: { nontemporal, alignment },
  results: { result: anyVector },
  effects: [reads("base")],
  format: "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
  verify: ({ base, indices, result }) => checkPlainAccess(base.type, indices, result.type),
});

export const StoreOp = defineOp("vector.store", {
  summary: "Writes a vector to neighbouring elements of a buffer.",
  operands: { valueToStore: anyVector, ...address },
  properties: { nontemporal, alignment },
  effects: [writes("base")],
  format: "$valueToStore `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($valueToStore)",
  verify: ({ base, indices, valueToStore }) => checkPlainAccess(base.type, indices, valueToStore.type),
});

function checkShape(what: string, { type }: Value<VectorType>, vector: VectorType): Verdict {
  return sameElements(type.shape, vector.shape)
    ? undefined
    : `needs its ${what} to have the shape of ${vector}, but it is ${type}`;
}

const loadOperands = { ...address, mask: rankedMask, pass_thru: rankedVector };
const storeOperands = { ...address, mask: rankedMask, valueToStore: rankedVector };
const loaded = { result: sameAs("pass_thru", rankedVector) };
type Aligned = { alignment: typeof alignment };

function defineMaskedLoad(
  name: string,
  summary: string,
): OpDefinition<Signature<typeof loadOperands, typeof loaded, Aligned>> {
  return defineOp(name, {
    summary,
    operands: loadOperands,
    properties: { alignment },
    results: loaded,
    effects: [reads("base")],
    format:
      "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
    verify: ({ base, indices, mask, result: { type } }) =>
      checkAccess(base.type, indices, type) ?? checkShape("mask", mask, type),
  });
}

function defineMaskedStore(
  name: string,
  summary: string,
): OpDefinition<Signature<typeof storeOperands, NoFields, Aligned>> {
  return defineOp(name, {
    summary,
    operands: storeOperands,
    properties: { alignment },
    effects: [writes("base")],
    format:
      "$base `[` $indices `]` `,` $mask `,` $valueToStore attr-dict `:` type($base) `,` type($mask) `,` type($valueToStore)",
    verify: ({ base, indices, mask, valueToStore: { type } }) =>
      checkAccess(base.type, indices, type) ?? checkShape("mask", mask, type),
  });
}

export const MaskedLoadOp = defineMaskedLoad(
  "vector.maskedload",
  "Reads the elements that a mask selects, and takes the others from a vector.",
);
export const ExpandLoadOp = defineMaskedLoad(
  "vector.expandload",
  "Reads consecutive elements into the lanes that a mask selects.",
);
export const MaskedStoreOp = defineMaskedStore("vector.maskedstore", "Writes the elements that a mask selects.");
export const CompressStoreOp = defineMaskedStore(
  "vector.compressstore",
  "Writes the lanes that a mask selects to consecutive elements.",
);

const scatteredAddress = {
  base: bufferOrTensor,
  offsets: variadic(index),
  indices: where(
    rankedVector,
    "a vector of integers or index",
    ({ elementType }) => elementType instanceof IntegerType || elementType instanceof IndexType,
  ),
  mask: rankedMask,
};

function checkScatteredAccess(
  {
    base,
    offsets,
    indices,
    mask,
  }: { base: Value<BaseType>; offsets: readonly Value[]; indices: Value<VectorType>; mask: Value<VectorType> },
  vector: VectorType,
): Verdict {
  return (
    checkAccess(base.type, offsets, vector) ??
    checkShape("vector of indices", indices, vector) ??
    checkShape("mask", mask, vector)
  );
}

export const GatherOp = defineOp("vector.gather", {
  summary: "Reads the elements at a vector of indices, where a mask selects them.",
  operands: { ...scatteredAddress, pass_thru: rankedVector },
  properties: { alignment },
  results: loaded,
  effects: effectOnBase("read"),
  format:
    "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
  verify: (gather) => checkScatteredAccess(gather, gather.result.type),
});

export const ScatterOp = defineOp("vector.scatter", {
  summary: "Writes elements at a vector of indices, where a mask selects them.",
  operands: { ...scatteredAddress, valueToStore: rankedVector },
  properties: { alignment },
  results: updatedBase,
  effects: effectOnBase("write"),
  format:
    "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $valueToStore attr-dict `:` type($base) `,` type($indices) `,` type($mask) `,` type($valueToStore) (`->` type($result)^)?",
  verify: (scatter) => checkScatteredAccess(scatter, scatter.valueToStore.type) ?? checkUpdate(scatter),
});

function scalarShape({ shape, elementType }: MemRefType): Shape {
  return [...shape, ...shapeOf(elementType)];
}

function isRowMajor(type: MemRefType): boolean {
  const plain = type.with({ layout: undefined });
  return (
    type === plain || (type.strided?.offset === 0 && sameElements(type.strided.strides, plain.strided?.strides ?? []))
  );
}

export const TypeCastOp = defineOp("vector.type_cast", {
  summary: "Views the trailing dimensions of a buffer as vectors, or the reverse.",
  operands: { memref: where(rankedMemRef, "a memref of static shape", (type) => type.hasStaticShape) },
  results: { result: rankedMemRef },
  traits: Trait.Pure,
  format: "$memref attr-dict `:` type($memref) `to` type($result)",
  verify({ memref: { type: from }, result: { type: to } }) {
    if (!isRowMajor(from) || to.layout) return "needs memrefs with the identity layout";
    if (from.memorySpace !== to.memorySpace) return "cannot change the memory space";
    const isSame =
      elementTypeOf(from.elementType) === elementTypeOf(to.elementType) &&
      sameElements(scalarShape(from), scalarShape(to));
    return isSame ? undefined : `needs ${from} and ${to} to hold the same scalars in the same shape`;
  },
});
