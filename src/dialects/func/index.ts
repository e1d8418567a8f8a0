import {
  Callable,
  CallLike,
  type Dialect,
  defineDialect,
  FunctionType,
  NO_MATCH,
  rewritePattern,
  SymbolRefAttr,
  typesOf,
} from "../../ir/index.ts";
import * as ops from "./ops.ts";
import { signatureOf } from "./signature.ts";

export * from "./builders.ts";
export * from "./ops.ts";

/** The attribute that asks for a wrapper, `_mlir_ciface_NAME`, which takes memrefs by pointer. */
export const EMIT_C_INTERFACE = "llvm.emit_c_interface";

Callable.implement(ops.FuncOp, (func) => ({
  body: func.body,
  signature: signatureOf(func),
  setSignature({ inputs, results, arg_attrs, res_attrs }) {
    func.function_type = FunctionType.get(func.op.context, inputs, results);
    func.arg_attrs = arg_attrs;
    func.res_attrs = res_attrs;
  },
  noInline: func.no_inline,
}));
CallLike.implement(ops.CallOp, ({ op, callee, no_inline }) => ({
  callee,
  arguments: op.operandUses,
  noInline: no_inline,
}));
CallLike.implement(ops.CallIndirectOp, ({ op, callee }) => ({ callee, arguments: op.operandUses.slice(1) }));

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
  worksBySignature: true,
  ops: [ops],
  canonicalizations: [callDirectly],
  materializeConstant: (value, result, context, loc) =>
    value instanceof SymbolRefAttr && result instanceof FunctionType
      ? ops.ConstantOp.build(context, loc, { value, result }).op
      : undefined,
});
