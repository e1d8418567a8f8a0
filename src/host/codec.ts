// How values cross between JavaScript and native code. A `Codec` knows a type's form on either side, and a `Memory`
// knows who owns the buffers, which depends on the direction of the call.

import type { ArrayKind, TypedArray } from "./array-kinds.ts";
import type { Heap, Pointer } from "./loaded-code.ts";
import type { Slots, Words } from "./slots.ts";
import type { MemRefView } from "./views.ts";
import type { NarrowIndices } from "./wasm/narrow-indices.ts";

/** A memref in native memory. */
export interface NativeMemRef {
  readonly kind: ArrayKind;
  readonly allocated: Pointer;
  /** The address of the lowest element that the memref covers. */
  readonly start: Pointer;
  /** The number of elements from there to the highest, or 0 if the memref is empty. */
  readonly length: number;
  /** What JavaScript gets. Its offset counts from `start`, and its `data` is for a `Memory` to set. */
  readonly view: MemRefView;
}

/** One direction's rules for the memory behind memrefs. */
export interface Memory {
  readonly heap: Heap;
  /** Whether native code may free what `send` gives it. */
  readonly givesOwnership: boolean;
  /** Only where an `index` has 32 bits. */
  readonly indices: NarrowIndices | undefined;
  /** Has word `at` point so many bytes into these elements, by the time that native code runs. */
  send(data: TypedArray, words: Words, at: number, byteOffset: number): void;
  /** Gives the memref's view its `data`, by the time that all values have been read. */
  receive(memref: NativeMemRef): void;
  /** Told of an unranked memref's descriptor once it has been read. */
  releaseDescriptor(address: Pointer): void;
}

/** Converts the values of one type. */
export interface Codec {
  readonly slotCount: number;
  /** Throws a `Mismatch` if the value does not fit the type. */
  write(value: unknown, slots: Slots, at: number, memory: Memory): void;
  read(slots: Slots, at: number, memory: Memory): unknown;
}

/** A value does not fit its type. The message goes on from the value's name: "must be a number, but is null". */
export class Mismatch extends Error {}

function describe(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string" || typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (typeof value !== "object" || value === null) return String(value);
  return withArticle(Object.prototype.toString.call(value).slice("[object ".length, -1));
}

/** `1 element`, `2 elements` */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** `a Float32Array`, `an Int8Array` */
export function withArticle(noun: string): string {
  return `${/^[AEIO]/.test(noun) ? "an" : "a"} ${noun}`;
}

/** The mismatch for a value that is not the kind of thing it must be. */
export function mustBe(expectation: string, value: unknown): Mismatch {
  return new Mismatch(`must be ${expectation}, but is ${describe(value)}`);
}
