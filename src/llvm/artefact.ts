// Joins a unit to JavaScript: a bridge for each way in or out, and a manifest that describes them.
import type llvm from "llvm-bindings";
import { type Entry, MANIFEST_VERSION, type Manifest, type Prototype } from "../host/artefact.ts";
import { CompileError, errorAt, symbolName } from "../ir/index.ts";
import { named, prototypeOf } from "./artefact-types.ts";
import { loadBindings } from "./bindings.ts";
import type { Unit } from "./unit.ts";

/** Which of a unit's functions meet JavaScript. */
export interface BridgeOptions {
  /** The one function to be called. By default, every public one is. */
  readonly entryName?: string;
  /** The declarations that JavaScript defines. Other names here are ignored. */
  readonly callbacks?: readonly string[];
}

function defineCallbacks({ module, functions }: Unit, names: readonly string[]): Prototype[] {
  const callbacks: Prototype[] = [];
  for (const { signature, role, loc } of functions) {
    const func = role === "imported" && names.includes(signature.name) && module.getFunction(signature.name);
    if (!func) continue;
    const prototype = prototypeOf(signature);
    if (typeof prototype === "string")
      throw new CompileError(errorAt(loc, `${symbolName(signature.name)} cannot be a callback: ${prototype}`));
    loadBindings().addon.defineCallback(func, callbacks.length);
    callbacks.push(prototype);
  }
  return callbacks;
}

function addEntry(func: llvm.Function | null, prototype: Prototype): Entry {
  if (!func) throw new Error(`${prototype.label} was lost in the lowering`);
  const { addon } = loadBindings();
  return { ...prototype, symbol: addon.nameOf(addon.addEntryPoint(func, "memref-llvm.entry")) };
}

function addListedEntries({ module }: Unit, list: "llvm.global_ctors" | "llvm.global_dtors"): Entry[] {
  const { addon } = loadBindings();
  return addon
    .listedFunctions(module, list)
    .map((func) => addEntry(func, { ...named(addon.nameOf(func)), arguments: [], results: [] }));
}

/** Adds the bridges to a unit. They become the only way into it, so LLVM may drop what none of them reaches. */
export function addBridges(unit: Unit, { entryName, callbacks = [] }: BridgeOptions): Manifest {
  const { llvm, addon } = loadBindings();
  const entries: Entry[] = [];
  const uncallable: Manifest["uncallable"][number][] = [];
  for (const { signature, role } of unit.functions) {
    const { name } = signature;
    const func = unit.module.getFunction(name);
    if (func && role === "exported") addon.setLinkage(func, llvm.GlobalValue.LinkageTypes.InternalLinkage);
    if (entryName === undefined ? role !== "exported" : name !== entryName) continue;
    const prototype = prototypeOf(signature);
    if (typeof prototype === "string") uncallable.push({ ...named(name), reason: prototype });
    else entries.push(addEntry(func, prototype));
  }
  return {
    version: MANIFEST_VERSION,
    entries,
    uncallable,
    callbacks: defineCallbacks(unit, callbacks),
    constructors: addListedEntries(unit, "llvm.global_ctors"),
    destructors: addListedEntries(unit, "llvm.global_dtors").reverse(),
  };
}
