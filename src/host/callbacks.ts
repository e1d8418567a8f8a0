// JavaScript functions that stand in for the functions that a module only declares.
import type { TypedArray } from "./array-kinds.ts";
import type { Memory, NativeMemRef } from "./codec.ts";
import type { Convention } from "./convention.ts";
import type { Heap, Pointer, Window } from "./loaded-code.ts";
import { Slots, type Words } from "./slots.ts";
import type { NarrowIndices } from "./wasm/narrow-indices.ts";

/** Any function. It gets and returns values in the same forms as a compiled function. */
export type Callback = (...args: never[]) => unknown;

/** The memory of a callback. Arguments are borrowed until it returns, and results are copied to the heap. */
class CalleeMemory implements Memory {
  readonly givesOwnership = true;
  readonly indices: NarrowIndices | undefined;
  readonly #borrowed: Window[] = [];

  constructor(readonly heap: Heap) {
    this.indices = heap.newIndices?.();
  }

  send(data: TypedArray, words: Words, at: number, byteOffset: number): void {
    const copy = this.heap.duplicate(data);
    if (copy === 0n) throw new RangeError(`there is no memory for a result of ${data.byteLength} bytes`);
    words.setPointer(at, copy + BigInt(byteOffset));
  }

  receive({ kind, start, length, view }: NativeMemRef): void {
    if (length === 0) return;
    const window = this.heap.view(start, kind.Array, length);
    this.#borrowed.push(window);
    Object.defineProperty(view, "data", {
      get: () => window.data,
      set: (value: TypedArray) => Object.defineProperty(view, "data", { value, writable: true }),
    });
  }

  releaseDescriptor(): void {}

  /** Empties the arguments, so that one that the callback has kept cannot reach freed memory. */
  finish(): void {
    for (const window of this.#borrowed) window.close();
  }
}

/** Calls `callback` with the arguments in the slots at `address`, and leaves its results there. */
export function runCallback(callback: Callback, convention: Convention, heap: Heap, address: Pointer): void {
  const memory = new CalleeMemory(heap);
  try {
    const slots = Slots.copyOf(heap, address, convention.slotCount);
    const args = convention.inputs.read(slots, memory);
    memory.indices?.widenExpected();
    const returned = Reflect.apply(callback, undefined, args);
    memory.indices?.storeWidened();
    convention.writeResults(returned, slots, memory);
    heap.write(address, slots.i64.subarray(0, convention.outputs.slotCount));
  } finally {
    memory.finish();
  }
}
