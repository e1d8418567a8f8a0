// Carries a change of types across function boundaries.
import * as func from "../../../dialects/func/index.ts";
import { FunctionType, NO_MATCH } from "../../../ir/index.ts";
import { type ConversionPattern, conversionPattern } from "../../framework/conversion/rewriter.ts";

/** Converts the types of `func.func`, with its blocks' arguments, and of `func.call` and `func.return`. */
export const funcTypeConversionPatterns: readonly ConversionPattern[] = [
  conversionPattern(func.FuncOp, (fn, _, rewriter) => {
    const inputs = rewriter.converter.convertTypes(fn.function_type.inputs);
    const results = rewriter.converter.convertTypes(fn.function_type.results);
    if (!inputs || !results) return NO_MATCH;
    fn.function_type = FunctionType.get(rewriter.context, inputs, results);
    for (const block of fn.body.blocks) rewriter.convertSignature(block);
  }),
  conversionPattern(func.CallOp, (call, { operands }, rewriter) => {
    const results = rewriter.converter.convertTypes(call.results.map(({ type }) => type));
    if (!results) return NO_MATCH;
    const { callee, arg_attrs, res_attrs, no_inline, op } = call;
    const parts = { callee, operands, results, arg_attrs, res_attrs, no_inline, attributes: op.attributes };
    rewriter.replaceWithNew(call, func.CallOp, parts);
  }),
  conversionPattern(func.ReturnOp, (exit, { operands }, rewriter) => {
    rewriter.replaceWithNew(exit, func.ReturnOp, { operands, attributes: exit.op.attributes });
  }),
];
