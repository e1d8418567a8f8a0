// All that the rest of this folder knows of how code is linked and entered. native-code.ts and wasm/code.ts do it.
import type { ArrayClass, TypedArray } from "./array-kinds.ts";
import type { FaultReport } from "./fault.ts";
import type { Slots, Words } from "./slots.ts";
import type { NarrowIndices } from "./wasm/narrow-indices.ts";

/** An address in the memory of compiled code. */
export type Pointer = bigint;

/** The arrays of one call, which the code can reach from `open` until `close`. */
export interface Loan {
  /** Has word `at` point so many bytes into `data`, by the time that the loan is open. */
  add(data: TypedArray, words: Words, at: number, byteOffset: number): void;
  open(): void;
  /** Each array of an open loan, and where the code finds it. */
  places(): Iterable<readonly [data: TypedArray, address: Pointer]>;
  /** Leaves in the arrays what the code has written. The loan need not have been opened. */
  close(): void;
}

/** Elements in the memory of compiled code, not copied. `data` is empty once this is closed. */
export interface Window<Data extends TypedArray = TypedArray> {
  readonly data: Data;
  readonly close: () => void;
}

/** The memory of compiled code. */
export interface Heap {
  /** The size of a pointer, and of an `index`. */
  readonly wordSize: 4 | 8;
  newLoan(): Loan;
  /** Absent where an `index` has 64 bits. */
  newIndices?(): NarrowIndices;
  /** A copy from C's `malloc`, or 0 when memory has run out. */
  duplicate(source: TypedArray): Pointer;
  release(address: Pointer): void;
  /** Fills `target` with the bytes at an address. */
  read(address: Pointer, target: TypedArray): void;
  write(address: Pointer, source: TypedArray): void;
  view(address: Pointer, Elements: ArrayClass, length: number): Window;
  /** Zeros that can be lent without a copy. Closing the window frees them. */
  newArray<Data extends TypedArray>(Elements: ArrayClass<Data>, length: number): Window<Data>;
}

/** How a call can end, as in native/runtime/call.h. It can also end with the negative number that a callback gave. */
export const Outcome = { returned: 0, aborted: 1, noStack: 2, faulted: 3 } as const;

/** Runs an entry's bridge, and gives the outcome. */
export interface EntryPoint {
  call(slots: Slots): number;
  /** Absent for code that cannot run on another thread. */
  readonly callAsync?: (slots: Slots) => Promise<number>;
}

/** Runs the manifest's callback number `index`. An outcome other than `returned` ends the call that reached it. */
export type CallbackHandler = (index: number, slots: Pointer) => number;

/** An artefact's code, ready to run. */
export interface LoadedCode {
  readonly heap: Heap;
  entryPoint(symbol: string): EntryPoint;
  /** Called at most once, and only for code that has callbacks. */
  handleCallbacks(handler: CallbackHandler): void;
  /** The report of the call with these slots, which has just faulted. */
  takeFault(slots: Slots): FaultReport;
  dispose(): void;
}
