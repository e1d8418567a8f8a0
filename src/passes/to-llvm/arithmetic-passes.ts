// The passes that lower arith, math, index and ub, and what `--lower-to-llvm` adds to their patterns.
import * as math from "../../dialects/math/index.ts";
import { NO_MATCH } from "../../ir/index.ts";
import { mathExpansionPatterns } from "../expand/math/expand.ts";
import { libmCall } from "../expand/math/to-libm.ts";
import { booleanOption } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { arithToLLVMPatterns } from "./arith.ts";
import { floatEmulationPatterns } from "./float-emulation.ts";
import { indexToLLVMPatterns, safeIndexDivisionPatterns } from "./index-ops.ts";
import { isLean } from "./lean.ts";
import { mathToLLVMPatterns } from "./math.ts";
import { applyLLVMPatterns, defineLLVMConversionPass, type LLVMPattern } from "./pattern.ts";
import { ubToLLVMPatterns } from "./ub.ts";

export const convertArithToLLVM = defineLLVMConversionPass("convert-arith-to-llvm", {
  summary: "Lowers the arith dialect to the LLVM dialect.",
  patterns: arithToLLVMPatterns,
});

export const convertIndexToLLVM = defineLLVMConversionPass("convert-index-to-llvm", {
  summary: "Lowers the index dialect to the LLVM dialect.",
  patterns: indexToLLVMPatterns,
});

export const convertUBToLLVM = defineLLVMConversionPass("convert-ub-to-llvm", {
  summary: "Lowers the ub dialect to the LLVM dialect.",
  patterns: ubToLLVMPatterns,
});

export const convertMathToLLVM = definePass("convert-math-to-llvm", {
  summary: "Lowers the math ops that LLVM has intrinsics for.",
  options: { approximateLog1p: booleanOption("Lower log1p(x) to log(1 + x), which loses digits near zero.", true) },
  run: (op, { approximateLog1p }) => applyLLVMPatterns(op, mathToLLVMPatterns(approximateLog1p)),
});

/** `usual`, and under `--lower-to-llvm` also `own`, which come first where both apply. */
function withOwnPatterns(usual: readonly LLVMPattern[], own: readonly LLVMPattern[]): LLVMPattern[] {
  const whenLean = ({ root, benefit, apply }: LLVMPattern): LLVMPattern => ({
    root,
    benefit,
    apply: (op, rewriter) => (isLean(rewriter) ? apply(op, rewriter) : NO_MATCH),
  });
  return [...own.map(whenLean), ...usual];
}

/** LLVM has no intrinsics for these, and the formulas for the last two lose every digit near zero. */
const LEFT_TO_LIBM = [
  math.AcoshOp,
  math.AsinhOp,
  math.AtanhOp,
  math.CbrtOp,
  math.ErfOp,
  math.ErfcOp,
  math.ExpM1Op,
  math.Log1pOp,
];

/** The entries of these four dialects in `dialectPatterns`. */
export const arithmeticPatterns: Readonly<Record<string, () => readonly LLVMPattern[]>> = {
  arith: () => withOwnPatterns(arithToLLVMPatterns(), floatEmulationPatterns()),
  index: () => withOwnPatterns(indexToLLVMPatterns(), safeIndexDivisionPatterns()),
  math: () => withOwnPatterns(mathToLLVMPatterns(), [...mathExpansionPatterns, ...LEFT_TO_LIBM.map(libmCall)]),
  ub: ubToLLVMPatterns,
};
