import type llvm from "llvm-bindings";
import { CompileError, errorAt, symbolName, UNKNOWN_LOCATION } from "../ir/index.ts";
import { loadBindings } from "../llvm/bindings.ts";
import { lazy } from "../llvm/installation.ts";
import { JitModule, MissingSymbolsError } from "../llvm/jit.ts";
import { symbolSearch } from "../llvm/symbol-search.ts";
import type { TargetOptions } from "../llvm/target-machine.ts";
import { emitUnit, type Unit } from "../llvm/unit.ts";
import { type Callback, forgetCallback, registerCallback } from "./callbacks.ts";
import { Convention } from "./convention.ts";
import { type EntryPoint, invoke } from "./invoke.ts";
import { Slots } from "./slots.ts";

/** Where the functions that a module only declares come from, ahead of the runtime and the C library. */
export interface ImportOptions {
  /** JavaScript functions, by the names that the module declares. */
  readonly imports?: Readonly<Record<string, Callback>>;
  /** Paths of shared libraries, or names for the system's loader to find. */
  readonly sharedLibraries?: readonly string[];
}

/** The C library's and the runtime's ways to write to standard output. */
const PRINTER = /print|put|write/;

/** In the JIT, `abort` ends the call and not the process. */
const replacedSymbols = lazy(() => new Map([["abort", symbolSearch([])("memrefAbort") ?? 0n]]));

function undefinedSymbols({ functions }: Unit, names: readonly string[]): CompileError {
  const places = new Map(functions.map(({ signature, loc }) => [signature.name, loc]));
  const errors = names.map((name) =>
    errorAt(
      places.get(name) ?? places.get(name.replace(/^_mlir_ciface_/, "")) ?? UNKNOWN_LOCATION,
      `${symbolName(name)} is used, but neither this module nor any library defines it`,
    ),
  );
  return new CompileError(...errors);
}

/** A unit's machine code in this process, with an entry point for each function that is to be called. */
export class LoadedCode {
  /** In the order of the names that the constructor was given. */
  readonly entryPoints: readonly EntryPoint[];
  readonly #callbacks: number[] = [];
  #destructors: EntryPoint[] = [];
  #jit: JitModule | undefined;
  #runningCalls = 0;
  #isDisposed = false;

  /** Changes the unit, but does not need it afterwards. */
  constructor(unit: Unit, names: readonly string[], options: TargetOptions & ImportOptions) {
    const { addon } = loadBindings();
    const { module } = unit;
    const { sharedLibraries = [] } = options;
    const addEntryPoint = (func: llvm.Function | null): { name: string; symbol: string } => {
      if (!func) throw new Error("a function was lost in the lowering");
      return { name: addon.nameOf(func), symbol: addon.nameOf(addon.addEntryPoint(func, "memref-llvm.entry")) };
    };
    try {
      this.#defineCallbacks(unit, options.imports ?? {});
      const groups = [
        names.map((name) => module.getFunction(name)),
        addon.listedFunctions(module, "llvm.global_ctors"),
        addon.listedFunctions(module, "llvm.global_dtors").toReversed(),
      ].map((group) => group.map(addEntryPoint));

      const jit = new JitModule(emitUnit(unit, "object", options), { sharedLibraries, symbols: replacedSymbols() });
      this.#jit = jit;
      const prints = sharedLibraries.length > 0 || [...jit.imports].some((name) => PRINTER.test(name));
      const [entryPoints, constructors, destructors] = groups.map((group) =>
        group.map(({ name, symbol }) => ({ name, address: jit.lookup(symbol), prints })),
      );
      this.entryPoints = entryPoints;
      for (const entry of constructors) invoke(entry, new Slots(0));
      this.#destructors = destructors;
    } catch (error) {
      this.dispose();
      throw error instanceof MissingSymbolsError ? undefinedSymbols(unit, error.symbols) : error;
    }
  }

  #defineCallbacks({ module, functions }: Unit, imports: Readonly<Record<string, Callback>>): void {
    for (const { signature, role, loc } of functions) {
      const { name } = signature;
      const func = role === "imported" && Object.hasOwn(imports, name) && module.getFunction(name);
      if (!func) continue;
      if (typeof imports[name] !== "function") throw new TypeError(`the import '${name}' must be a function`);
      const convention = Convention.of(signature);
      if (typeof convention === "string")
        throw new CompileError(errorAt(loc, `${symbolName(name)} cannot be a callback: ${convention}`));
      const id = registerCallback(convention, imports[name]);
      this.#callbacks.push(id);
      loadBindings().addon.defineCallback(func, id);
    }
  }

  /** Keeps the code in memory until `leave`, even if it is disposed meanwhile. */
  enter({ name }: EntryPoint): void {
    if (this.#isDisposed) throw new Error(`${symbolName(name)} cannot be called: its module has been disposed`);
    this.#runningCalls++;
  }

  leave(): void {
    if (--this.#runningCalls === 0 && this.#isDisposed) this.#free();
  }

  /** Refuses new calls, and frees the code once the running ones have ended. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    if (this.#runningCalls === 0) this.#free();
  }

  /** All that a process needs before it exits. Freeing the code would pull it from under any `atexit` handler. */
  runDestructors(): void {
    for (const entry of this.#destructors.splice(0)) invoke(entry, new Slots(0));
  }

  #free(): void {
    try {
      this.runDestructors();
    } finally {
      this.#callbacks.forEach(forgetCallback);
      this.#jit?.dispose();
    }
  }
}
