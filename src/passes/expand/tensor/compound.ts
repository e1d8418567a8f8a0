import * as scf from "../../../dialects/scf/index.ts";
import { isTensorType, NO_MATCH, type Operation, rewritePattern } from "../../../ir/index.ts";
import { expandOps } from "../../framework/rewrite/expand.ts";
import { relayoutPatterns } from "../linalg/relayout.ts";
import { expandTensorSoftmax } from "../linalg/softmax.ts";
import { parallelToFor } from "../scf/to-cf.ts";
import { assemblyPatterns } from "./assembly.ts";
import { elementwisePatterns, expandBitcast } from "./elementwise.ts";
import { fillingPatterns } from "./filling.ts";
import { indexingPatterns } from "./indexing.ts";

/** A reduction of tensors runs in order, so that each partial result has one owner, which can update it and free it. */
const serializeTensorReduction = rewritePattern(scf.ParallelOp, (loop, b) =>
  loop.initVals.some(({ type }) => isTensorType(type)) ? parallelToFor(loop, b) : NO_MATCH,
);

/**
 * Rewrites the compound ops on tensors inside `root`, so that fusion and bufferization have few cases. What is left are
 * structured ops, `empty`, `from_elements`, `cast`, `dim`, `rank`, `extract`, `insert`, and the slices and reshapes.
 * Sizes are computed with `arith` alone.
 */
export function expandTensorOps(root: Operation): void {
  expandOps(root, [
    ...elementwisePatterns(root.context),
    expandBitcast,
    ...fillingPatterns,
    ...assemblyPatterns,
    ...indexingPatterns,
    ...relayoutPatterns,
    expandTensorSoftmax,
    serializeTensorReduction,
  ]);
}
