import {
  anyAttr,
  arrayAttr,
  checkTypesMatch,
  type DictionaryAttr,
  defineOp,
  enumeration,
  flatSymbolRefAttr,
  integerEnumAttr,
  type OpParser,
  type OpPrinter,
  optional,
  parseFunctionSignature,
  printFunctionSignature,
  quote,
  signatureAttributes,
  stringAttr,
  symbolName,
  type Type,
  typeAttr,
  typesOf,
  unitAttr,
  type Value,
  type Verdict,
  variadic,
  withDefault,
} from "../../../ir/index.ts";
import { CConv } from "../calling-conventions.ts";
import { acceptCase, fastmath, TailCallKind, TailCallKindAttr } from "../enums.ts";
import { bundleOperands, bundleProperties, checkBundles, parseBundles, printBundles } from "../operand-groups.ts";
import { keywordUnless } from "../symbols.ts";
import { anyPointer, llvmFunctionType, llvmType } from "../type-rules.ts";
import { isVoid, type LLVMFunctionType, LLVMPointerType } from "../types.ts";
import { calleeProperties, LLVMFuncOp } from "./functions.ts";
import { aliasProperties } from "./memory.ts";

interface CallAttributes {
  readonly arg_attrs: readonly DictionaryAttr[] | undefined;
  readonly res_attrs: readonly DictionaryAttr[] | undefined;
}

/** `(i32 {llvm.noundef}) -> f32` */
function parseCallType(parser: OpParser): CallAttributes & { inputs: readonly Type[]; result: Type | undefined } {
  const { inputs, results, arg_attrs, res_attrs } = parseFunctionSignature(parser);
  if (results.length > 1) parser.failOp("has at most one result: return a struct");
  if (results.some(isVoid)) parser.failOp("needs '-> ()' where there is no result");
  return { inputs, result: results[0], arg_attrs, res_attrs };
}

function printCallType(printer: OpPrinter, call: CallAttributes, args: readonly Value[], result?: Value): void {
  const { arg_attrs, res_attrs } = call;
  printFunctionSignature(printer, {
    inputs: typesOf(args),
    results: result ? [result.type] : [],
    arg_attrs,
    res_attrs,
  });
  if (!result) printer.write(" -> ()");
}

function checkCall(callee: string, type: LLVMFunctionType, args: readonly Value[], results: readonly Value[]): Verdict {
  const fixed = type.isVariadic ? args.slice(0, type.inputs.length) : args;
  return (
    checkTypesMatch("passes", "argument", typesOf(fixed), `${callee} takes`, type.inputs) ??
    checkTypesMatch("expects", "result", typesOf(results), `${callee} gives`, type.results)
  );
}

const IN_CALL_TYPE = ["arg_attrs", "res_attrs", "op_bundle_sizes", "op_bundle_tags"];
const IN_CALL_SYNTAX = [...IN_CALL_TYPE, "callee", "var_callee_type", "CConv", "TailCallKind"];

