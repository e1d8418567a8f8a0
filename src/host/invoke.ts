// Every entry into compiled code, on any thread, is made here. native/runtime/call.h is the other side.
import { symbolName } from "../ir/index.ts";
import type { Pointer } from "../llvm/ffi.ts";
import { NativeError } from "../llvm/installation.ts";
import { runtime } from "../llvm/runtime.ts";
import { NativeFault, takeFault } from "./fault.ts";
import type { Slots } from "./slots.ts";

/** A function's `void entry(uint64_t *slots)`. */
export interface EntryPoint {
  readonly name: string;
  readonly address: Pointer;
  /** Whether the code may write to standard output, which costs a call a system call or two. */
  readonly prints: boolean;
}

/** What a crash writes to standard error, before and after its cause, which is a phrase such as "a stack overflow". */
export type CrashMessage = readonly [before: string, after: string];

const call = runtime("memrefCall", "int", "pointer", "pointer", "bool");
const runProgram = runtime("memrefRunProgram", "int", "pointer", "pointer", "string", "string");

const Outcome = { returned: 0, callbackThrew: 1, aborted: 2, noStack: 3, faulted: 4 } as const;

/** What a callback threw, by the address of the slots of the call that it ends. */
const thrown = new Map<Pointer, unknown>();

/** Says what a call is to throw, once a callback has abandoned it. */
export function rethrowFrom(slots: Pointer, error: unknown): void {
  thrown.set(slots, error);
}

function throwUnlessReturned(outcome: number, entry: EntryPoint, slots: Slots): void {
  switch (outcome) {
    case Outcome.returned:
      return;
    case Outcome.callbackThrew: {
      const error = thrown.get(slots.address);
      thrown.delete(slots.address);
      throw error;
    }
    case Outcome.noStack:
      throw new NativeError("there is not enough address space for the program's stack; see 'ulimit -v' and '-s'");
    case Outcome.aborted:
      throw new NativeFault(`${symbolName(entry.name)} aborted`);
    case Outcome.faulted:
      throw takeFault(slots.address);
    default:
      throw new Error(`the runtime reported the unknown outcome ${outcome}`);
  }
}

/** Runs an entry point on this thread. */
export function invoke(entry: EntryPoint, slots: Slots): void {
  throwUnlessReturned(call(entry.address, slots.address, entry.prints), entry, slots);
}

/** Runs an entry point on one of Node's worker threads. */
export async function invokeOffThread(entry: EntryPoint, slots: Slots): Promise<void> {
  throwUnlessReturned(await call.offThread(entry.address, slots.address, entry.prints), entry, slots);
}

/** Runs an entry point on a large stack. If it crashes, its output is flushed and the process ends with the message. */
export function invokeAsProgram(entry: EntryPoint, slots: Slots, crash: CrashMessage): void {
  throwUnlessReturned(runProgram(entry.address, slots.address, ...crash), entry, slots);
}
