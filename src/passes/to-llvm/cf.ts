import * as cf from "../../dialects/cf/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { type Block, DenseElementsAttr, NO_MATCH, type Operation } from "../../ir/index.ts";
import { ConversionTarget } from "../framework/conversion/index.ts";
import { definePass } from "../framework/pass.ts";
import { splitBlock } from "./blocks.ts";
import { callFunction, stringConstant } from "./declarations.ts";
import { convertLikeUpstream, indexBitwidth, type LLVMPattern, type LLVMRewriter, llvmPattern } from "./pattern.ts";

/** Gives the arguments of a block their LLVM types, unless another branch to it has done so. */
export function convertBlockArguments(rewriter: LLVMRewriter, block: Block): void {
  let changes = false;
  for (const { type } of block.arguments) {
    const converted = rewriter.converter.convertType(type);
    if (!converted) return;
    changes ||= converted !== type;
  }
  if (changes) rewriter.convertSignature(block);
}

function convertSuccessors(rewriter: LLVMRewriter, branch: Operation): void {
  for (const { value: block } of branch.successorUses) convertBlockArguments(rewriter, block);
}

const lowerBranch = llvmPattern(cf.BranchOp, ({ op, dest }, { destOperands }, rewriter) => {
  convertSuccessors(rewriter, op);
  rewriter.replaceWithNew(op, llvm.BrOp, { dest, destOperands, attributes: op.attributes });
});

const lowerCondBranch = llvmPattern(
  cf.CondBranchOp,
  ({ op, trueDest, falseDest, branch_weights }, { condition, trueDestOperands, falseDestOperands }, rewriter) => {
    convertSuccessors(rewriter, op);
    const weights = branch_weights?.length ? branch_weights : undefined;
    rewriter.replaceWithNew(op, llvm.CondBrOp, {
      condition,
      trueDestOperands,
      falseDestOperands,
      trueDest,
      falseDest,
      branch_weights: weights,
      attributes: op.attributes,
    });
  },
);

const lowerSwitch = llvmPattern(cf.SwitchOp, (branch, { flag, defaultOperands, caseOperands }, rewriter) => {
  const { op, defaultDestination, caseDestinations, case_operand_segments, case_values: cases } = branch;
  convertSuccessors(rewriter, op);
  // The flag may have lost its signedness.
  const case_values = cases && DenseElementsAttr.fromBytes(cases.type.with({ elementType: flag.type }), cases.bytes);
  rewriter.replaceWithNew(op, llvm.SwitchOp, {
    value: flag,
    defaultDestination,
    defaultOperands,
    caseDestinations,
    caseOperands,
    case_operand_segments,
    case_values,
  });
});

const lowerAssert = llvmPattern(cf.AssertOp, ({ op, msg }, { arg }, rewriter) => {
  const { block } = rewriter;
  if (!block.region) return NO_MATCH;
  const success = splitBlock(rewriter);
  const end = rewriter.point;
  const failure = rewriter.createBlock(block.region);
  const { imitateUpstream } = rewriter.converter.options;
  // MLIR declares `puts` without its result, which WebAssembly's linker takes for another function.
  callFunction(
    rewriter,
    "puts",
    [stringConstant(rewriter, "assert_msg", msg)],
    imitateUpstream ? undefined : op.context.i32,
  );
  // `abort` drops what is buffered, which in a pipe or a file includes the message.
  if (!imitateUpstream) {
    const everyStream = rewriter.value(llvm.ZeroOp, { res: llvm.LLVMPointerType.get(op.context) });
    callFunction(rewriter, "fflush", [everyStream], op.context.i32);
  }
  callFunction(rewriter, "abort", []);
  rewriter.create(llvm.UnreachableOp, {});
  rewriter.point = end;
  rewriter.replaceWithNew(op, llvm.CondBrOp, { condition: arg, trueDest: success, falseDest: failure });
});

/** The lowerings of the cf dialect. */
export function cfToLLVMPatterns(): readonly LLVMPattern[] {
  return [lowerBranch, lowerCondBranch, lowerSwitch, lowerAssert];
}

export const convertCFToLLVM = definePass("convert-cf-to-llvm", {
  summary: "Lowers branches and assertions to the LLVM dialect.",
  anchor: "builtin.module",
  isSeparable: true,
  options: { indexBitwidth },
  run(module, options) {
    // Unlike the other lowerings, this one does not fold the ops of other dialects.
    const target = new ConversionTarget().undecided(cf.dialect).otherwise(true);
    convertLikeUpstream(module, cfToLLVMPatterns(), options, { target });
  },
});
