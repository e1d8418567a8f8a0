import { type Dialect, defineDialect } from "../../ir/index.ts";
import { FastMathAttr, OverflowAttr } from "./attributes.ts";
import * as ops from "./ops.ts";

export * from "./attributes.ts";
export * from "./families.ts";
export * from "./ops.ts";
export * from "./reductions.ts";
export * from "./type-rules.ts";

/** Integer and floating-point arithmetic, on scalars and vectors. */
export const dialect: Dialect = defineDialect("arith", {
  ops: [ops],
  attributes: [FastMathAttr, OverflowAttr],
  materializeConstant: ops.materializeConstant,
});
