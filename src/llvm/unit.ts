import type llvm from "llvm-bindings";
import type { MachineCode } from "../host/artefact.ts";
import { loadBindings } from "./bindings.ts";
import { generateCode, generateInParts } from "./codegen.ts";
import { constantContents } from "./elf/constants.ts";
import { readObject, writeObject } from "./elf/format.ts";
import { joinObjects } from "./elf/join.ts";
import type { CodeFormat } from "./loaded-module.ts";
import { type CpuOptions, targetFor } from "./native-cpu.ts";
import { separateOwnNames } from "./own-names.ts";
import type { FunctionInfo } from "./signature.ts";
import { type OptLevel, type TargetMachine, targetMachine } from "./target-machine.ts";
import type { SeparateConstant } from "./translate/large-constants.ts";

/** An LLVM module on its way to machine code, with what the lowering has erased from its functions. */
export interface Unit {
  readonly module: llvm.Module;
  readonly context: llvm.LLVMContext;
  readonly functions: readonly FunctionInfo[];
  /** The constants that the module only declares. */
  readonly constants?: readonly SeparateConstant[];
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

/** The unit's bitcode, made ready for the machine that the options name. */
function prepare(unit: Unit, options: CodeOptions): [Uint8Array, TargetMachine] {
  const { addon } = loadBindings();
  const { module, constants = [] } = unit;
  hideSymbols(unit);
  const dataSize = constants.reduce((size, { bytes }) => size + bytes.length, addon.globalsSize(module));
  const { optLevel } = options;
  const machine = targetMachine({ target: targetFor(options), optLevel, largeData: dataSize >= LARGE_DATA });
  if (machine.optLevel > 0) addon.limitCodeGrowth(module);
  return [addon.writeBitcode(module), machine];
}

/** Optimises and emits a unit on this thread. Its separate constants are left undefined. */
export function emitUnit(unit: Unit, format: CodeFormat, options: CodeOptions): Buffer {
  return generateCode(...prepare(unit, options), format);
}

async function generateObject(unit: Unit, bitcode: Uint8Array, machine: TargetMachine): Promise<Buffer> {
  const isDivisible = loadBindings().addon.isDivisible(unit.module);
  return isDivisible ? generateInParts(bitcode, machine) : generateCode(bitcode, machine, "object");
}

/** A unit's code for the JIT, made on several threads. */
export async function emitObjects(unit: Unit, options: CodeOptions): Promise<MachineCode> {
  const constants = (unit.constants ?? []).map(({ symbol, alignment, bytes }) => ({ symbol, alignment, bytes }));
  return { objects: [await generateObject(unit, ...prepare(unit, options))], constants };
}

/** A unit's code and constants as one file for a linker, made on several threads. */
export async function emitObjectFile(unit: Unit, options: CodeOptions): Promise<Buffer> {
  const { constants = [] } = unit;
  const [bitcode, machine] = prepare(unit, options);
  const code = await generateObject(unit, bitcode, machine);
  if (constants.length === 0) return code;
  const isFar = machine.largeData && machine.triple.startsWith("x86_64");
  const contents = constants.map((constant) => constantContents(constant, isFar));
  const locals = new Set(constants.flatMap(({ symbol, isExported }) => (isExported ? [] : symbol)));
  return writeObject(joinObjects(readObject(code), contents, locals));
}
