import type { AnyPassDefinition } from "../framework/pass.ts";
import { affineExpandIndexOps } from "./affine/expand-index-ops.ts";
import { lowerAffine } from "./affine/lower-affine.ts";
import { arithExpand } from "./arith/expand.ts";
import { linalgGeneralizeNamedOps } from "./linalg/generalize.ts";
import { convertLinalgToAffineLoops, convertLinalgToLoops, convertLinalgToParallelLoops } from "./linalg/to-loops.ts";
import { convertMathToLibm } from "./math/to-libm.ts";
import { expandRealloc } from "./memref/expand-realloc.ts";
import { expandStridedMetadata } from "./memref/expand-strided-metadata.ts";
import { foldMemRefAliasOps } from "./memref/fold-memref-alias-ops.ts";
import { memrefExpand } from "./memref/memref-expand.ts";
import { scfForallToFor, scfForallToParallel } from "./scf/forall.ts";
import { convertSCFToCF } from "./scf/to-cf.ts";
import { convertTensorToLinalg } from "./tensor/assembly.ts";
import { convertElementwiseToLinalg } from "./tensor/elementwise.ts";
import { convertVectorToSCF, lowerVectorMask, lowerVectorMultiReduction } from "./vector/passes.ts";

/** The passes that rewrite one dialect in terms of lower ones. */
export const expandPasses: readonly AnyPassDefinition[] = [
  affineExpandIndexOps,
  lowerAffine,
  expandStridedMetadata,
  foldMemRefAliasOps,
  arithExpand,
  convertMathToLibm,
  memrefExpand,
  expandRealloc,
  convertElementwiseToLinalg,
  convertTensorToLinalg,
  linalgGeneralizeNamedOps,
  convertLinalgToLoops,
  convertLinalgToAffineLoops,
  convertLinalgToParallelLoops,
  scfForallToFor,
  scfForallToParallel,
  lowerVectorMask,
  lowerVectorMultiReduction,
  convertVectorToSCF,
  convertSCFToCF,
];
