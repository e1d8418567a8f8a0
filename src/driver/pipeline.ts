// The one way from IR to an LLVM module, which `compile`, `memref-run` and `memref-compile` all take.
import type llvm from "llvm-bindings";
import type { Operation } from "../ir/index.ts";
import { refuseFatalSettings } from "../llvm/fatal-settings.ts";
import { host } from "../llvm/native-cpu.ts";
import { functionsIn } from "../llvm/signature.ts";
import { type OptLevel, targetMachine } from "../llvm/target-machine.ts";
import { translateToLLVM } from "../llvm/translate/index.ts";
import type { Unit } from "../llvm/unit.ts";
import { insertChecks, locateAssertions } from "../passes/checked/passes.ts";
import { convertLinalgToLoops } from "../passes/expand/linalg/to-loops.ts";
import type { Pass } from "../passes/framework/pass.ts";
import { PassManager } from "../passes/framework/pass-manager.ts";
import { approximateMath } from "../passes/optimize/approximate-math.ts";
import { allowFastMath } from "../passes/optimize/fast-math.ts";
import { optimizeLoops } from "../passes/optimize/optimize-loops.ts";
import { specializeCopies } from "../passes/optimize/specialize-copies.ts";
import { threadLoops } from "../passes/optimize/thread-loops.ts";
import { expandDialects } from "../passes/to-llvm/dialect-interface.ts";
import { lowerToLLVM } from "../passes/to-llvm/lower-to-llvm.ts";

/** How to generate code. */
export interface PipelineOptions {
  /** From 0 to 3, which is the default. */
  readonly optLevel?: OptLevel;
  /** A CPU as LLVM names it, such as "x86-64-v3". By default, the host's, with all of its features. */
  readonly cpu?: string;
  /** Whether to emit line tables, with which a debugger steps through the `.mlir` source. */
  readonly debugInfo?: boolean;
  /** How many threads large loops use at levels 2 and 3. 0 is one for each core of the machine that runs the code. */
  readonly threads?: number;
  /** Whether float ops may be reordered, fused and approximated, which changes the last bits of results. */
  readonly fastMath?: boolean;
  /** Whether to remark on each loop what was done with it, or why nothing was. */
  readonly explainLoops?: boolean;
  /** Whether a bad access, view, allocation, free or division is reported as a `ProgramFault`. */
  readonly checked?: boolean;
}

/** The largest value of `threads`. */
export const MOST_THREADS = 1024;

/** The passes of levels 2 and 3. */
function optimizations({ cpu, threads = 0, explainLoops: explain }: PipelineOptions): Pass[] {
  // For another CPU than ours, the optimiser's defaults are a fair middle: LLVM splits vectors that are too wide.
  const {
    vectorSize,
    vectorRegisterCount: vectorRegisters,
    dataCacheSizes: [l1Size, l2Size],
  } = host();
  const machine = cpu === undefined && { vectorSize, vectorRegisters, l1Size, l2Size };
  return [
    approximateMath(),
    optimizeLoops({ ...machine, threads: threads !== 1, explain }),
    specializeCopies(),
    threadLoops({ threads, explain }),
  ];
}

/**
 * The passes that run before the lowering, while loops and memrefs are still whole. An option that changes the
 * program, or a pass that optimises it, belongs here. Signatures are read afterwards, so a pass may change them.
 */
function passesBeforeLowering(options: PipelineOptions): Pass[] {
  const { optLevel = 3, threads = 0, fastMath } = options;
  if (!Number.isInteger(threads) || threads < 0 || threads > MOST_THREADS)
    throw new RangeError(`threads must be a whole number from 0 to ${MOST_THREADS}, but is ${threads}`);
  return [
    // Some linalg ops, such as softmax, have no float ops to put flags on until they are loops.
    ...(fastMath ? [convertLinalgToLoops(), allowFastMath()] : []),
    ...(optLevel < 2 ? [] : optimizations(options)),
  ];
}

/** Checks go in first, so that they see the program as it was written. */
function checksFor({ checked, optLevel }: PipelineOptions): Pass {
  return checked ? insertChecks({ hoist: optLevel !== 0 }) : locateAssertions();
}

/** Lowers a verified module in place, and translates it into `context` or else into a new one. */
export function buildUnit(module: Operation, options: PipelineOptions, context?: llvm.LLVMContext): Unit {
  // An unknown CPU or a missing LLVM is reported before any work is done.
  const machine = targetMachine(options);
  expandDialects(module);
  new PassManager().add(checksFor(options), ...passesBeforeLowering(options)).run(module);
  const functions = functionsIn(module);
  new PassManager().add(lowerToLLVM()).run(module);
  refuseFatalSettings(module);
  const { debugInfo } = options;
  return { ...translateToLLVM(module, { machine, context, debugInfo, isVerified: true }), functions };
}
