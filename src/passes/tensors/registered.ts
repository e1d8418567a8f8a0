import type { AnyPassDefinition } from "../framework/pass.ts";
import { evaluateConstants } from "./constants/evaluate.ts";
import { deallocationPasses } from "./deallocation/index.ts";
import { linalgFuseElementwiseOps } from "./fusion/elementwise.ts";
import * as passes from "./passes.ts";

/** The passes of this folder that have a flag. */
export const tensorPasses: readonly AnyPassDefinition[] = [
  linalgFuseElementwiseOps,
  evaluateConstants,
  passes.tensorsToBuffers,
  passes.oneShotBufferize,
  passes.eliminateEmptyTensors,
  passes.emptyTensorToAllocTensor,
  passes.convertBufferizationToMemRef,
  ...deallocationPasses,
];
