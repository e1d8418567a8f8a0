// Public: patterns, conversions, passes and pipelines.
export { NO_MATCH, type RewritePattern, Rewriter, rewritePattern } from "../ir/index.ts";
export { funcTypeConversionPatterns } from "../passes/conversion/functions.ts";
export {
  applyConversion,
  type Conversion,
  type ConversionPattern,
  type ConversionRewriter,
  ConversionTarget,
  conversionPattern,
  TypeConverter,
} from "../passes/conversion/index.ts";
export { type IRPrintingOptions, PassTimer, printIRInstrumentation } from "../passes/instrumentation.ts";
export {
  bigIntegerOption,
  booleanOption,
  choiceOption,
  integerOption,
  listOption,
  type PassOption,
  stringOption,
} from "../passes/options.ts";
export { type AnyPassDefinition, definePass, type Pass, type PassDefinition } from "../passes/pass.ts";
export { type PassInstrumentation, PassManager, type RunOptions } from "../passes/pass-manager.ts";
export { PassRegistry } from "../passes/registry.ts";
export { applyPatternsGreedily, type GreedyOptions } from "../passes/rewrite/greedy.ts";
