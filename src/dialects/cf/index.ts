import { type Dialect, defineDialect } from "../../ir/index.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as ops from "./ops.ts";

export * from "./ops.ts";
export * from "./switch-cases.ts";

/** Branches between blocks. */
export const dialect: Dialect = defineDialect("cf", {
  worksBySignature: true,
  ops: [ops],
  canonicalizations,
});
