// Joins a module to JavaScript: a bridge for each way in or out, and a manifest that describes them.
import type llvm from "llvm-bindings";
import { locationOf } from "../dialects/checked/index.ts";
import { type Entry, type Import, MANIFEST_VERSION, type Manifest, type Prototype } from "../host/artefact.ts";
import { CompileError, errorAt, symbolName } from "../ir/index.ts";
import { type FunctionOutline, named } from "./artefact-types.ts";
import { loadBindings } from "./bindings.ts";
import { isBuiltIn } from "./symbol-search.ts";

/** Which of a module's functions meet JavaScript. */
export interface BridgeOptions {
  /** The one function to be called. By default, every public one is. */
  readonly entryName?: string;
  /** The declarations that JavaScript defines. Other names here are ignored. */
  readonly callbacks?: readonly string[];
  /** Set for code whose imports are not known yet. JavaScript may define any declaration, and must if no library does. */
  readonly importsAnything?: boolean;
}

function addEntry(func: llvm.Function | null, prototype: Prototype): Entry {
  if (!func) throw new Error(`${prototype.label} was lost in the lowering`);
  const { addon } = loadBindings();
  return { ...prototype, symbol: addon.nameOf(addon.addEntryPoint(func, "memref-llvm.entry")) };
}

function addPlainEntry(func: llvm.Function): Entry {
  return addEntry(func, { ...named(loadBindings().addon.nameOf(func)), arguments: [], results: [] });
}

function defineCallbacks(
  module: llvm.Module,
  functions: readonly FunctionOutline[],
  { callbacks: names = [], importsAnything }: BridgeOptions,
): Import[] {
  const { addon } = loadBindings();
  const callbacks: Import[] = [];
  for (const { name, role, place, prototype } of functions) {
    const func = role === "imported" && module.getFunction(name);
    if (!func || !(importsAnything ? !func.user_empty() : names.includes(name))) continue;
    if (importsAnything && [name, `_mlir_ciface_${name}`].some(isBuiltIn)) {
      const enable = typeof prototype !== "string" && addon.addOptionalCallback(func, callbacks.length);
      if (enable) callbacks.push({ ...prototype, enable: addPlainEntry(enable) });
    } else if (typeof prototype === "string") {
      throw new CompileError(errorAt(locationOf(place), `${symbolName(name)} cannot be a callback: ${prototype}`));
    } else {
      addon.defineCallback(func, callbacks.length);
      callbacks.push(prototype);
    }
  }
  return callbacks;
}

function addListedEntries(module: llvm.Module, list: "llvm.global_ctors" | "llvm.global_dtors"): Entry[] {
  const functions = loadBindings().addon.listedFunctions(module, list);
  // The system's loader would run them too.
  module.getGlobalVariable(list, true)?.eraseFromParent();
  return functions.map(addPlainEntry);
}

/** Adds the bridges to a module. They become the only way into it, so LLVM may drop what none of them reaches. */
export function addBridges(
  module: llvm.Module,
  functions: readonly FunctionOutline[],
  options: BridgeOptions,
): Manifest {
  const { entryName } = options;
  const { llvm, addon } = loadBindings();
  const entries: Entry[] = [];
  const uncallable: Manifest["uncallable"][number][] = [];
  for (const { name, role, prototype } of functions) {
    const func = module.getFunction(name);
    if (func && role !== "imported") addon.setLinkage(func, llvm.GlobalValue.LinkageTypes.InternalLinkage);
    if (entryName === undefined ? role !== "exported" : name !== entryName) continue;
    if (typeof prototype === "string") uncallable.push({ ...named(name), reason: prototype });
    else entries.push(addEntry(func, prototype));
  }
  return {
    version: MANIFEST_VERSION,
    entries,
    uncallable,
    callbacks: defineCallbacks(module, functions, options),
    constructors: addListedEntries(module, "llvm.global_ctors"),
    destructors: addListedEntries(module, "llvm.global_dtors").reverse(),
  };
}
