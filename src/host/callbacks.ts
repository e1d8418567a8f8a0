// JavaScript functions that stand in for the functions that a module only declares.
import type { TypedArray } from "./array-kinds.ts";
import type { Memory, NativeMemRef } from "./codec.ts";
import type { Convention } from "./convention.ts";
import type { Heap, Pointer } from "./loaded-code.ts";
import { Slots } from "./slots.ts";

/** Any function. It gets and returns values in the same forms as a compiled function. */
export type Callback = (...args: never[]) => unknown;

/** The memory of a callback. Arguments are borrowed until it returns, and results are copied to the heap. */
class CalleeMemory implements Memory {
  readonly givesOwnership = true;
  readonly #borrowed: ArrayBuffer[] = [];

  constructor(readonly heap: Heap) {}

  send(data: TypedArray): Pointer {
    const copy = this.heap.allocate(data.byteLength);
    if (copy === 0n) throw new RangeError(`there is no memory for a result of ${data.byteLength} bytes`);
    this.heap.write(copy, data);
    return copy;
  }

  receive({ kind, start, length, view }: NativeMemRef): void {
    if (length === 0) return;
    const buffer = this.heap.view(start, length * kind.Array.BYTES_PER_ELEMENT);
    this.#borrowed.push(buffer);
    view.data = new kind.Array(buffer, 0, length);
  }

  releaseDescriptor(): void {}

  /** Empties the arguments, so that one that the callback has kept cannot reach freed memory. */
  finish(): void {
    for (const buffer of this.#borrowed) this.heap.detach(buffer);
  }
}

/** Calls `callback` with the arguments in the slots at `address`, and leaves its results there. */
export function runCallback(callback: Callback, convention: Convention, heap: Heap, address: Pointer): void {
  const memory = new CalleeMemory(heap);
  try {
    const slots = Slots.copyOf(heap, address, convention.slotCount);
    convention.writeResults(Reflect.apply(callback, undefined, convention.inputs.read(slots, memory)), slots, memory);
    heap.write(address, slots.i64.subarray(0, convention.outputs.slotCount));
  } finally {
    memory.finish();
  }
}
