// Rules that several of the dialect's ops share.
import {
  confined,
  count,
  i64Attr,
  isPowerOfTwo,
  type MemRefType,
  optional,
  type PropertyKind,
  type Value,
  type Verdict,
} from "../../../ir/index.ts";

/** The integers of `kind` that are powers of two. */
export function powerOfTwo(kind: PropertyKind<number>): PropertyKind<number> {
  return confined(kind, `${kind.description} that is a power of two`, isPowerOfTwo);
}

/** An alignment in bytes, which may be left out. */
export const alignmentAttr: PropertyKind<number, "optional"> = optional(powerOfTwo(i64Attr));

/** What is wrong, if an access does not have an index for each dimension. */
export function checkIndexCount(type: MemRefType, indices: readonly Value[]): Verdict {
  return indices.length === type.rank
    ? undefined
    : `needs ${count(type.rank, "index", "indices")} for ${type}, but has ${indices.length}`;
}

/** `checkIndexCount` for an op whose operands are called `memref` and `indices`. */
export function checkIndices({ memref, indices }: { memref: Value<MemRefType>; indices: readonly Value[] }): Verdict {
  return checkIndexCount(memref.type, indices);
}

/** What is wrong, if there is not a size for each `?` in the shape. */
export function checkDynamicSizes(type: MemRefType, given: number): Verdict {
  return given === type.dynamicDimCount
    ? undefined
    : `needs ${count(type.dynamicDimCount, "dynamic size")} for ${type}, but has ${given}`;
}
