// JavaScript functions that stand in for the functions that a module only declares.
import { loadBindings } from "../llvm/bindings.ts";
import { libc, loadKoffi, type Pointer, writeMemory } from "../llvm/ffi.ts";
import { lazy } from "../llvm/installation.ts";
import { runtime } from "../llvm/runtime.ts";
import type { TypedArray } from "./array-kinds.ts";
import type { Memory, NativeMemRef } from "./codec.ts";
import type { Convention } from "./convention.ts";
import { rethrowFrom } from "./invoke.ts";
import { SLOT_SIZE, Slots } from "./slots.ts";

/** Any function. It gets and returns values in the same forms as a compiled function. */
export type Callback = (...args: never[]) => unknown;

const malloc = libc("malloc", "pointer?", "size_t");
const setHandler = runtime("memrefSetCallbackHandler", "void", "pointer");

/** The memory of a callback. Arguments are borrowed until it returns, and results are copied to the heap. */
class CalleeMemory implements Memory {
  readonly givesOwnership = true;
  readonly #borrowed: ArrayBuffer[] = [];

  send(data: TypedArray): Pointer {
    const copy = malloc(data.byteLength);
    if (copy === null) throw new RangeError(`there is no memory for a result of ${data.byteLength} bytes`);
    return writeMemory(copy, data, data.byteLength);
  }

  receive({ kind, start, length, view }: NativeMemRef): void {
    if (length === 0) return;
    const buffer = loadKoffi().view(start, length * kind.Array.BYTES_PER_ELEMENT);
    this.#borrowed.push(buffer);
    view.data = new kind.Array(buffer, 0, length);
  }

  releaseDescriptor(): void {}

  /** Empties the arguments, so that one that the callback has kept cannot reach freed memory. */
  finish(): void {
    for (const buffer of this.#borrowed) loadBindings().addon.detach(buffer);
  }
}

const registered = new Map<number, { convention: Convention; callback: Callback }>();
let nextId = 0;

function dispatch(id: number, address: Pointer, call: Pointer): boolean {
  const memory = new CalleeMemory();
  try {
    const target = registered.get(id);
    if (!target) throw new Error("a callback was called after its module had been disposed");
    const { convention, callback } = target;
    const slots = Slots.copyOf(address, convention.slotCount);
    convention.writeResults(Reflect.apply(callback, undefined, convention.inputs.read(slots, memory)), slots, memory);
    writeMemory(address, slots.i64, convention.outputs.slotCount * SLOT_SIZE);
    return true;
  } catch (error) {
    rethrowFrom(call, error);
    return false;
  } finally {
    memory.finish();
  }
}

const installHandler = lazy(() => {
  const koffi = loadKoffi();
  const handler = koffi.register(dispatch, koffi.pointer(koffi.proto("bool", ["int", "void *", "void *"])));
  setHandler(handler);
  return handler;
});

/** Gives a callback the number by which native code calls it, until `forgetCallback`. */
export function registerCallback(convention: Convention, callback: Callback): number {
  installHandler();
  registered.set(nextId, { convention, callback });
  return nextId++;
}

/** Lets go of a callback. */
export function forgetCallback(id: number): void {
  registered.delete(id);
}
