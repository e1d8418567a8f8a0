// How much memory a memref spans, in counts that saturate, so that no overflow can pass for a small size.
import * as memref from "../../dialects/memref/index.ts";
import type { Mixed } from "../../dialects/mixed-values.ts";
import type { MemRefType, Type, Value } from "../../ir/index.ts";
import * as views from "../analysis/views/extent.ts";
import type { Layout } from "../analysis/views/layout.ts";
import { metadataOf } from "../expand/memref/strided-metadata.ts";
import type { Checker } from "./checker.ts";

/** How many elements a layout that is not empty reaches from its offset: forwards for 1, and backwards for -1. */
export function reachOf(c: Checker, layout: Layout<Value>, direction: 1 | -1): Mixed {
  return views.reachOf<Value>(c, layout, direction, {
    add: (a, b) => c.saturatingSum([a, b]),
    mul: (a, b) => c.saturatingProduct([a, b]),
  });
}

/** The bytes from the aligned pointer to the end of the last element of a layout that is not empty. */
export function endOf(c: Checker, layout: Layout<Value>, elementType: Type): Mixed {
  const { offset } = layout;
  const end = c.add(c.saturatingSum([c.max(offset, 0), reachOf(c, layout, 1), 1]), c.min(offset, 0));
  return c.saturatingProduct([c.max(end, 0), c.sizeOf(elementType)]);
}

/** The bytes from a memref's aligned pointer to the end of its last element. Without strides, it is taken to have no gaps. */
export function bytesOf(c: Checker, buffer: Value<MemRefType>): Mixed {
  const { type } = buffer;
  if (!type.strided || memref.hasIdentityLayout(type))
    return c.saturatingProduct([...c.sizes(buffer), c.sizeOf(type.elementType)]);
  const layout = metadataOf(c.builder, buffer);
  return c.choose(c.isEmpty(layout.sizes), 0, endOf(c, layout, type.elementType));
}
