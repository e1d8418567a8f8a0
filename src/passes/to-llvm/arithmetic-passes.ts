import { booleanOption } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { arithToLLVMPatterns } from "./arith.ts";
import { indexToLLVMPatterns } from "./index-ops.ts";
import { mathToLLVMPatterns } from "./math.ts";
import { convertLikeUpstream, defineLLVMConversionPass } from "./pattern.ts";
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
  isSeparable: true,
  options: { approximateLog1p: booleanOption("Lower log1p(x) to log(1 + x), which loses digits near zero.", true) },
  run: (op, { approximateLog1p }) => convertLikeUpstream(op, mathToLLVMPatterns(approximateLog1p)),
});
