import type llvm from "llvm-bindings";
import { loadBindings } from "./bindings.ts";
import { type CodeFormat, generateCode } from "./codegen.ts";
import { type CpuOptions, targetFor } from "./native-cpu.ts";
import { separateOwnNames } from "./own-names.ts";
import type { FunctionInfo } from "./signature.ts";
import { type OptLevel, targetMachine } from "./target-machine.ts";

/** An LLVM module on its way to machine code, with what the lowering has erased from its functions. */
export interface Unit {
  readonly module: llvm.Module;
  readonly context: llvm.LLVMContext;
  readonly functions: readonly FunctionInfo[];
  dispose(): void;
}

/** What code to make of a unit. */
export interface CodeOptions extends CpuOptions {
  readonly optLevel?: OptLevel;
}

/** Code and data must lie within 2 GiB of each other, unless the target machine is told otherwise. */
const LARGE_DATA = 2 ** 30;

/** Runs `use` on the unit, and then frees the unit. */
export function consume<T>(unit: Unit, use: (unit: Unit) => T): T {
  try {
    return use(unit);
  } finally {
    unit.dispose();
  }
}

/**
 * Makes local the unit's private functions, so that LLVM may change or drop them, and whatever has a name of the C
 * library's. Gives the names of the latter that were public.
 */
export function hideSymbols({ module, functions }: Unit): string[] {
  const { llvm, addon } = loadBindings();
  for (const { signature, role } of functions) {
    const func = role === "internal" && module.getFunction(signature.name);
    if (func) addon.setLinkage(func, llvm.GlobalValue.LinkageTypes.InternalLinkage);
  }
  return separateOwnNames(module);
}

/** Optimises and emits a unit. */
export function emitUnit(unit: Unit, format: CodeFormat, options: CodeOptions): Buffer {
  const { addon } = loadBindings();
  hideSymbols(unit);
  const largeData = addon.globalsSize(unit.module) >= LARGE_DATA;
  const machine = targetMachine({ target: targetFor(options), optLevel: options.optLevel, largeData });
  return generateCode(addon.writeBitcode(unit.module), machine, format);
}
