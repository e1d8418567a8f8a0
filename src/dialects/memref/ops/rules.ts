// Rules that several of the dialect's ops share.

import {
  confined,
  i64Attr,
  isPowerOfTwo,
  type MemRefType,
  optional,
  type PropertyKind,
  type Value,
  type Verdict,
} from "../../../ir/index.ts";
import { checkIndexCount } from "../../shapes.ts";

/** The integers of `kind` that are powers of two. */
export function powerOfTwo(kind: PropertyKind<number>): PropertyKind<number> {
  return confined(kind, `${kind.description} that is a power of two`, isPowerOfTwo);
}

/** An alignment in bytes, which may be left out. */
export const alignmentAttr: PropertyKind<number, "optional"> = optional(powerOfTwo(i64Attr));

/** `checkIndexCount` for an op whose operands are called `memref` and `indices`. */
export function checkIndices({ memref, indices }: { memref: Value<MemRefType>; indices: readonly Value[] }): Verdict {
  return checkIndexCount(memref.type, indices);
}
