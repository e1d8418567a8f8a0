// A ranked descriptor is the slots [allocated, aligned, offset, ...sizes, ...strides], and an unranked memref is
// [rank, the address of a ranked descriptor].

import { type ArrayKind, arrayKindOf, isArrayOf, type TypedArray } from "./array-kinds.ts";
import type { ElementType, MemRefType } from "./artefact.ts";
import type { Codec, Memory } from "./codec.ts";
import { type Words, wordsFor } from "./slots.ts";
import {
  bareArrayGeometry,
  boundsOf,
  checkLayout,
  elementCountOf,
  fillsRowMajor,
  type Geometry,
  isPlainView,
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
  kind: ArrayKind,
  given: TypedArray,
  geometry: Geometry,
  skipsOffset: boolean,
  slots: Words,
  at: number,
  memory: Memory,
): void {
  const { shape, stride, offset } = geometry;
  const { indices } = memory;
  indices?.checkGeometry(geometry);
  const data = indices && kind.holdsIndices ? indices.narrow(given) : given;
  const skipped = skipsOffset ? offset * data.BYTES_PER_ELEMENT : 0;
  memory.send(data, slots, at + FIELD.aligned, skipped);
  // Freeing a null pointer does nothing, so a function that deallocates its argument leaves the array alone.
  if (!memory.givesOwnership) slots.setInteger(at + FIELD.allocated, 0);
  else slots.setPointer(at + FIELD.allocated, slots.getPointer(at + FIELD.aligned) - BigInt(skipped));
  slots.setInteger(at + FIELD.offset, skipsOffset ? 0 : offset);
  for (let dim = 0; dim < shape.length; dim++) {
    slots.setInteger(at + FIELD.sizes + dim, shape[dim]);
    slots.setInteger(at + FIELD.sizes + shape.length + dim, stride[dim]);
  }
}

function readDescriptor(wanted: ArrayKind, rank: number, slots: Words, at: number, memory: Memory): MemRefView {
  const indices = wanted.holdsIndices ? memory.indices : undefined;
  const kind = indices?.kind ?? wanted;
  const list = (first: number): number[] => Array.from({ length: rank }, (_, dim) => slots.getInteger(first + dim));
  const view = {
    data: new kind.Array(NO_BYTES, 0, 0),
    shape: list(at + FIELD.sizes),
    stride: list(at + FIELD.sizes + rank),
    offset: 0,
  };
  const [lowest, highest] = view.shape.some((size) => size <= 0) ? [0, -1] : boundsOf(view);
  view.offset -= lowest;
  const distance = BigInt(slots.getInteger(at + FIELD.offset) + lowest) * BigInt(kind.Array.BYTES_PER_ELEMENT);
  const start = slots.getPointer(at + FIELD.aligned) + distance;
  const allocated = slots.getPointer(at + FIELD.allocated);
  memory.receive({ kind, allocated, start, length: highest - lowest + 1, view });
  indices?.expect(view);
  return view;
}

/** The codec for a ranked memref. */
export function rankedCodec(type: MemRefType): Codec {
  const kind = arrayKindOf(type.element);
  const bare = bareArrayGeometry(type);
  const elementCount = elementCountOf(type);
  const plain = { shape: type.shape.map(Number), stride: type.shape.map(Number), offset: 0 };
  return {
    slotCount: descriptorSize(type.shape.length),
    write(value, slots, at, memory): void {
      // The usual arguments need no more than this, which allocates nothing.
      if (!type.strides && isPlainView(kind, value) && fillsRowMajor(value, type, plain)) {
        writeDescriptor(kind, value.data, plain, false, slots, at, memory);
        return;
      }
      if (bare && isArrayOf(kind, value) && (elementCount === null || elementCount === value.length)) {
        if (elementCount === null) bare.shape[0] = value.length;
        writeDescriptor(kind, value, bare, false, slots, at, memory);
        return;
      }
      const view = toView(value, kind, type);
      view.stride = checkLayout(view, type);
      writeDescriptor(kind, view.data, view, type.offset === 0, slots, at, memory);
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
      const descriptor = wordsFor(memory.heap, descriptorSize(view.shape.length));
      // The function may cast this to a type whose offset is 0 as well as to one with a dynamic offset.
      writeDescriptor(kind, view.data, view, true, descriptor, 0, memory);
      slots.setInteger(at, view.shape.length);
      memory.send(descriptor.cells, slots, at + 1, 0);
    },
    read(slots, at, memory): MemRefView {
      const rank = slots.getInteger(at);
      const descriptor = wordsFor(memory.heap, descriptorSize(rank));
      memory.heap.read(slots.i64[at + 1], descriptor.cells);
      memory.releaseDescriptor(slots.i64[at + 1]);
      return readDescriptor(kind, rank, descriptor, 0, memory);
    },
  };
}
