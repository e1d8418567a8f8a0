// Machine code in this process, called through the runtime's addon.
import type { TypedArray } from "./array-kinds.ts";
import { CALLBACKS_SYMBOL } from "./artefact.ts";
import type { FaultReport } from "./fault.ts";
import type { CallbackHandler, Heap, LoadedCode, Loan, Pointer } from "./loaded-code.ts";
import type { Words } from "./slots.ts";

/** The functions of native/runtime/node.c. */
export interface RuntimeAddon {
  allocate(byteLength: number): Pointer;
  release(address: Pointer): void;
  addressOf(data: TypedArray): Pointer;
  /** The bytes at an address, not copied, until they are given to `detach`. */
  view(address: Pointer, byteLength: number): ArrayBuffer;
  detach(view: ArrayBuffer): void;
  copy(target: Pointer, source: Pointer, byteLength: number): void;
  call(entry: Pointer, slots: TypedArray, prints: boolean): number;
  callAsync(entry: Pointer, slots: TypedArray, prints: boolean): Promise<number>;
  takeFault(slots: TypedArray): FaultReport;
  bindCallbacks(global: Pointer, handler: CallbackHandler): void;
  unbindCallbacks(global: Pointer): void;
  /** Runs `action` while no other thread of the process is running one. */
  exclusively<T>(action: () => T): T;
}

/** Code that a linker has put in this process. */
export interface LinkedCode {
  /** Whether it may write to standard output, which costs each call a system call or two. */
  readonly prints: boolean;
  lookup(symbol: string): Pointer;
  dispose(): void;
}

/** Asking for an address takes a third of a call. Once asked, an array's elements stay put until it is detached and empty. */
const addresses = new WeakMap<TypedArray, Pointer>();

/** Machine code works on the arrays where they are. */
class LoanInPlace implements Loan {
  /** Also keeps the arrays alive while native code has their addresses. */
  readonly #arrays: TypedArray[] = [];

  constructor(private readonly addon: RuntimeAddon) {}

  add(data: TypedArray, words: Words, at: number, byteOffset: number): void {
    this.#arrays.push(data);
    const base = this.#addressOf(data);
    words.setPointer(at, byteOffset === 0 ? base : base + BigInt(byteOffset));
  }

  places(): [TypedArray, Pointer][] {
    return this.#arrays.map((data) => [data, this.#addressOf(data)]);
  }

  open(): void {}

  close(): void {}

  #addressOf(data: TypedArray): Pointer {
    if (data.length === 0) return this.addon.addressOf(data);
    let address = addresses.get(data);
    if (address === undefined) addresses.set(data, (address = this.addon.addressOf(data)));
    return address;
  }
}

function processHeap(addon: RuntimeAddon): Heap {
  const { addressOf, allocate, release, copy, view, detach } = addon;
  return {
    wordSize: 8,
    newLoan: () => new LoanInPlace(addon),
    read: (address, target) => copy(addressOf(target), address, target.byteLength),
    write: (address, source) => copy(address, addressOf(source), source.byteLength),
    duplicate(source) {
      const address = allocate(source.byteLength);
      if (address !== 0n) copy(address, addressOf(source), source.byteLength);
      return address;
    },
    release,
    view(address, Elements, length) {
      const buffer = view(address, length * Elements.BYTES_PER_ELEMENT);
      return { data: new Elements(buffer, 0, length), close: () => detach(buffer) };
    },
    newArray(Elements, length) {
      // The garbage collector frees it, so a call that is running on another thread keeps it.
      const window = { data: new Elements(length), close: () => void (window.data = new Elements(0)) };
      return window;
    },
  };
}

/** Makes linked code callable. It must have been linked with the runtime that `addon` is. */
export function nativeCode(addon: RuntimeAddon, linked: LinkedCode): LoadedCode {
  const { prints } = linked;
  let binding: Pointer | undefined;
  return {
    heap: processHeap(addon),
    entryPoint(symbol) {
      const entry = linked.lookup(symbol);
      return {
        call: (slots) => addon.call(entry, slots.i64, prints),
        callAsync: (slots) => addon.callAsync(entry, slots.i64, prints),
      };
    },
    handleCallbacks: (handler) => addon.bindCallbacks((binding = linked.lookup(CALLBACKS_SYMBOL)), handler),
    takeFault: (slots) => addon.takeFault(slots.i64),
    dispose(): void {
      if (binding !== undefined) addon.unbindCallbacks(binding);
      linked.dispose();
    },
  };
}
