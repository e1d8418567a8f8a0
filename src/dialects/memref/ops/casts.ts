// Ops that give the same elements under another type, or with a promise about them.
import {
  anyMemRef,
  type BaseMemRefType,
  defineOp,
  i32Attr,
  MemRefType,
  rankedMemRef,
  sameAs,
  Trait,
  UnrankedMemRefType,
  variadic,
} from "../../../ir/index.ts";
import { checkCast } from "../types/layouts.ts";
import { powerOfTwo } from "./rules.ts";

const cast = {
  operands: { source: anyMemRef },
  results: { dest: anyMemRef },
  traits: Trait.Pure,
  format: "$source attr-dict `:` type($source) `to` type($dest)",
};

export const CastOp = defineOp("memref.cast", {
  summary: "Forgets or asserts sizes, strides, the offset or the rank of a memref.",
  ...cast,
  resultNames: () => "cast",
  verifySignature: ({ source, dest }) => checkCast(source.type, dest.type),
});

function inSpaceOf(type: BaseMemRefType, { memorySpace }: BaseMemRefType): BaseMemRefType {
  return type instanceof MemRefType
    ? type.with({ memorySpace })
    : UnrankedMemRefType.get(type.elementType, memorySpace);
}

export const MemorySpaceCastOp = defineOp("memref.memory_space_cast", {
  summary: "Addresses the same buffer through another memory space.",
  ...cast,
  resultNames: () => "memspacecast",
  verifySignature: ({ source, dest }) =>
    inSpaceOf(source.type, dest.type) === dest.type
      ? undefined
      : `can change only the memory space, but goes from ${source.type} to ${dest.type}`,
});

export const AssumeAlignmentOp = defineOp("memref.assume_alignment", {
  summary: "Gives its operand, with the promise that the first element's address is a multiple of so many bytes.",
  operands: { memref: rankedMemRef },
  results: { result: sameAs("memref", rankedMemRef) },
  properties: { alignment: powerOfTwo(i32Attr) },
  traits: Trait.Pure,
  format: "$memref `,` $alignment attr-dict `:` type($memref)",
  resultNames: () => "assume_align",
});

export const DistinctObjectsOp = defineOp("memref.distinct_objects", {
  summary: "Gives its operands, with the promise that no two of them overlap.",
  operands: { operands: variadic(rankedMemRef) },
  results: { results: variadic(sameAs("operands", rankedMemRef)) },
  traits: Trait.Pure,
  format: "$operands attr-dict `:` type($operands)",
  verifySignature: ({ operands }) => (operands.length > 0 ? undefined : "needs at least one memref"),
});
