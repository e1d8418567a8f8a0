import { expandVectorOpsWithoutLoops } from "../../expand/vector/passes.ts";
import { booleanOption, choiceOption, IGNORED } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import { convertLikeUpstream, type LLVMPattern } from "../index.ts";
import { ubToLLVMPatterns } from "../ub.ts";
import { arithmeticLowerings } from "./arithmetic.ts";
import { elementLowerings } from "./elements.ts";
import { memoryLowerings } from "./memory.ts";
import { lowerPrint } from "./print.ts";

/** The lowerings of the vector ops that `expandVectorOps` leaves. */
export function vectorPatterns({
  reassociateFpReductions = false,
  useVectorAlignment = false,
} = {}): readonly LLVMPattern[] {
  return [
    ...elementLowerings,
    ...arithmeticLowerings(reassociateFpReductions),
    ...memoryLowerings(useVectorAlignment),
    lowerPrint,
  ];
}

const ignored = booleanOption(IGNORED);

export const convertVectorToLLVM = definePass("convert-vector-to-llvm", {
  summary: "Lowers the vector dialect to the LLVM dialect and to arithmetic.",
  options: {
    reassociateFpReductions: booleanOption("Let sums and products of floats be reduced in any order."),
    useVectorAlignment: booleanOption(
      "Assume that 'vector.load' and 'vector.store' are aligned to their whole vector.",
    ),
    "force-32bitVectorIndices": booleanOption(IGNORED, true),
    vectorContractLowering: choiceOption(IGNORED, ["dot", "llvmintr", "outerproduct", "parallelarith"]),
    vectorTransposeLowering: choiceOption(IGNORED, ["eltwise", "llvmintr", "shuffle1d", "shuffle16x16"]),
    enableAmx: ignored,
    enableArmBf16: ignored,
    enableArmI8mm: ignored,
    enableArmNeon: ignored,
    enableArmSve: ignored,
    enableX86vector: ignored,
  },
  run(op, options) {
    expandVectorOpsWithoutLoops(op);
    // A pass list written for MLIR has no `convert-ub-to-llvm` for the poison that our expansions start from.
    convertLikeUpstream(op, [...vectorPatterns(options), ...ubToLLVMPatterns()]);
  },
});
