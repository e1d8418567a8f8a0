import * as checked from "../../../dialects/checked/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { NO_MATCH, StringAttr, type Value } from "../../../ir/index.ts";
import { splitBlock } from "../blocks.ts";
import { callFunction, lookupOrDeclareFunction, stringConstant } from "../declarations.ts";
import { binary, compare, integerConstant, resizeInteger } from "../instructions.ts";
import { type LLVMPattern, type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { newSite, pointerBits, recordOf, withAllocated } from "./records.ts";

const FAIL = "memrefFail";

function toWord(rewriter: LLVMRewriter, arg: Value): Value {
  return resizeInteger(rewriter, arg, rewriter.context.i64, "signed");
}

function callFail(rewriter: LLVMRewriter, operands: readonly Value[]): void {
  const { context } = rewriter;
  const fixed = [llvm.LLVMPointerType.get(context), context.i64];
  const type = llvm.LLVMFunctionType.get(llvm.LLVMVoidType.get(context), fixed, true);
  const declaration = llvm.LLVMFuncOp.match(lookupOrDeclareFunction(rewriter, FAIL, type));
  if (declaration) declaration.passthrough ??= ["cold", "noreturn"].map((name) => StringAttr.get(context, name));
  rewriter.create(llvm.CallOp, { callee: FAIL, callee_operands: operands, var_callee_type: type });
  rewriter.create(llvm.UnreachableOp, {});
}

const lowerAssert = llvmPattern(checked.AssertOp, (check, { condition, values, buffer }, rewriter) => {
  const { region } = rewriter.block;
  if (!region) return NO_MATCH;
  const success = splitBlock(rewriter);
  const end = rewriter.point;
  const failure = rewriter.createBlock(region);
  const fields = [check.kind, check.place, check.origin ?? "", check.message];
  const text = stringConstant(rewriter, "checked.text", fields.map((field) => field.replaceAll("\0", "?")).join("\0"));
  const handle =
    buffer && check.buffer
      ? pointerBits(rewriter, "allocatedPtr", check.buffer.type, buffer)
      : integerConstant(rewriter, rewriter.context.i64, 0);
  callFail(rewriter, [text, handle, ...values.map((value) => toWord(rewriter, value))]);
  rewriter.point = end;
  rewriter.replaceWithNew(check, llvm.CondBrOp, { condition, trueDest: success, falseDest: failure });
});

const lowerTrack = llvmPattern(
  checked.TrackOp,
  ({ op, storage, place, source: { type } }, { source, bytes }, rewriter) => {
    const { i32, i64 } = rewriter.context;
    const operands = [
      newSite(rewriter, storage === "heap"),
      integerConstant(rewriter, i32, checked.storages.toNumber(storage)),
      stringConstant(rewriter, "checked.text", place),
      pointerBits(rewriter, "allocatedPtr", type, source),
      toWord(rewriter, bytes),
    ];
    rewriter.replace(
      op,
      withAllocated(rewriter, type, source, callFunction(rewriter, "memrefTrack", operands, i64)[0]),
    );
  },
);

const lowerUntrack = llvmPattern(
  checked.UntrackOp,
  ({ op, handover, place, source: { type } }, { source }, rewriter) => {
    const { i32, i64 } = rewriter.context;
    const operands = [
      pointerBits(rewriter, "allocatedPtr", type, source),
      pointerBits(rewriter, "alignedPtr", type, source),
      integerConstant(rewriter, i32, checked.handovers.toNumber(handover)),
      stringConstant(rewriter, "checked.text", place),
    ];
    rewriter.replace(
      op,
      withAllocated(rewriter, type, source, callFunction(rewriter, "memrefUntrack", operands, i64)[0]),
    );
  },
);

const lowerIsAlive = llvmPattern(checked.IsAliveOp, ({ op, buffer: { type } }, { buffer }, rewriter) => {
  const bits = pointerBits(rewriter, "allocatedPtr", type, buffer);
  const { isHandle, read } = recordOf(rewriter, bits);
  const isStale = compare(rewriter, "ne", read("current"), bits);
  const isFreed = binary(rewriter, llvm.AndOp, isHandle, isStale);
  rewriter.replaceWithNew(op, llvm.XOrOp, { lhs: isFreed, rhs: integerConstant(rewriter, op.context.i1, 1) });
});

const lowerCapacity = llvmPattern(checked.CapacityOp, ({ op, buffer: { type } }, { buffer }, rewriter) => {
  const { indexType } = rewriter.converter;
  const bits = pointerBits(rewriter, "allocatedPtr", type, buffer);
  const { isHandle, read } = recordOf(rewriter, bits);
  const isCurrent = compare(rewriter, "eq", read("current"), bits);
  rewriter.replaceWithNew(op, llvm.SelectOp, {
    condition: binary(rewriter, llvm.AndOp, isHandle, isCurrent),
    trueValue: resizeInteger(rewriter, read("bytes"), indexType, "unsigned"),
    falseValue: integerConstant(rewriter, indexType, -1),
  });
});

/** The lowerings of the checked dialect. */
export function checkedToLLVMPatterns(): readonly LLVMPattern[] {
  return [lowerAssert, lowerTrack, lowerUntrack, lowerIsAlive, lowerCapacity];
}
