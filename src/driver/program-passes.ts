// Which passes a program goes through, for each choice of options. Nothing here needs LLVM.

import { guardAllocations, guardShapes } from "../passes/checked/guards.ts";
import { insertChecks, locateAssertions } from "../passes/checked/passes.ts";
import { expandTensorOps } from "../passes/expand/tensor/compound.ts";
import { type Pass, stage } from "../passes/framework/pass.ts";
import { approximateMath } from "../passes/optimize/approximate-math.ts";
import { allowFastMath } from "../passes/optimize/fast-math.ts";
import { PLAN_FOR_SPEED, planMemory } from "../passes/optimize/memory/plan-memory.ts";
import { optimizeLoops } from "../passes/optimize/optimize-loops.ts";
import { outlineNests } from "../passes/optimize/outline-nests.ts";
import { specializeCopies } from "../passes/optimize/specialize-copies.ts";
import { inlineByCost } from "../passes/simplify/inline.ts";
import { promoteScalars } from "../passes/simplify/promote-scalars.ts";
import { evaluateConstants } from "../passes/tensors/constants/evaluate.ts";
import { linalgFuseElementwiseOps } from "../passes/tensors/fusion/elementwise.ts";
import { tensorsToBuffers } from "../passes/tensors/passes.ts";
import { refuseSparseTensors } from "../passes/tensors/tensor-types.ts";
import { expandBufferizedOps, expandDialects } from "../passes/to-llvm/dialect-interface.ts";
import { threadLoops } from "../passes/to-llvm/threads/thread-loops.ts";
import type { Target } from "../target/index.ts";

/** What to do to a program on its way to the LLVM dialect. */
export interface ProgramPassOptions {
  /** From 0 to 3, which is the default. */
  readonly optLevel?: 0 | 1 | 2 | 3;
  /** How many threads large loops use at levels 2 and 3. 0 is one for each core of the machine that runs the code. */
  readonly threads?: number;
  /** Whether float ops may be reordered, fused and approximated, which changes the last bits of results. */
  readonly fastMath?: boolean;
  /** Whether to remark on each loop what was done with it, or why nothing was. */
  readonly explainLoops?: boolean;
  /** Whether a bad access, view, allocation, free or division is reported as a `ProgramFault`. */
  readonly checked?: boolean;
  /** Whether a linalg op whose operands' shapes disagree at run time is reported as a `ProgramFault`. */
  readonly guardShapes?: boolean;
}

/** The largest value of `threads`. */
export const MOST_THREADS = 1024;

/** What levels 2 and 3 do to a program of buffers. */
function loopOptimizations(
  { threads = 0, checked, explainLoops: explain }: ProgramPassOptions,
  target: Target,
): Pass[] {
  return [
    approximateMath(),
    optimizeLoops({ target, threads: threads !== 1, explain }),
    specializeCopies({ target }),
    // Late, because parts of one arena cannot be proved to lie apart; and not under checks, which follow each allocation.
    ...(checked ? [] : [planMemory({ ...PLAN_FOR_SPEED, target })]),
    outlineNests(),
    threadLoops({ target, threads, explain }),
  ];
}

/** The passes that run before `lower-to-llvm`, while loops and memrefs are still whole. */
export function passesBeforeLowering(options: ProgramPassOptions, target: Target): Pass[] {
  const { optLevel = 3, threads = 0, fastMath, checked } = options;
  if (!Number.isInteger(threads) || threads < 0 || threads > MOST_THREADS)
    throw new RangeError(`threads must be a whole number from 0 to ${MOST_THREADS}, but is ${threads}`);
  const toBuffers = [
    tensorsToBuffers({ explain: options.explainLoops }),
    stage("expand-bufferized-ops", expandBufferizedOps),
  ];
  const when = (condition: boolean | undefined, ...passes: Pass[]): Pass[] => (condition ? passes : []);
  const [optimizes, isGuarded] = [optLevel >= 2, options.guardShapes && !checked];
  return [
    stage("expand-dialects", expandDialects),
    stage("refuse-sparse-tensors", refuseSparseTensors),
    stage("expand-tensor-ops", expandTensorOps),
    // Checks go in first, so that they see the program as it was written.
    ...(checked ? [...toBuffers, insertChecks({ hoist: optLevel !== 0, target })] : [locateAssertions()]),
    ...when(isGuarded, guardShapes({ target })),
    ...when(optimizes, promoteScalars(), inlineByCost()),
    ...when(fastMath, allowFastMath()),
    ...when(optimizes && !checked, linalgFuseElementwiseOps(), evaluateConstants()),
    ...when(!checked, ...toBuffers),
    ...when(optimizes, ...loopOptimizations(options, target)),
    // 32 bits of memory are soon used up, and WebAssembly does not stop at a null pointer.
    ...when(isGuarded || (target.dataLayout.pointerSize < 8 && !checked), guardAllocations({ target })),
  ];
}
