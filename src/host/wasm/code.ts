// A WebAssembly module as loaded code. native/runtime/wasm32 is the other side.
import { type FaultReport, NativeFault } from "../fault.ts";
import { type CallbackHandler, type LoadedCode, Outcome } from "../loaded-code.ts";
import type { Slots } from "../slots.ts";
import { instantiate, isTrap } from "./engine.ts";
import { type HeapExports, WasmHeap } from "./heap.ts";
import { consoleOutput, systemCalls, type Write } from "./wasi.ts";

/** What a module exports besides its entries. */
interface RuntimeExports extends HeapExports {
  readonly __stack_pointer: { value: number };
  fflush(stream: 0): number;
  memrefSetCurrentCall(slots: number): void;
  memrefTakeOutcome(): number;
  memrefClaimFault(fault: number, slots: number): void;
  memrefPrepareOutput(isTerminal: boolean): void;
}

/** The names that a linker must export. It exports the memory unasked. */
export const RUNTIME_EXPORTS: readonly (keyof RuntimeExports)[] = [
  "__stack_pointer",
  "malloc",
  "free",
  "fflush",
  "memrefSetCurrentCall",
  "memrefTakeOutcome",
  "memrefClaimFault",
  "memrefPrepareOutput",
];

/** How to run WebAssembly. */
export interface WasmOptions {
  /** Takes what the code prints, which otherwise goes to the console. */
  readonly write?: Write;
  /** Holds output back as a C program does, and not only until each call ends. */
  readonly asProgram?: { readonly isTerminal: boolean };
}

/** The code ran into something that WebAssembly forbids. */
export class Trap extends NativeFault {
  /** `reason` is a phrase such as "a stack overflow". */
  constructor(readonly reason: string) {
    super(`the code was stopped by ${reason}`);
  }
}

/** The size of a `Fault` in native/runtime/fault.h: four pointers, and then its message. */
const FAULT_SIZE = 16 + 4096;
const STACK_ALIGNMENT = 16;

/** The stack lies at the bottom of memory, so one that has overflowed has a negative pointer. */
function trapFor(error: unknown, stackPointer: number): unknown {
  // The engine's own stack is the one that deep recursion uses up. Firefox has a class of its own for that.
  const isTooDeep = error instanceof Error && /call stack|recursion/.test(error.message);
  if (isTooDeep || (isTrap(error) && stackPointer < 0)) return new Trap("a stack overflow");
  return isTrap(error) ? new Trap(`a trap (${error.message})`) : error;
}

/** Instantiates the module of an artefact for wasm32. */
export async function wasmCode(bytes: Uint8Array, { write, asProgram }: WasmOptions = {}): Promise<LoadedCode> {
  const output = write ? { write, end: (): void => {} } : consoleOutput();
  const systemCall = systemCalls(() => heap.bytes, output.write);
  let handler: CallbackHandler;
  const callBack = (index: number, slots: number): number => handler(index, BigInt(slots));
  const exports = await instantiate<RuntimeExports & Record<string, (slots: number) => void>>(bytes, (module, name) =>
    module === "memref-llvm" ? callBack : systemCall(name),
  );
  const heap: WasmHeap = new WasmHeap(exports);
  const stack = exports.__stack_pointer;
  if (asProgram) exports.memrefPrepareOutput(asProgram.isTerminal);

  let currentCall = 0;
  let fault: FaultReport;

  const claimFault = (call: number): FaultReport => {
    const address = (stack.value = call - FAULT_SIZE);
    exports.memrefClaimFault(address, call);
    const [kind, place, allocatedAt, freedAt] = Array.from(new Uint32Array(heap.bytes.buffer, address, 4), (text) =>
      heap.textAt(text),
    );
    return { kind, place, allocatedAt, freedAt, message: heap.textAt(address + 16) };
  };

  const call = (entry: (slots: number) => void, { bytes }: Slots): number => {
    const [top, outer] = [stack.value, currentCall];
    const address = (top - bytes.length) & -STACK_ALIGNMENT;
    let outcome: number | undefined;
    try {
      heap.bytes.set(bytes, address);
      exports.memrefSetCurrentCall((stack.value = currentCall = address));
      entry(address);
      bytes.set(heap.bytes.subarray(address, address + bytes.length));
      return (outcome = Outcome.returned);
    } catch (error) {
      outcome = exports.memrefTakeOutcome() || undefined;
      if (outcome === undefined) throw trapFor(error, stack.value);
      if (outcome === Outcome.faulted) fault = claimFault(address);
      return outcome;
    } finally {
      stack.value = top;
      exports.memrefSetCurrentCall((currentCall = outer));
      if (!asProgram || outcome !== Outcome.returned) exports.fflush(0);
    }
  };

  return {
    heap,
    entryPoint: (symbol) => ({ call: call.bind(undefined, exports[symbol]) }),
    handleCallbacks: (given) => void (handler = given),
    takeFault: () => fault,
    dispose(): void {
      exports.fflush(0);
      output.end();
    },
  };
}
