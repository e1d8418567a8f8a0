import { type Dialect, defineDialect } from "../../ir/index.ts";
import { FastMathAttr, OverflowAttr } from "./attributes.ts";
import { arithmeticPatterns } from "./canonicalize/arithmetic.ts";
import { castPatterns } from "./canonicalize/cast.ts";
import { comparisonPatterns } from "./canonicalize/comparison.ts";
import { castFolds } from "./folds/cast.ts";
import { comparisonFolds } from "./folds/comparison.ts";
import { floatFolds } from "./folds/float.ts";
import { integerFolds } from "./folds/integer.ts";
import * as ops from "./ops.ts";

export * from "./attributes.ts";
export { INVERSE_PREDICATE } from "./evaluate/integers.ts";
export * from "./families.ts";
export { type Operators, operators } from "./operators.ts";
export * from "./ops.ts";
export * from "./reductions.ts";
export * from "./type-rules.ts";

/** Integer and floating-point arithmetic, on scalars, vectors and tensors. */
export const dialect: Dialect = defineDialect("arith", {
  worksBySignature: true,
  ops: [ops],
  attributes: [FastMathAttr, OverflowAttr],
  folds: [...integerFolds, ...floatFolds, ...castFolds, ...comparisonFolds],
  canonicalizations: [...arithmeticPatterns, ...castPatterns, ...comparisonPatterns],
  materializeConstant: ops.materializeConstant,
});
