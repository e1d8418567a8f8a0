import { isArrayOf, type TypedArray } from "./array-kinds.ts";
import type { Memory, NativeMemRef } from "./codec.ts";
import { NativeFault } from "./fault.ts";
import type { Heap, Loan, Pointer } from "./loaded-code.ts";
import type { Words } from "./slots.ts";
import type { NarrowIndices } from "./wasm/narrow-indices.ts";

/** The allocated pointer of a global, and of any view of one. */
const GLOBAL: Pointer = 0xdeadbeefn;

function copyBytes(heap: Heap, start: Pointer, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  heap.read(start, bytes);
  return bytes;
}

function endOf({ kind, start, length }: NativeMemRef): Pointer {
  return start + BigInt(length * kind.Array.BYTES_PER_ELEMENT);
}

/** Sets a memref's data to its part of `bytes`, whose address is `base`. It gets a copy if it is misaligned there. */
function viewIn(heap: Heap, bytes: TypedArray, base: Pointer, { kind, start, length, view }: NativeMemRef): void {
  const size = kind.Array.BYTES_PER_ELEMENT;
  const byteOffset = bytes.byteOffset + Number(start - base);
  view.data =
    byteOffset % size === 0
      ? new kind.Array(bytes.buffer, byteOffset, length)
      : new kind.Array(copyBytes(heap, start, length * size).buffer, 0, length);
}

/** Copies the part of one allocation that these memrefs cover, so that they alias each other as they did. */
function copyTogether(heap: Heap, memrefs: readonly NativeMemRef[]): void {
  const edges = memrefs.flatMap((memref) => [memref.start, endOf(memref)]).sort((a, b) => Number(a - b));
  const [start] = edges;
  const bytes = copyBytes(heap, start, Number(edges[edges.length - 1] - start));
  for (const memref of memrefs) viewIn(heap, bytes, start, memref);
}

/**
 * The memory of a call from JavaScript. Arguments are lent. A result that lies in an argument is a view of it; any
 * other is copied, and freed at once if it is on the heap. A finaliser would save the copy, but runs only between turns
 * of the event loop, so a loop of calls would hold on to all of its results.
 */
export class CallerMemory implements Memory {
  readonly givesOwnership = false;
  readonly indices: NarrowIndices | undefined;
  readonly #loan: Loan;
  /** The results that are not in arguments, by their allocated pointers. */
  #returned: Map<Pointer, NativeMemRef[]> | undefined;

  constructor(readonly heap: Heap) {
    this.indices = heap.newIndices?.();
    this.#loan = heap.newLoan();
  }

  send(data: TypedArray, words: Words, at: number, byteOffset: number): void {
    this.#loan.add(data, words, at, byteOffset);
  }

  /** Lends all that has been sent. */
  open(): void {
    this.#loan.open();
  }

  /** Takes the arguments back, however the call has ended. */
  close(): void {
    this.#loan.close();
    this.indices?.restoreNarrowed();
    this.indices?.widenExpected();
  }

  receive(memref: NativeMemRef): void {
    if (memref.allocated === 0n && this.#findInArguments(memref)) return;
    this.#returned ??= new Map();
    this.#returned.set(memref.allocated, [...(this.#returned.get(memref.allocated) ?? []), memref]);
  }

  releaseDescriptor(address: Pointer): void {
    this.heap.release(address);
  }

  /** Completes the results that `receive` was given. */
  finish(): void {
    const returned = this.#returned;
    if (!returned) return;
    try {
      for (const [allocated, memrefs] of returned) {
        const filled = memrefs.filter(({ length }) => length > 0);
        if (filled.length === 0) continue;
        if (allocated === 0n) throw new NativeFault("a returned memref is neither allocated nor inside an argument");
        if (allocated !== GLOBAL) copyTogether(this.heap, filled);
        else for (const memref of filled) copyTogether(this.heap, [memref]);
      }
    } finally {
      for (const allocated of returned.keys()) if (allocated !== GLOBAL) this.heap.release(allocated);
    }
  }

  #findInArguments(memref: NativeMemRef): boolean {
    for (const [data, base] of this.#loan.places()) {
      if (memref.start < base || endOf(memref) > base + BigInt(data.byteLength)) continue;
      const position = Number(memref.start - base) / data.BYTES_PER_ELEMENT;
      if (Number.isInteger(position) && isArrayOf(memref.kind, data)) {
        memref.view.data = data;
        memref.view.offset += position;
      } else viewIn(this.heap, data, base, memref);
      return true;
    }
    return false;
  }
}
