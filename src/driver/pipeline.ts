// The one way from IR to an LLVM module, which `compile`, `memref-run` and `memref-compile` all take.
import type llvm from "llvm-bindings";
import type { Operation } from "../ir/index.ts";
import { refuseFatalSettings } from "../llvm/fatal-settings.ts";
import { type CpuOptions, targetFor } from "../llvm/native-cpu.ts";
import { type FunctionInfo, functionsIn } from "../llvm/signature.ts";
import { targetMachine } from "../llvm/target-machine.ts";
import { translateToLLVM } from "../llvm/translate/index.ts";
import type { Unit } from "../llvm/unit.ts";
import { PassManager, type RunOptions } from "../passes/framework/pass-manager.ts";
import { lowerToLLVM } from "../passes/to-llvm/lower-to-llvm.ts";
import { type ProgramPassOptions, passesBeforeLowering } from "./program-passes.ts";

export { MOST_THREADS } from "./program-passes.ts";

/** How to generate code. */
export interface PipelineOptions extends ProgramPassOptions, CpuOptions {
  /** Whether to emit line tables, with which a debugger steps through the `.mlir` source. */
  readonly debugInfo?: boolean;
}

/** Lowers a verified module in place, and gives its functions as they were just before the last step. */
export function lowerModule(
  module: Operation,
  options: PipelineOptions,
  onStage?: (name: string) => void,
): FunctionInfo[] {
  const running: RunOptions = { instrumentations: [{ beforePass: ({ name }) => onStage?.(name) }] };
  new PassManager().add(...passesBeforeLowering(options, targetFor(options))).run(module, running);
  const functions = functionsIn(module);
  new PassManager().add(lowerToLLVM()).run(module, running);
  refuseFatalSettings(module);
  return functions;
}

/** Translates a lowered module into `context`, or else into a new one. */
export function translateUnit(
  module: Operation,
  functions: readonly FunctionInfo[],
  options: PipelineOptions,
  context?: llvm.LLVMContext,
): Unit {
  const { optLevel, debugInfo } = options;
  const machine = targetMachine({ target: targetFor(options), optLevel });
  return { ...translateToLLVM(module, { machine, context, debugInfo, isVerified: true }), functions };
}

/** Lowers a verified module in place, and translates it. */
export function buildUnit(module: Operation, options: PipelineOptions, context?: llvm.LLVMContext): Unit {
  return translateUnit(module, lowerModule(module, options), options, context);
}
