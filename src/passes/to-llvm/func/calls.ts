import * as func from "../../../dialects/func/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import {
  type DictionaryAttr,
  isMemRefType,
  type MatchResult,
  NO_MATCH,
  type Operation,
  typesOf,
  UnrankedMemRefType,
  type Value,
} from "../../../ir/index.ts";
import { extractValue } from "../instructions.ts";
import { type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { StructBuilder } from "../struct-builder.ts";
import { receiveResult, sendResult, unpackArgument } from "./arguments.ts";
import { isVariadic, usesBarePointers } from "./functions.ts";

interface Call {
  readonly op: Operation;
  readonly arg_attrs: readonly DictionaryAttr[] | undefined;
  readonly res_attrs: readonly DictionaryAttr[] | undefined;
  readonly callee: string | Value;
  readonly no_inline?: boolean;
}

/** What a direct call must repeat about its callee, which may or may not have been lowered yet. */
function calleeProperties(
  rewriter: LLVMRewriter,
  callee: Operation,
  bare: boolean,
): { var_callee_type?: llvm.LLVMFunctionType; CConv?: llvm.CConv } {
  const source = func.FuncOp.match(callee);
  const type =
    source && isVariadic(callee)
      ? rewriter.converter.convertFunctionSignature(source.function_type, bare, true)
      : llvm.LLVMFuncOp.match(callee)?.function_type;
  const convention = callee.getAttribute("CConv");
  return {
    var_callee_type: type?.isVariadic ? type : undefined,
    CConv: convention && llvm.CConvAttr.decode(convention),
  };
}

/** `operands` are the converted ones, among which the callee of an indirect call comes first. */
function lowerAnyCall(call: Call, operands: readonly Value[], rewriter: LLVMRewriter): MatchResult {
  const { op, arg_attrs, res_attrs, no_inline } = call;
  const callee = typeof call.callee === "string" ? call.callee : undefined;
  const target = callee === undefined ? undefined : rewriter.symbols.lookup(op, callee);
  const bare = usesBarePointers(rewriter, target);
  const [inputs, results] = [typesOf(op.operands), typesOf(op.results)];
  const packed = rewriter.converter.packResultTypes(results, bare);
  if (!packed || (bare && inputs.some((type) => type instanceof UnrankedMemRefType))) return NO_MATCH;

  const callee_operands = inputs.flatMap((type, i) =>
    isMemRefType(type) ? unpackArgument(rewriter, type, operands[i], bare) : operands[i],
  );
  const { result } = rewriter.create(llvm.CallOp, {
    callee,
    callee_operands,
    result: results.length > 0 ? packed : undefined,
    arg_attrs: callee_operands.length === operands.length ? arg_attrs : undefined,
    res_attrs: results.length === 1 ? res_attrs : undefined,
    no_inline,
    ...(target && calleeProperties(rewriter, target, bare)),
    attributes: op.attributes,
  });
  const values = result
    ? results.map((_, i) => (results.length > 1 ? extractValue(rewriter, result, [i]) : result))
    : [];
  rewriter.replace(
    op,
    values.map((value, i) => receiveResult(rewriter, results[i], value, bare)),
  );
}

/** Each memref is spread over several arguments, and several results come back as one struct. */
export const lowerCall = llvmPattern(func.CallOp, (call, { operands }, rewriter) =>
  lowerAnyCall(call, operands, rewriter),
);

/** As `lowerCall`, through a pointer. */
export const lowerCallIndirect = llvmPattern(func.CallIndirectOp, (call, { callee, callee_operands }, rewriter) =>
  lowerAnyCall(call, [callee, ...callee_operands], rewriter),
);

/** A function as a value is its address. */
export const lowerConstant = llvmPattern(func.ConstantOp, ({ op, value, result }, _, rewriter) => {
  rewriter.replaceWithNew(op, llvm.AddressOfOp, {
    global_name: value,
    res: rewriter.convertType(result.type),
    attributes: op.attributes,
  });
});

/** Several results leave as one struct. */
export const lowerReturn = llvmPattern(func.ReturnOp, ({ op, operands: originals }, { operands }, rewriter) => {
  const bare = usesBarePointers(rewriter, op.parentOp);
  const types = typesOf(originals);
  const packed = rewriter.converter.packResultTypes(types, bare);
  if (!packed && (types.length > 1 || types[0] instanceof UnrankedMemRefType)) return NO_MATCH;
  const values = operands.map((value, i) => sendResult(rewriter, types[i], value, bare));
  let arg: Value | undefined = values[0];
  if (packed && values.length > 1) {
    const struct = StructBuilder.poison(rewriter, packed);
    for (const [i, value] of values.entries()) struct.setPtr(rewriter, i, value);
    arg = struct.value;
  }
  rewriter.replaceWithNew(op, llvm.ReturnOp, { arg, attributes: op.attributes });
});
