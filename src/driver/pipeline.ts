// The one way from IR to an LLVM module, which `compile`, `memref-run` and `memref-compile` all take.
import type llvm from "llvm-bindings";
import type { Dialect, Operation } from "../ir/index.ts";
import { refuseFatalSettings } from "../llvm/fatal-settings.ts";
import { type CpuOptions, isWasm, targetFor } from "../llvm/native-cpu.ts";
import { type FunctionInfo, functionsIn, rememberTensors } from "../llvm/signature.ts";
import { targetMachine } from "../llvm/target-machine.ts";
import { translateToLLVM } from "../llvm/translate/index.ts";
import type { Unit } from "../llvm/unit.ts";
import { stage } from "../passes/framework/pass.ts";
import { type PassInstrumentation, PassManager } from "../passes/framework/pass-manager.ts";
import { lowerToLLVM } from "../passes/to-llvm/lower-to-llvm.ts";
import { type ProgramPassOptions, passesBeforeLowering } from "./program-passes.ts";
import { standardDialects } from "./standard.ts";
import { runVerifyingLast } from "./verification.ts";

export { TARGET_NAMES } from "../llvm/native-cpu.ts";
export { MOST_THREADS } from "./program-passes.ts";

/** How to generate code. */
export interface PipelineOptions extends ProgramPassOptions, CpuOptions {
  /** Whether to emit line tables, with which a debugger steps through the `.mlir` source. */
  readonly debugInfo?: boolean;
}

/** How the passes are run, which has no effect on the code. */
export interface Supervision {
  /** Told of each step as it begins. */
  readonly onStage?: (name: string) => void;
  /** Keeps large constants out of the LLVM module, as bytes. Only object code can be made of the unit then. */
  readonly separatesConstants?: boolean;
  /** Gives the module as it was, which spares a copy. It is wanted only to explain a failure. */
  readonly original?: () => Operation;
}

/** Lowers a verified module in place, and gives its functions as they were just before the last step. */
export function lowerModule(module: Operation, options: PipelineOptions & Supervision): FunctionInfo[] {
  const target = targetFor(options);
  const withTensors = rememberTensors(module);
  let functions: FunctionInfo[] = [];
  const passes = new PassManager().add(
    ...passesBeforeLowering(options, target),
    stage("read-signatures", (op) => void (functions = functionsIn(op).map(withTensors))),
    lowerToLLVM({ target }),
  );
  const instrumentations: PassInstrumentation[] = [{ beforePass: ({ name }) => options.onStage?.(name) }];
  if (module.context.dialects.some(isOwnDialect)) passes.run(module, { instrumentations });
  else runVerifyingLast(passes, module, { instrumentations, original: options.original });
  refuseFatalSettings(module);
  return functions;
}

/** Whether a dialect is the application's, and did not come with the package. */
export function isOwnDialect(dialect: Dialect): boolean {
  return dialect.name !== "builtin" && !standardDialects.includes(dialect);
}

/** Translates a lowered module into `context`, or else into a new one. */
export function translateUnit(
  module: Operation,
  functions: readonly FunctionInfo[],
  options: PipelineOptions & Supervision,
  context?: llvm.LLVMContext,
): Unit {
  const { optLevel, debugInfo } = options;
  const separatesConstants = options.separatesConstants && !isWasm(options);
  options.onStage?.("translate-to-llvm");
  const machine = targetMachine({ target: targetFor(options), optLevel });
  return {
    ...translateToLLVM(module, { machine, context, debugInfo, separatesConstants, isVerified: true }),
    functions,
  };
}

/** Lowers a verified module in place, and translates it. */
export function buildUnit(module: Operation, options: PipelineOptions & Supervision, context?: llvm.LLVMContext): Unit {
  return translateUnit(module, lowerModule(module, options), options, context);
}
