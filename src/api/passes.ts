// Public: patterns, conversions, passes and pipelines.
export { NO_MATCH, type RewritePattern, Rewriter, rewritePattern } from "../ir/index.ts";
export { funcTypeConversionPatterns } from "../passes/expand/func/type-conversion.ts";
export { controlFlowTypeConversionPatterns } from "../passes/expand/scf/type-conversion.ts";
export {
  applyConversion,
  type Conversion,
  type ConversionPattern,
  type ConversionRewriter,
  ConversionTarget,
  conversionPattern,
  TypeConverter,
} from "../passes/framework/conversion/index.ts";
export { type IRPrintingOptions, PassTimer, printIRInstrumentation } from "../passes/framework/instrumentation.ts";
export {
  bigIntegerOption,
  booleanOption,
  choiceOption,
  integerOption,
  listOption,
  type PassOption,
  stringOption,
} from "../passes/framework/options.ts";
export {
  type AnyPassDefinition,
  definePass,
  definePipeline,
  type Pass,
  type PassDefinition,
} from "../passes/framework/pass.ts";
export { type PassInstrumentation, PassManager, type RunOptions } from "../passes/framework/pass-manager.ts";
export { PassRegistry } from "../passes/framework/registry.ts";
export { applyPatternsGreedily, type GreedyOptions } from "../passes/framework/rewrite/greedy.ts";
export {
  Bufferizable,
  type BufferizationModel,
  destinationAccess,
  type OperandAccess,
  type ResultOrigin,
} from "../passes/tensors/bufferizable.ts";
export type { BufferRewriter } from "../passes/tensors/rewrite/buffer-rewriter.ts";
