import type { Operation, RewritePattern } from "../../../ir/index.ts";
import { booleanOption, choiceOption, IGNORED, integerOption } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import { expandOps } from "../../framework/rewrite/expand.ts";
import { accessPatterns } from "./accesses.ts";
import { elementPatterns } from "./elements.ts";
import { lowerMask, maskCreationPatterns } from "./masks.ts";
import { lowerVectorPrint } from "./print.ts";
import { rearrangePatterns } from "./rearrange.ts";
import { lowerMultiReduction, reductionPatterns } from "./reductions.ts";
import { transferPatterns } from "./transfers.ts";

/** A transfer of more rows than this has no hope of staying in registers, so it may as well be a loop. */
const MOST_UNROLLED_ROWS = 64;

function branchFreePatterns(mostUnrolledRows: number): RewritePattern[] {
  return [
    lowerMask,
    ...maskCreationPatterns,
    ...rearrangePatterns,
    ...elementPatterns,
    ...reductionPatterns,
    ...accessPatterns,
    ...transferPatterns(mostUnrolledRows),
  ];
}

/** Leaves only vector ops that have a counterpart in LLVM, among `arith`, `memref` and `scf` ops. */
export function expandVectorOps(root: Operation): void {
  expandOps(root, [...branchFreePatterns(MOST_UNROLLED_ROWS), lowerVectorPrint]);
}

/** Like `expandVectorOps`, for IR that may no longer have `scf` ops. It leaves the printing of vectors. */
export function expandVectorOpsWithoutLoops(root: Operation): void {
  expandOps(root, branchFreePatterns(Infinity));
}

export const lowerVectorMask = definePass("lower-vector-mask", {
  summary: "Replaces each 'vector.mask' with ops that take the mask as an operand.",
  anchor: "func.func",
  run: (op) => expandOps(op, [lowerMask]),
});

export const lowerVectorMultiReduction = definePass("lower-vector-multi-reduction", {
  summary: "Lowers 'vector.multi_reduction' to arithmetic on rows, or to reductions of rows.",
  anchor: "func.func",
  options: { loweringStrategy: choiceOption(IGNORED, ["inner-parallel", "inner-reduction"]) },
  run: (op) => expandOps(op, [lowerMask, lowerMultiReduction]),
});

export const convertVectorToSCF = definePass("convert-vector-to-scf", {
  summary: "Splits transfers into rows, with loops for large ones, and lowers the printing of vectors to loops.",
  options: {
    fullUnroll: booleanOption("Never make a loop of a transfer."),
    targetRank: integerOption(IGNORED, 1),
    lowerTensors: booleanOption(IGNORED),
    lowerScalable: booleanOption(IGNORED),
  },
  run: (op, { fullUnroll }) =>
    expandOps(op, [lowerMask, ...transferPatterns(fullUnroll ? Infinity : MOST_UNROLLED_ROWS), lowerVectorPrint]),
});
