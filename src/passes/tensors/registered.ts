import type { AnyPassDefinition } from "../framework/pass.ts";
import { deallocationPasses } from "./deallocation/index.ts";
import * as passes from "./passes.ts";

/** The passes of this folder that have a flag. */
export const tensorPasses: readonly AnyPassDefinition[] = [
  passes.tensorsToBuffers,
  passes.oneShotBufferize,
  passes.eliminateEmptyTensors,
  passes.emptyTensorToAllocTensor,
  passes.convertBufferizationToMemRef,
  ...deallocationPasses,
];
