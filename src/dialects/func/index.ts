import {
  type Dialect,
  defineDialect,
  FunctionType,
  NO_MATCH,
  rewritePattern,
  SymbolRefAttr,
  typesOf,
} from "../../ir/index.ts";
import * as ops from "./ops.ts";

export * from "./builders.ts";
export * from "./ops.ts";

const callDirectly = rewritePattern(ops.CallIndirectOp, (call, rewriter) => {
  const target = ops.ConstantOp.producerOf(call.callee);
  if (!target) return NO_MATCH;
  rewriter.replaceWithNew(call, ops.CallOp, {
    callee: target.value,
    operands: call.callee_operands,
    results: typesOf(call.results),
  });
});

/** Functions and calls. */
export const dialect: Dialect = defineDialect("func", {
  ops: [ops],
  canonicalizations: [callDirectly],
  materializeConstant: (value, result, context, loc) =>
    value instanceof SymbolRefAttr && result instanceof FunctionType
      ? ops.ConstantOp.build(context, loc, { value, result }).op
      : undefined,
});
