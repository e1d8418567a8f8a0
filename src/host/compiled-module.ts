import { symbolName } from "../ir/index.ts";
import type { NativeSignature } from "../llvm/signature.ts";
import type { TargetOptions } from "../llvm/target-machine.ts";
import type { Unit } from "../llvm/unit.ts";
import { CallerMemory } from "./caller-memory.ts";
import { Convention } from "./convention.ts";
import { type EntryPoint, invoke, invokeOffThread } from "./invoke.ts";
import { type ImportOptions, LoadedCode } from "./loaded-code.ts";
import { Slots } from "./slots.ts";

/** The functions of a module whose types have not been told to TypeScript. */
export type UntypedFunctions = Record<string, (...args: unknown[]) => unknown>;

/** A compiled function. Calling it runs it on this thread. */
export interface CompiledFunction<Arguments extends unknown[] = unknown[], Result = unknown> {
  (...args: Arguments): Result;
  /** Runs the function on a worker thread. Leave its arrays alone until the promise settles. */
  async(...args: Arguments): Promise<Result>;
  readonly signature: NativeSignature;
}

/** Native code in this process. `Functions` says how TypeScript should see its functions. */
export interface CompiledModule<Functions = UntypedFunctions> {
  /** The module's public functions, by name. */
  readonly functions: {
    readonly [Name in keyof Functions]: Functions[Name] extends (...args: infer Arguments) => infer Result
      ? CompiledFunction<Arguments, Result>
      : never;
  };
  /** Frees the code and its globals, once the calls that are running have ended. Any later call throws. */
  dispose(): void;
}

function callable(code: LoadedCode, entry: EntryPoint, convention: Convention): CompiledFunction {
  const results = (slots: Slots, memory: CallerMemory): unknown => {
    const returned = convention.readResults(slots, memory);
    memory.finish();
    return returned;
  };

  // A call takes these slots and puts them back, so that a callback can call the same function again.
  let spare: Slots | undefined;
  const call = (...args: unknown[]): unknown => {
    const slots = spare ?? new Slots(convention.slotCount);
    const memory = new CallerMemory();
    code.enter(entry);
    spare = undefined;
    try {
      convention.writeArguments(args, slots, memory);
      invoke(entry, slots);
      return results(slots, memory);
    } finally {
      spare = slots;
      code.leave();
    }
  };

  const async = async (...args: unknown[]): Promise<unknown> => {
    const slots = new Slots(convention.slotCount);
    const memory = new CallerMemory();
    code.enter(entry);
    try {
      convention.writeArguments(args, slots, memory);
      await invokeOffThread(entry, slots);
      return results(slots, memory);
    } finally {
      code.leave();
    }
  };
  return Object.assign(call, { async, signature: convention.signature });
}

/** One function with an odd type should not keep the rest of its module from being used. */
function uncallable(signature: NativeSignature, reason: string): CompiledFunction {
  const refuse = (): never => {
    throw new TypeError(`${symbolName(signature.name)} cannot be called: ${reason}`);
  };
  return Object.assign(refuse, { async: async () => refuse(), signature });
}

/** Compiles a unit into this process, and wraps its public functions. */
export function loadModule<Functions>(unit: Unit, options: TargetOptions & ImportOptions): CompiledModule<Functions> {
  const functions: Record<string, CompiledFunction> = Object.create(null);
  const conventions: Convention[] = [];
  for (const { signature, role } of unit.functions) {
    if (role !== "exported") continue;
    const convention = Convention.of(signature);
    if (typeof convention === "string") functions[signature.name] = uncallable(signature, convention);
    else conventions.push(convention);
  }
  const names = conventions.map(({ signature }) => signature.name);
  const code = new LoadedCode(unit, names, options);
  for (const [i, name] of names.entries()) functions[name] = callable(code, code.entryPoints[i], conventions[i]);
  // A typed view: the caller vouches for `Functions`, and each call checks its arguments.
  return { functions: functions as CompiledModule<Functions>["functions"], dispose: () => code.dispose() };
}
