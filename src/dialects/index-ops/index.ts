import { type Dialect, defineDialect, IntegerAttr } from "../../ir/index.ts";
import { canonicalizations } from "./canonicalize.ts";
import { folds } from "./folds.ts";
import * as ops from "./ops.ts";

export * from "./ops.ts";

/** Arithmetic on `index` that holds whether the target's indices have 32 bits or 64. */
export const dialect: Dialect = defineDialect("index", {
  worksBySignature: true,
  ops: [ops],
  attributes: [ops.CmpPredicateAttr],
  folds,
  canonicalizations,
  materializeConstant(value, type, context, loc) {
    if (!(value instanceof IntegerAttr) || value.type !== type) return undefined;
    if (type === context.i1) return ops.BoolConstantOp.build(context, loc, { value }).op;
    return type === context.index ? ops.ConstantOp.build(context, loc, { value }).op : undefined;
  },
});
