// A ranked descriptor is the slots [allocated, aligned, offset, ...sizes, ...strides], and an unranked memref is
// [rank, the address of a ranked descriptor].

import { type ArrayKind, arrayKindOf, isArrayOf, type TypedArray } from "./array-kinds.ts";
import type { ElementType, MemRefType } from "./artefact.ts";
import type { Codec, Memory } from "./codec.ts";
import { Slots } from "./slots.ts";
import {
  bareArrayGeometry,
  boundsOf,
  checkLayout,
  elementCountOf,
  type Geometry,
  type MemRefView,
  toView,
} from "./views.ts";

const FIELD = { allocated: 0, aligned: 1, offset: 2, sizes: 3 } as const;
const NO_BYTES = new ArrayBuffer(0);

function descriptorSize(rank: number): number {
  return FIELD.sizes + 2 * rank;
}

/** With `skipsOffset`, the offset goes into the pointer, for a type whose offset is 0. */
function writeDescriptor(
  data: TypedArray,
  { shape, stride, offset }: Geometry,
  skipsOffset: boolean,
  slots: Slots,
  at: number,
  memory: Memory,
): void {
  const base = memory.send(data);
  // Freeing a null pointer does nothing, so a function that deallocates its argument leaves the array alone.
  slots.i64[at + FIELD.allocated] = memory.givesOwnership ? base : 0n;
  slots.i64[at + FIELD.aligned] = skipsOffset && offset !== 0 ? base + BigInt(offset * data.BYTES_PER_ELEMENT) : base;
  slots.setInteger(at + FIELD.offset, skipsOffset ? 0 : offset);
  for (let dim = 0; dim < shape.length; dim++) {
    slots.setInteger(at + FIELD.sizes + dim, shape[dim]);
    slots.setInteger(at + FIELD.sizes + shape.length + dim, stride[dim]);
  }
}

function readDescriptor(kind: ArrayKind, rank: number, slots: Slots, at: number, memory: Memory): MemRefView {
  const list = (first: number): number[] => Array.from({ length: rank }, (_, dim) => slots.getInteger(first + dim));
  const view = {
    data: new kind.Array(NO_BYTES, 0, 0),
    shape: list(at + FIELD.sizes),
    stride: list(at + FIELD.sizes + rank),
    offset: 0,
  };
  const [lowest, highest] = view.shape.some((size) => size <= 0) ? [0, -1] : boundsOf(view);
  view.offset -= lowest;
  const distance = (slots.i64[at + FIELD.offset] + BigInt(lowest)) * BigInt(kind.Array.BYTES_PER_ELEMENT);
  const start = slots.i64[at + FIELD.aligned] + distance;
  memory.receive({ kind, allocated: slots.i64[at + FIELD.allocated], start, length: highest - lowest + 1, view });
  return view;
}

/** The codec for a ranked memref. */
export function rankedCodec(type: MemRefType): Codec {
  const kind = arrayKindOf(type.element);
  const bare = bareArrayGeometry(type);
  const elementCount = elementCountOf(type);
  return {
    slotCount: descriptorSize(type.shape.length),
    write(value, slots, at, memory): void {
      // The usual argument needs no more than this, which allocates nothing.
      if (bare && isArrayOf(kind, value) && (elementCount === null || elementCount === value.length)) {
        if (elementCount === null) bare.shape[0] = value.length;
        writeDescriptor(value, bare, false, slots, at, memory);
        return;
      }
      const view = toView(value, kind, type);
      view.stride = checkLayout(view, type);
      writeDescriptor(view.data, view, type.offset === 0, slots, at, memory);
    },
    read: (slots, at, memory) => readDescriptor(kind, type.shape.length, slots, at, memory),
  };
}

/** The codec for a memref of any rank. */
export function unrankedCodec(element: ElementType): Codec {
  const kind = arrayKindOf(element);
  return {
    slotCount: 2,
    write(value, slots, at, memory): void {
      const view = toView(value, kind, undefined);
      const descriptor = new Slots(descriptorSize(view.shape.length));
      // The function may cast this to a type whose offset is 0 as well as to one with a dynamic offset.
      writeDescriptor(view.data, view, true, descriptor, 0, memory);
      slots.setInteger(at, view.shape.length);
      slots.i64[at + 1] = memory.send(descriptor.i64);
    },
    read(slots, at, memory): MemRefView {
      const rank = slots.getInteger(at);
      const descriptor = Slots.copyOf(memory.heap, slots.i64[at + 1], descriptorSize(rank));
      memory.releaseDescriptor(slots.i64[at + 1]);
      return readDescriptor(kind, rank, descriptor, 0, memory);
    },
  };
}
