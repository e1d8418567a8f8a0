// How much memory a memref spans.
import * as memref from "../../dialects/memref/index.ts";
import type { Mixed } from "../../dialects/mixed-values.ts";
import { isScalarType, type MemRefType, powerOfTwoCeiling, type Type, type Value } from "../../ir/index.ts";
import { metadataOf } from "../expand/memref/strided-metadata.ts";
import { nominalSize } from "../to-llvm/memref/heap.ts";
import type { Checker } from "./checker.ts";

/** Element `[i, j, ...]` is at `offset + i * strides[0] + j * strides[1] + ...`. */
interface Layout {
  readonly offset: Mixed;
  readonly sizes: readonly Mixed[];
  readonly strides: readonly Mixed[];
}

/** The bytes from one element to the next. */
export function elementBytes(type: Type): number {
  return isScalarType(type) ? powerOfTwoCeiling(nominalSize(type)) : nominalSize(type);
}

/** How many elements a layout that is not empty reaches from its offset: forwards for 1, and backwards for -1. */
export function reachOf(c: Checker, { sizes, strides }: Layout, direction: 1 | -1): Mixed {
  const steps = strides.map((stride) => c.max(c.mul(stride, direction), 0));
  return c.saturatingSum(sizes.map((size, dim) => c.saturatingProduct([c.sub(size, 1), steps[dim]])));
}

/** The bytes from the aligned pointer to the end of the last element of a layout that is not empty. */
export function endOf(c: Checker, layout: Layout, elementType: Type): Mixed {
  const { offset } = layout;
  const end = c.add(c.saturatingSum([c.max(offset, 0), reachOf(c, layout, 1), 1]), c.min(offset, 0));
  return c.saturatingProduct([c.max(end, 0), elementBytes(elementType)]);
}

/** The bytes from a memref's aligned pointer to the end of its last element. Without strides, it is taken to have no gaps. */
export function bytesOf(c: Checker, buffer: Value<MemRefType>): Mixed {
  const { type } = buffer;
  if (!type.strided || memref.hasIdentityLayout(type))
    return c.saturatingProduct([...c.sizes(buffer), elementBytes(type.elementType)]);
  const layout = metadataOf(c.b, buffer);
  return c.select(c.isEmpty(layout.sizes), 0, endOf(c, layout, type.elementType));
}
