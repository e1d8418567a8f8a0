// Machine code in this process, called through the runtime's addon.
import type { TypedArray } from "./array-kinds.ts";
import { CALLBACKS_SYMBOL } from "./artefact.ts";
import type { FaultReport } from "./fault.ts";
import type { CallbackHandler, Heap, LoadedCode, Pointer } from "./loaded-code.ts";

/** The functions of native/runtime/node.c. */
export interface RuntimeAddon extends Omit<Heap, "read" | "write"> {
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

function processHeap({ addressOf, allocate, release, copy, view, detach }: RuntimeAddon): Heap {
  return {
    addressOf(data): Pointer {
      if (data.length === 0) return addressOf(data);
      let address = addresses.get(data);
      if (address === undefined) addresses.set(data, (address = addressOf(data)));
      return address;
    },
    read: (address, target) => copy(addressOf(target), address, target.byteLength),
    write: (address, source) => copy(address, addressOf(source), source.byteLength),
    allocate,
    release,
    view,
    detach,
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
