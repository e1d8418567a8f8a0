import { affineExpandIndexOps } from "./affine/expand-index-ops.ts";
import { lowerAffine } from "./affine/lower-affine.ts";
import { arithExpand } from "./arith/expand.ts";
import { generateRuntimeVerification, insertChecks } from "./checked/passes.ts";
import { scfForallToFor, scfForallToParallel } from "./loops/forall.ts";
import {
  convertLinalgToAffineLoops,
  convertLinalgToLoops,
  convertLinalgToParallelLoops,
} from "./loops/linalg-to-loops.ts";
import { convertSCFToCF } from "./loops/scf-to-cf.ts";
import { convertMathToLibm } from "./math/to-libm.ts";
import { planMemory } from "./memory/plan-memory.ts";
import { expandRealloc } from "./memref/expand-realloc.ts";
import { expandStridedMetadata } from "./memref/expand-strided-metadata.ts";
import { foldMemRefAliasOps } from "./memref/fold-memref-alias-ops.ts";
import { memrefExpand } from "./memref/memref-expand.ts";
import { approximateMath } from "./optimize/approximate-math.ts";
import { allowFastMath } from "./optimize/fast-math.ts";
import { optimizeLoops } from "./optimize/optimize-loops.ts";
import { promoteScalars } from "./optimize/promote-scalars.ts";
import { scheduleLoops } from "./optimize/schedule-loops.ts";
import { specializeCopies } from "./optimize/specialize-copies.ts";
import { threadLoops } from "./optimize/thread-loops.ts";
import type { AnyPassDefinition } from "./pass.ts";
import {
  convertArithToLLVM,
  convertIndexToLLVM,
  convertMathToLLVM,
  convertUBToLLVM,
} from "./to-llvm/arithmetic-passes.ts";
import { convertCFToLLVM } from "./to-llvm/cf.ts";
import { convertToLLVM } from "./to-llvm/convert-to-llvm.ts";
import { convertFuncToLLVM, requestCWrappers } from "./to-llvm/func/index.ts";
import { lowerToLLVM } from "./to-llvm/lower-to-llvm.ts";
import { finalizeMemRefToLLVM } from "./to-llvm/memref/index.ts";
import { convertVectorToLLVM } from "./to-llvm/vector/index.ts";
import { canonicalize } from "./transforms/canonicalize.ts";
import { cse } from "./transforms/cse.ts";
import { loopInvariantCodeMotion } from "./transforms/licm.ts";
import { reconcileUnrealizedCasts } from "./transforms/reconcile-casts.ts";
import { symbolDCE } from "./transforms/symbol-dce.ts";
import { convertVectorToSCF, lowerVectorMask, lowerVectorMultiReduction } from "./vector/passes.ts";

/** The passes of this layer. */
export const builtInPasses: readonly AnyPassDefinition[] = [
  // Transformations of any dialect
  canonicalize,
  cse,
  loopInvariantCodeMotion,
  symbolDCE,
  reconcileUnrealizedCasts,
  // Within and between the upper dialects
  affineExpandIndexOps,
  lowerAffine,
  expandStridedMetadata,
  foldMemRefAliasOps,
  arithExpand,
  convertMathToLibm,
  memrefExpand,
  expandRealloc,
  convertLinalgToLoops,
  convertLinalgToAffineLoops,
  convertLinalgToParallelLoops,
  scfForallToFor,
  scfForallToParallel,
  lowerVectorMask,
  lowerVectorMultiReduction,
  convertVectorToSCF,
  convertSCFToCF,
  planMemory,
  // Run-time checks
  insertChecks,
  generateRuntimeVerification,
  // Loop optimisation
  optimizeLoops,
  promoteScalars,
  scheduleLoops,
  threadLoops,
  allowFastMath,
  approximateMath,
  specializeCopies,
  // To the LLVM dialect
  convertArithToLLVM,
  convertIndexToLLVM,
  convertMathToLLVM,
  convertUBToLLVM,
  convertVectorToLLVM,
  finalizeMemRefToLLVM,
  requestCWrappers,
  convertFuncToLLVM,
  convertCFToLLVM,
  convertToLLVM,
  lowerToLLVM,
];
