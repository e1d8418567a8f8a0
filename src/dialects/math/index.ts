import { type Dialect, defineDialect } from "../../ir/index.ts";
import { materializeConstant } from "../arith/index.ts";
import { approximateFolds, estimates } from "./estimates.ts";
import { folds } from "./folds.ts";
import * as ops from "./ops.ts";

export { estimates } from "./estimates.ts";
export * from "./ops.ts";

/** Elementary functions, on scalars, vectors and tensors. */
export const dialect: Dialect = defineDialect("math", {
  worksBySignature: true,
  ops: [ops],
  folds: [...folds, ...approximateFolds],
  canonicalizations: estimates,
  materializeConstant,
});
