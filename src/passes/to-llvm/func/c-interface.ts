// `_mlir_ciface_f` is `f` as C sees it: each memref is a pointer to its descriptor, and a struct is returned through a first argument.
import * as func from "../../../dialects/func/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import {
  CompileError,
  type DictionaryAttr,
  isMemRefType,
  noteAt,
  opError,
  symbolName,
  type Type,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";
import { alloca, indexConstant, load, store } from "../instructions.ts";
import type { LLVMRewriter } from "../pattern.ts";
import { C_WRAPPER_PREFIX } from "../slot-lifetimes.ts";
import { unpackArgument } from "./arguments.ts";

type LLVMFunc = ViewOf<typeof llvm.LLVMFuncOp>;

function call(rewriter: LLVMRewriter, callee: LLVMFunc, callee_operands: readonly Value[]): Value | undefined {
  const { sym_name, CConv, function_type } = callee;
  return rewriter.create(llvm.CallOp, { callee: sym_name, CConv, callee_operands, result: function_type.results[0] })
    .result;
}

/** Gives `wrapper` a body that calls `lowered`, for C to call. */
function callFromC(rewriter: LLVMRewriter, inputs: readonly Type[], lowered: LLVMFunc, wrapper: LLVMFunc): void {
  const parameters = [...rewriter.createBlock(wrapper.body, wrapper.function_type.inputs).arguments];
  const output = parameters.length > inputs.length ? parameters.shift() : undefined;
  const operands = inputs.flatMap((type, i) =>
    isMemRefType(type)
      ? unpackArgument(rewriter, type, load(rewriter, rewriter.convertType(type), parameters[i]), false)
      : parameters[i],
  );
  const result = call(rewriter, lowered, operands);
  if (output && result) store(rewriter, result, output);
  rewriter.create(llvm.ReturnOp, { arg: output ? undefined : result });
}

/** Gives `lowered` a body that calls `wrapper`, which C defines. */
function callIntoC(rewriter: LLVMRewriter, inputs: readonly Type[], lowered: LLVMFunc, wrapper: LLVMFunc): void {
  const { converter } = rewriter;
  const { result: resultType, inputs: parameterTypes } = lowered.function_type;
  const parameters: Value[] = [...rewriter.createBlock(lowered.body, parameterTypes).arguments];
  const slotFor = (type: Type): Value => alloca(rewriter, type, indexConstant(rewriter, converter.indexType, 1));
  const output = resultType instanceof llvm.LLVMStructType ? slotFor(resultType) : undefined;
  const operands = inputs.map((type) => {
    const parts = parameters.splice(0, converter.convertArgumentType(type, false)?.length);
    const descriptor = converter.packArgument(rewriter, type, parts);
    if (!descriptor) return parts[0];
    const slot = slotFor(descriptor.type);
    store(rewriter, descriptor, slot);
    return slot;
  });
  const result = call(rewriter, wrapper, output ? [output, ...operands] : operands);
  rewriter.create(llvm.ReturnOp, { arg: output ? load(rewriter, resultType, output) : result });
  lowered.linkage = "private";
}

/** Adds the C form of a function: a definition if the function has a body, and otherwise a declaration, which it then calls. */
export function addCInterface(
  rewriter: LLVMRewriter,
  source: ViewOf<typeof func.FuncOp>,
  lowered: LLVMFunc,
  attributes: DictionaryAttr,
): void {
  const { context } = rewriter;
  const {
    op,
    function_type: { inputs },
    arg_attrs,
    res_attrs,
  } = source;
  const sym_name = C_WRAPPER_PREFIX + source.sym_name;
  const symbols = rewriter.symbols.around(op);
  const rival = symbols?.lookup(sym_name);
  if (rival)
    throw new CompileError(
      opError(
        op,
        `needs the name ${symbolName(sym_name)} for its C interface`,
        noteAt(rival.loc, "this has that name"),
      ),
    );

  const pointer = llvm.LLVMPointerType.get(context);
  const parameters = inputs.map((type) => (isMemRefType(type) ? pointer : rewriter.convertType(type)));
  const { result } = lowered.function_type;
  const signature =
    result instanceof llvm.LLVMStructType
      ? {
          function_type: llvm.LLVMFunctionType.get(llvm.LLVMVoidType.get(context), [pointer, ...parameters]),
          arg_attrs: arg_attrs && [context.emptyDictionary, ...arg_attrs],
        }
      : { function_type: llvm.LLVMFunctionType.get(result, parameters), arg_attrs, res_attrs };
  const isExternal = lowered.body.isEmpty;
  const wrapper = rewriter.create(llvm.LLVMFuncOp, {
    sym_name,
    sym_visibility: lowered.sym_visibility,
    ...signature,
    attributes,
  });
  symbols?.add(wrapper.op);
  (isExternal ? callIntoC : callFromC)(rewriter, inputs, lowered, wrapper);
}

export const requestCWrappers = definePass("llvm-request-c-wrappers", {
  summary: "Marks every function so that its lowering adds an interface for C.",
  anchor: "func.func",
  run: (op) => op.setAttribute(func.EMIT_C_INTERFACE, op.context.unit),
});
