import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { IntegerType, typesOf, type Value, type ViewOf } from "../../ir/index.ts";
import { refuseForeignIntrinsic } from "./architectures.ts";
import { addCalleeAttributes, addSignatureAttributes } from "./attributes.ts";
import { type Emitter, type Rule, rule } from "./emitter.ts";
import { addAliasMetadata } from "./metadata.ts";

function typeOfCall(emitter: Emitter, args: readonly Value[], result: Value | undefined): llvm.LLVMFunctionType {
  return llvm.LLVMFunctionType.get(result?.type ?? llvm.LLVMVoidType.get(emitter.ir), typesOf(args));
}

function refuseBundles(emitter: Emitter, { op_bundle_sizes }: llvm.Bundles): void {
  if (op_bundle_sizes.length > 0)
    emitter.fail("has operand bundles, which only 'llvm.intr.assume' can take to LLVM IR");
}

/** C's callers extend an argument to 32 bits, and code from Clang counts on it. Unless told otherwise, it has a sign. */
function extendNarrowArguments({ addon }: Emitter, call: native.Value, args: readonly Value[]): void {
  for (const [i, { type }] of args.entries())
    if (type instanceof IntegerType && type.width < 32) addon.extendArgument(call, i, type.width > 1);
}

function translateCall(call: ViewOf<typeof llvm.CallOp>, emitter: Emitter): native.Value {
  const { callee, callee_operands, TailCallKind } = call;
  refuseBundles(emitter, call);
  const args = callee === undefined ? callee_operands.slice(1) : callee_operands;
  const target =
    callee === undefined
      ? emitter.value(callee_operands[0])
      : emitter.addressOf(callee, llvm.LLVMPointerType.get(emitter.ir));
  const type = emitter.types.function(call.var_callee_type ?? typeOfCall(emitter, args, call.result));
  const values = args.map((argument) => emitter.value(argument));
  const instruction = emitter.withFastMath(emitter.builder.CreateCall(type, target, values));
  if (TailCallKind !== "none") emitter.addon.setTailCallKind(instruction, TailCallKind);
  addCalleeAttributes(emitter, instruction, call);
  addSignatureAttributes(emitter, instruction, args.length);
  if (callee === undefined || !emitter.symbols.get(callee)?.isDefined)
    extendNarrowArguments(emitter, instruction, args);
  addAliasMetadata(emitter, instruction);
  return instruction;
}

function translateAssembly(asm: ViewOf<typeof llvm.InlineAsmOp>, emitter: Emitter): native.Value {
  const { operands, constraints, has_side_effects, is_align_stack } = asm;
  const type = emitter.types.function(typeOfCall(emitter, operands, asm.res));
  // LLVM 14 overlooks this one.
  if (!asm.res && /(^|,)=[^*]/.test(constraints)) emitter.fail("has constraints that do not fit: it has no result");
  const isIntel = asm.asm_dialect === "intel";
  const callee =
    emitter.addon.inlineAsm(type, asm.asm_string, constraints, has_side_effects, is_align_stack, isIntel) ??
    emitter.fail("has constraints that do not fit its operands and result");
  const values = operands.map((operand) => emitter.value(operand));
  const call = emitter.builder.CreateCall(type, callee, values);
  addSignatureAttributes(emitter, call, operands.length, "operand_attrs");
  return call;
}

/** The rules for calls. */
export const callRules: readonly Rule[] = [
  rule(llvm.CallOp, translateCall),
  rule(llvm.InlineAsmOp, translateAssembly),
  rule(llvm.CallIntrinsicOp, (call, emitter) => {
    refuseBundles(emitter, call);
    refuseForeignIntrinsic(emitter, call.intrin);
    const args = call.args.map((argument) => emitter.typed(argument));
    const instruction = emitter.withFastMath(emitter.intrinsic(call.intrin, call.results?.type, args));
    addSignatureAttributes(emitter, instruction, args.length);
    return instruction;
  }),
];
