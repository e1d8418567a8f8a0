import { type Allocate, allocator } from "./allocated.ts";
import type { Entry, Manifest } from "./artefact.ts";
import { CallerMemory } from "./caller-memory.ts";
import { Convention } from "./convention.ts";
import { type Environment, Instance } from "./instance.ts";
import type { LoadedCode } from "./loaded-code.ts";
import { Slots } from "./slots.ts";

/** A function of compiled code. Calling it runs it on this thread. */
export interface LoadedFunction<Arguments extends unknown[] = unknown[], Result = unknown> {
  (...args: Arguments): Result;
  /** Runs the function on another thread, unless it is WebAssembly. Leave its arrays alone until the promise settles. */
  async(...args: Arguments): Promise<Result>;
}

/** Compiled code as JavaScript sees it. */
export interface LoadedModule {
  readonly functions: Readonly<Record<string, LoadedFunction>>;
  readonly allocate: Allocate;
  dispose(): void;
}

function callable(instance: Instance, entry: Entry): LoadedFunction {
  const convention = new Convention(entry);
  const entryPoint = instance.code.entryPoint(entry.symbol);
  const { heap } = instance.code;
  const results = (outcome: number, slots: Slots, memory: CallerMemory): unknown => {
    instance.check(outcome, entry, slots);
    const returned = convention.readResults(slots, memory);
    memory.finish();
    return returned;
  };

  // A call takes these slots and puts them back, so that a callback can call the same function again.
  let spare: Slots | undefined;
  const call = (...args: unknown[]): unknown => {
    const slots = spare ?? new Slots(convention.slotCount);
    const memory = new CallerMemory(heap);
    instance.enter(entry);
    spare = undefined;
    try {
      convention.writeArguments(args, slots, memory);
      memory.open();
      return results(entryPoint.call(slots), slots, memory);
    } finally {
      spare = slots;
      memory.close();
      instance.leave();
    }
  };

  const { callAsync } = entryPoint;
  const async = async (...args: unknown[]): Promise<unknown> => {
    if (!callAsync) return call(...args);
    const slots = new Slots(convention.slotCount);
    const memory = new CallerMemory(heap);
    instance.enter(entry);
    try {
      convention.writeArguments(args, slots, memory);
      memory.open();
      return results(await callAsync(slots), slots, memory);
    } finally {
      memory.close();
      instance.leave();
    }
  };
  return Object.assign(call, { async });
}

/** One function with an odd type should not keep the rest of its module from being used. */
function uncallable(message: string): LoadedFunction {
  const refuse = (): never => {
    throw new TypeError(message);
  };
  return Object.assign(refuse, { async: async () => refuse() });
}

/** Runs the code's constructors, and wraps its public functions. */
export function loadModule(manifest: Manifest, code: LoadedCode, environment: Environment): LoadedModule {
  const instance = new Instance(manifest, code, environment);
  const functions: Record<string, LoadedFunction> = Object.create(null);
  for (const { name, label, reason } of manifest.uncallable)
    functions[name] = uncallable(`${label} cannot be called: ${reason}`);
  for (const entry of manifest.entries) functions[entry.name] = callable(instance, entry);
  return { functions, allocate: allocator(code.heap), dispose: () => instance.dispose() };
}
