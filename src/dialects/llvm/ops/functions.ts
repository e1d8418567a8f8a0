import {
  anyAttr,
  anyRegion,
  arrayAttr,
  boolAttr,
  checkTypesMatch,
  defineOp,
  dialectAttr,
  type FunctionSignature,
  flatSymbolRefAttr,
  i32ArrayAttr,
  i32Attr,
  i64Attr,
  optional,
  parseFunctionBody,
  parseFunctionSignature,
  printFunctionBody,
  printFunctionSignature,
  signatureAttributes,
  stringAttr,
  symbolName,
  Trait,
  type Type,
  typeAttr,
  typesOf,
  unitAttr,
  verifyFunction,
  withDefault,
} from "../../../ir/index.ts";
import { TargetFeaturesAttr } from "../attributes.ts";
import { CConv, CConvAttr } from "../calling-conventions.ts";
import { acceptCase, FramePointerKindAttr, Linkage, UnnamedAddr, UWTableKindAttr, Visibility } from "../enums.ts";
import { MemoryEffectsAttr } from "../metadata.ts";
import { KEYWORD_PROPERTIES, keywordUnless, symbolProperties } from "../symbols.ts";
import { argumentType, isCompatibleType, llvmFunctionType, llvmType, returnType } from "../type-rules.ts";
import { LLVMFunctionType, LLVMVoidType } from "../types.ts";

/** What both a function and a call may say about the callee. */
export const calleeProperties = {
  CConv: withDefault(CConvAttr, "ccc"),
  memory_effects: optional(MemoryEffectsAttr),
  convergent: unitAttr,
  no_inline: unitAttr,
  always_inline: unitAttr,
  inline_hint: unitAttr,
  no_unwind: unitAttr,
  will_return: unitAttr,
  ...signatureAttributes,
};

const text = optional(stringAttr);

/** What a function may say to the code generator. */
const targetProperties = {
  frame_pointer: optional(FramePointerKindAttr),
  uwtable_kind: optional(UWTableKindAttr),
  target_cpu: text,
  tune_cpu: text,
  target_features: optional(dialectAttr(TargetFeaturesAttr)),
  reciprocal_estimates: text,
  prefer_vector_width: text,
  no_infs_fp_math: optional(boolAttr),
  no_nans_fp_math: optional(boolAttr),
  no_signed_zeros_fp_math: optional(boolAttr),
  denormal_fp_math: text,
  denormal_fp_math_f32: text,
  fp_contract: text,
  instrument_function_entry: text,
  instrument_function_exit: text,
  vscale_range: optional(anyAttr),
  arm_streaming: unitAttr,
  arm_locally_streaming: unitAttr,
  arm_streaming_compatible: unitAttr,
  arm_new_za: unitAttr,
  arm_in_za: unitAttr,
  arm_out_za: unitAttr,
  arm_inout_za: unitAttr,
  arm_preserves_za: unitAttr,
  vec_type_hint: optional(anyAttr),
  work_group_size_hint: optional(i32ArrayAttr),
  reqd_work_group_size: optional(i32ArrayAttr),
  intel_reqd_sub_group_size: optional(i32Attr),
};

function signatureOf(
  func: Pick<FunctionSignature, "arg_attrs" | "res_attrs"> & { function_type: LLVMFunctionType },
): FunctionSignature {
  const { inputs, results, isVariadic } = func.function_type;
  return { inputs, results, isVariadic, arg_attrs: func.arg_attrs, res_attrs: func.res_attrs };
}

function unfitType(inputs: readonly Type[], results: readonly Type[]): Type | undefined {
  return (
    inputs.find((type) => !(isCompatibleType(type) && argumentType.test(type))) ??
    results.find((type) => !(isCompatibleType(type) && returnType.test(type)))
  );
}

const IN_SIGNATURE = [...KEYWORD_PROPERTIES, "function_type", "CConv", "arg_attrs", "res_attrs"];

export const LLVMFuncOp = defineOp("llvm.func", {
  summary: "Defines a function or, without a body, declares one.",
  properties: {
    ...symbolProperties,
    sym_visibility: text,
    function_type: typeAttr(llvmFunctionType),
    ...calleeProperties,
    optimize_none: unitAttr,
    personality: optional(flatSymbolRefAttr),
    garbageCollector: text,
    passthrough: optional(arrayAttr(anyAttr)),
    function_entry_count: optional(i64Attr),
    ...targetProperties,
  },
  regions: { body: anyRegion },
  traits: Trait.Symbol | Trait.IsolatedFromAbove | Trait.AllocationScope | Trait.AffineScope,
  verifySignature(func) {
    if (func.linkage === "common") return "cannot have the linkage 'common', which is for variables";
    if (func.no_inline && func.always_inline) return "cannot be both 'no_inline' and 'always_inline'";
    if (func.optimize_none && !func.no_inline) return "is 'optimize_none', so it must be 'no_inline' too";
    const unfit = unfitType(func.function_type.inputs, func.function_type.results);
    return unfit && `cannot take or return ${unfit}`;
  },
  verify(func) {
    const { linkage, body } = func;
    if (body.isEmpty && linkage !== "external" && linkage !== "extern_weak")
      return `has no body, so its linkage must be 'external' or 'extern_weak', not '${linkage}'`;
    return verifyFunction(func.op, signatureOf(func), body);
  },
  parse(parser) {
    const keywords = {
      linkage: acceptCase(parser, Linkage),
      visibility_: acceptCase(parser, Visibility),
      unnamed_addr: acceptCase(parser, UnnamedAddr) ?? "none",
      CConv: acceptCase(parser, CConv),
      sym_name: parser.symbolName(),
    };
    const start = parser.offset;
    const { named, inputs, results, isVariadic, arg_attrs, res_attrs } = parseFunctionSignature(parser, true);
    if (results.length > 1) parser.fail("an LLVM function has at most one result: return a struct", start);
    const unfit = unfitType(inputs, results);
    if (unfit) parser.fail(`an LLVM function cannot take or return ${unfit}`, start);
    const function_type = LLVMFunctionType.get(results[0] ?? LLVMVoidType.get(parser.context), inputs, isVariadic);
    const attributes = parser.attrDictWithKeyword();
    return { ...keywords, function_type, arg_attrs, res_attrs, attributes, body: parseFunctionBody(parser, named) };
  },
  print(func, printer) {
    printer.write(keywordUnless("external", func.linkage) + keywordUnless("default", func.visibility_));
    printer.write(keywordUnless("none", func.unnamed_addr) + keywordUnless("ccc", func.CConv));
    printer.write(` ${symbolName(func.sym_name)}`);
    printFunctionSignature(printer, signatureOf(func), func.body);
    printer.attrDictWithKeyword(func.op, IN_SIGNATURE);
    printFunctionBody(printer, func.body);
  },
});

export const ReturnOp = defineOp("llvm.return", {
  summary: "Leaves a function with its result, or gives a global its initial value.",
  operands: { arg: optional(llvmType) },
  traits: Trait.Pure | Trait.ReturnLike,
  format: "attr-dict ($arg^ `:` type($arg))?",
  verify({ op }) {
    const func = LLVMFuncOp.match(op.findAncestor((parent) => parent.info === LLVMFuncOp));
    if (!func) return undefined;
    const declares = `${symbolName(func.sym_name)} declares`;
    return checkTypesMatch("returns", "value", typesOf(op.operands), declares, func.function_type.results);
  },
});
