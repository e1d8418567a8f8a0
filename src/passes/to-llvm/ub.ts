import * as llvm from "../../dialects/llvm/index.ts";
import * as ub from "../../dialects/ub/index.ts";
import { NO_MATCH } from "../../ir/index.ts";
import { type ConversionPattern, conversionPattern } from "../framework/conversion/index.ts";

const lowerPoison = conversionPattern(ub.PoisonOp, ({ op, result }, _, rewriter) => {
  const res = rewriter.converter.convertType(result.type);
  if (!res) return NO_MATCH;
  rewriter.replaceWithNew(op, llvm.PoisonOp, { res });
});

const lowerUnreachable = conversionPattern(ub.UnreachableOp, ({ op }, _, rewriter) => {
  rewriter.replaceWithNew(op, llvm.UnreachableOp, {});
});

/** The lowerings of the ub dialect. */
export function ubToLLVMPatterns(): ConversionPattern[] {
  return [lowerPoison, lowerUnreachable];
}
