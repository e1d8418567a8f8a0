import type llvm from "llvm-bindings";
import { loadBindings } from "./bindings.ts";
import { type CodeFormat, generateCode } from "./codegen.ts";
import type { FunctionInfo } from "./signature.ts";
import { type TargetOptions, targetMachine } from "./target-machine.ts";

/** An LLVM module on its way to machine code, with what the lowering has erased from its functions. */
export interface Unit {
  readonly module: llvm.Module;
  readonly context: llvm.LLVMContext;
  readonly functions: readonly FunctionInfo[];
  dispose(): void;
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

/** Optimises and emits a unit. Its private functions become local, so LLVM may change or drop them. */
export function emitUnit({ module, functions }: Unit, format: CodeFormat, { optLevel, cpu }: TargetOptions): Buffer {
  const { llvm, addon } = loadBindings();
  for (const { signature, role } of functions) {
    const func = role === "internal" && module.getFunction(signature.name);
    if (func) addon.setLinkage(func, llvm.GlobalValue.LinkageTypes.InternalLinkage);
  }
  const machine = targetMachine({ optLevel, cpu, largeData: addon.globalsSize(module) >= LARGE_DATA });
  return generateCode(addon.writeBitcode(module), machine, format);
}