export const CallOp = defineOp("llvm.call", {
  summary: "Calls a function by name or, without a name, through the pointer that is its first operand.",
  operands: { callee_operands: variadic(llvmType), ...bundleOperands },
  results: { result: optional(llvmType) },
  properties: {
    callee: optional(flatSymbolRefAttr),
    var_callee_type: optional(typeAttr(llvmFunctionType)),
    TailCallKind: withDefault(TailCallKindAttr, "none"),
    ...fastmath,
    ...calleeProperties,
    ...bundleProperties,
    ...aliasProperties,
  },
  parse(parser) {
    const keywords = { CConv: acceptCase(parser, CConv), TailCallKind: acceptCase(parser, TailCallKind) };
    const pointer = parser.at("%") ? parser.operand() : undefined;
    const callee = pointer ? undefined : parser.symbolName();
    const args = parser.list("()", () => parser.operand());
    const var_callee_type = parser.accept("vararg")
      ? parser.enclosed("()", () => parser.typeThatIs(llvmFunctionType))
      : undefined;
    const bundles = parseBundles(parser);
    const attributes = parser.attrDict();
    parser.expect(":");
    const target = pointer ? [parser.resolve(pointer, parser.typeThatIs(anyPointer))] : [];
    if (pointer) parser.expect(",");
    const { inputs, ...signature } = parseCallType(parser);
    const callee_operands = [...target, ...parser.resolveAll(args, inputs)];
    return { ...keywords, callee, callee_operands, var_callee_type, ...bundles, attributes, ...signature };
  },
  print(call, printer) {
    const { callee, callee_operands, var_callee_type } = call;
    const args = callee === undefined ? callee_operands.slice(1) : callee_operands;
    printer.write(keywordUnless("ccc", call.CConv) + keywordUnless("none", call.TailCallKind));
    printer.print` ${callee === undefined ? callee_operands[0] : symbolName(callee)}(${args})`;
    if (var_callee_type) printer.print` vararg(${var_callee_type})`;
    printBundles(printer, call);
    printer.attrDict(call.op, IN_CALL_SYNTAX);
    printer.write(" : ");
    if (callee === undefined) printer.print`${callee_operands[0].type}, `;
    printCallType(printer, call, args, call.result);
  },
  verifySignature(call) {
    const { op, callee, callee_operands, var_callee_type } = call;
    if (callee === undefined && !callee_operands[0]?.is(LLVMPointerType))
      return "needs the name of a function, or a pointer as its first operand";
    if (var_callee_type && !var_callee_type.isVariadic) return `has vararg(${var_callee_type}), which is not variadic`;
    const args = callee_operands.slice(callee === undefined ? 1 : 0);
    return (var_callee_type && checkCall("its vararg type", var_callee_type, args, op.results)) ?? checkBundles(call);
  },
  verifySymbolUses({ op, callee, callee_operands, var_callee_type }, symbols) {
    if (callee === undefined) return undefined;
    const type = LLVMFuncOp.match(symbols.lookup(op, callee))?.function_type;
    if (!type) return `names ${symbolName(callee)}, which is not an 'llvm.func' of this module`;
    if (type.isVariadic && !var_callee_type) return `calls a variadic function, so it needs vararg(${type})`;
    return checkCall(symbolName(callee), type, callee_operands, op.results);
  },
});

export const CallIntrinsicOp = defineOp("llvm.call_intrinsic", {
  summary: "Calls one of LLVM's intrinsics by name.",
  operands: { args: variadic(llvmType), ...bundleOperands },
  results: { results: optional(llvmType) },
  properties: { intrin: stringAttr, ...fastmath, ...bundleProperties, ...signatureAttributes },
  parse(parser) {
    const intrin = parser.string();
    const names = parser.list("()", () => parser.operand());
    const bundles = parseBundles(parser);
    const attributes = parser.attrDict();
    parser.expect(":");
    const { inputs, result, ...rest } = parseCallType(parser);
    return { intrin, args: parser.resolveAll(names, inputs), ...bundles, attributes, results: result, ...rest };
  },
  print(call, printer) {
    printer.print` ${quote(call.intrin)}(${call.args})`;
    printBundles(printer, call);
    printer.attrDict(call.op, [...IN_CALL_TYPE, "intrin"]);
    printer.write(" : ");
    printCallType(printer, call, call.args, call.results);
  },
  verify: (call) => (call.intrin.startsWith("llvm.") ? checkBundles(call) : "needs a name that starts with 'llvm.'"),
});

export const InlineAsmOp = defineOp("llvm.inline_asm", {
  summary: "Runs a piece of assembly.",
  operands: { operands: variadic(llvmType) },
  results: { res: optional(llvmType) },
  properties: {
    asm_string: stringAttr,
    constraints: stringAttr,
    has_side_effects: unitAttr,
    is_align_stack: unitAttr,
    tail_call_kind: withDefault(TailCallKindAttr, "none"),
    asm_dialect: optional(integerEnumAttr(enumeration("an assembly syntax", ["att", "intel"]))),
    operand_attrs: optional(arrayAttr(anyAttr)),
  },
  effects: (asm) => (asm.has_side_effects ? [{ kind: "read" }, { kind: "write" }] : []),
  format: `(\`has_side_effects\` $has_side_effects^)? (\`is_align_stack\` $is_align_stack^)?
    (\`tail_call_kind\` \`=\` $tail_call_kind^)? (\`asm_dialect\` \`=\` $asm_dialect^)?
    (\`operand_attrs\` \`=\` $operand_attrs^)? attr-dict $asm_string \`,\` $constraints operands
    \`:\` functional-type(operands, results)`,
});

export const VaArgOp = defineOp("llvm.va_arg", {
  summary: "Takes the next argument of a variadic function.",
  operands: { arg: anyPointer },
  results: { res: llvmType },
  format: "$arg attr-dict `:` functional-type($arg, $res)",
});
