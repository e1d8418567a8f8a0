import { type Dialect, defineDialect } from "../../ir/index.ts";
import { materializeConstant } from "../arith/index.ts";
import { folds } from "./folds.ts";
import * as ops from "./ops.ts";

export * from "./ops.ts";

/** Elementary functions, on scalars and vectors. */
export const dialect: Dialect = defineDialect("math", { ops: [ops], folds, materializeConstant });
