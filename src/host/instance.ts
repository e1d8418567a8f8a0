import { type Entry, MANIFEST_VERSION, type Manifest, type Named } from "./artefact.ts";
import { type Callback, runCallback } from "./callbacks.ts";
import { Convention } from "./convention.ts";
import { type FaultReport, NativeError, NativeFault } from "./fault.ts";
import { type CallbackHandler, type LoadedCode, Outcome } from "./loaded-code.ts";
import { Slots } from "./slots.ts";

/** What loaded code needs from whoever loads it. */
export interface Environment {
  /** A function for each of the manifest's callbacks. Those that must be enabled may be left out. */
  readonly imports?: Readonly<Record<string, Callback>>;
  /** The exception for a failed check. */
  faultError(report: FaultReport): Error;
}

/** What callbacks threw, on its way through compiled code as a negative outcome. */
const thrown = new Map<number, unknown>();

function ticketFor(error: unknown): number {
  let ticket = -1;
  while (thrown.has(ticket)) ticket--;
  thrown.set(ticket, error);
  return ticket;
}

function importOf({ name }: Named, { imports = {} }: Environment): Callback | undefined {
  return Object.hasOwn(imports, name) ? imports[name] : undefined;
}

function callbackHandler({ callbacks }: Manifest, { heap }: LoadedCode, environment: Environment): CallbackHandler {
  const targets = callbacks.map((prototype) => {
    const callback = importOf(prototype, environment);
    if (callback === undefined && prototype.enable) return undefined;
    if (typeof callback !== "function") throw new TypeError(`the import '${prototype.name}' must be a function`);
    return { callback, convention: new Convention(prototype) };
  });
  return (index, slots) => {
    try {
      const target = targets[index];
      if (target) runCallback(target.callback, target.convention, heap, slots);
      return Outcome.returned;
    } catch (error) {
      return ticketFor(error);
    }
  };
}

/** The life of loaded code: from its constructors, through its calls, to its destructors. It owns the code. */
export class Instance {
  #destructors: readonly Entry[] = [];
  #runningCalls = 0;
  #isDisposed = false;

  constructor(
    manifest: Manifest,
    readonly code: LoadedCode,
    private readonly environment: Environment,
  ) {
    try {
      if (manifest.version !== MANIFEST_VERSION)
        throw new NativeError(`the code has a manifest of version ${manifest.version}, not ${MANIFEST_VERSION}`);
      if (manifest.callbacks.length > 0) code.handleCallbacks(callbackHandler(manifest, code, environment));
      this.#runEach(manifest.callbacks.flatMap((each) => (importOf(each, environment) && each.enable) ?? []));
      this.#runEach(manifest.constructors);
      this.#destructors = manifest.destructors;
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Keeps the code in memory until `leave`, even if it is disposed meanwhile. */
  enter({ label }: Named): void {
    if (this.#isDisposed) throw new Error(`${label} cannot be called: its module has been disposed`);
    this.#runningCalls++;
  }

  leave(): void {
    if (--this.#runningCalls === 0 && this.#isDisposed) this.#free();
  }

  /** Throws what a call ended with, unless it returned. */
  check(outcome: number, { label }: Named, slots: Slots): void {
    if (outcome === Outcome.returned) return;
    if (outcome === Outcome.aborted) throw new NativeFault(`${label} aborted`);
    if (outcome === Outcome.faulted) throw this.environment.faultError(this.code.takeFault(slots));
    if (outcome === Outcome.noStack)
      throw new NativeError("there is not enough address space for the program's stack; see 'ulimit -v' and '-s'");
    const error = thrown.get(outcome);
    thrown.delete(outcome);
    throw error;
  }

  /** Refuses new calls, and frees the code once the running ones have ended. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    if (this.#runningCalls === 0) this.#free();
  }

  #runEach(entries: readonly Entry[]): void {
    const slots = new Slots(0);
    for (const entry of entries) this.check(this.code.entryPoint(entry.symbol).call(slots), entry, slots);
  }

  #free(): void {
    try {
      this.#runEach(this.#destructors);
    } finally {
      this.code.dispose();
    }
  }
}
