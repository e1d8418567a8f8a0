import type { Heap, Pointer } from "./loaded-code.ts";

/** The size of a slot in bytes. */
const SLOT_SIZE = 8;

/** Cells of one size, each of which holds an integer or a pointer. */
export interface Words {
  readonly cells: BigInt64Array | Int32Array;
  setInteger(at: number, value: number): void;
  getInteger(at: number): number;
  setPointer(at: number, address: Pointer): void;
  getPointer(at: number): Pointer;
}

/** An array of 8-byte cells that native code can reach: a call's arguments and results, or a memref descriptor. */
export class Slots implements Words {
  readonly bytes: Uint8Array;
  readonly i64: BigInt64Array;
  readonly f64: Float64Array;
  /** Two entries for each slot, the low half first. */
  readonly i32: Int32Array;
  /** Two entries for each slot, the low half first. */
  readonly f32: Float32Array;

  constructor(count: number) {
    // An empty buffer has no address.
    const buffer = new ArrayBuffer(Math.max(count, 1) * SLOT_SIZE);
    this.bytes = new Uint8Array(buffer);
    this.i64 = new BigInt64Array(buffer);
    this.f64 = new Float64Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.f32 = new Float32Array(buffer);
  }

  /** A copy of slots that are in native memory. */
  static copyOf(heap: Heap, address: Pointer, count: number): Slots {
    const slots = new Slots(count);
    heap.read(address, slots.i64.subarray(0, count));
    return slots;
  }

  get cells(): BigInt64Array {
    return this.i64;
  }

  setPointer(slot: number, address: Pointer): void {
    this.i64[slot] = address;
  }

  getPointer(slot: number): Pointer {
    return this.i64[slot];
  }

  /** Stores a safe integer, without the cost of making a `bigint`. */
  setInteger(slot: number, value: number): void {
    this.i32[2 * slot] = value;
    this.i32[2 * slot + 1] = Math.floor(value / 2 ** 32);
  }

  /** The nearest number to a signed 64-bit integer. */
  getInteger(slot: number): number {
    return this.i32[2 * slot + 1] * 2 ** 32 + (this.i32[2 * slot] >>> 0);
  }
}

/** Cells of 4 bytes. */
class NarrowWords implements Words {
  constructor(readonly cells: Int32Array) {}

  setInteger(at: number, value: number): void {
    this.cells[at] = value;
  }

  getInteger(at: number): number {
    return this.cells[at];
  }

  setPointer(at: number, address: Pointer): void {
    this.cells[at] = Number(address);
  }

  getPointer(at: number): Pointer {
    return BigInt(this.cells[at] >>> 0);
  }
}

/** Cells of the size that a descriptor's fields have in this heap. */
export function wordsFor({ wordSize }: Heap, count: number): Words {
  return wordSize === SLOT_SIZE ? new Slots(count) : new NarrowWords(new Int32Array(count));
}
