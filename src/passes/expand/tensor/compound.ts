import type { Operation } from "../../../ir/index.ts";
import { expandOps } from "../../framework/rewrite/expand.ts";
import { relayoutPatterns } from "../linalg/relayout.ts";
import { expandTensorSoftmax } from "../linalg/softmax.ts";
import { assemblyPatterns } from "./assembly.ts";
import { elementwisePatterns, expandBitcast } from "./elementwise.ts";
import { fillingPatterns } from "./filling.ts";
import { indexingPatterns } from "./indexing.ts";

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
  ]);
}
