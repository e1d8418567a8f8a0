// All that the rest of this folder knows of how code is linked and entered. native-code.ts is one way to do it.
import type { TypedArray } from "./array-kinds.ts";
import type { FaultReport } from "./fault.ts";
import type { Slots } from "./slots.ts";

/** An address in the memory of compiled code. */
export type Pointer = bigint;

/** The memory of compiled code. */
export interface Heap {
  /** Where the code finds this array's elements. */
  addressOf(data: TypedArray): Pointer;
  /** As C's `malloc`, so it gives 0 when memory has run out. */
  allocate(byteLength: number): Pointer;
  release(address: Pointer): void;
  /** Fills `target` with the bytes at an address. */
  read(address: Pointer, target: TypedArray): void;
  write(address: Pointer, source: TypedArray): void;
  /** The bytes at an address, not copied, until they are given to `detach`. */
  view(address: Pointer, byteLength: number): ArrayBuffer;
  detach(view: ArrayBuffer): void;
}

/** How a call can end, as in native/runtime/call.h. It can also end with the negative number that a callback gave. */
export const Outcome = { returned: 0, aborted: 1, noStack: 2, faulted: 3 } as const;

/** Runs an entry's bridge, and gives the outcome. */
export interface EntryPoint {
  call(slots: Slots): number;
  callAsync(slots: Slots): Promise<number>;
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
