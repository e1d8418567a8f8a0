import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { type Block, BranchLike, type Operation, type Value } from "../../ir/index.ts";
import { type Emitter, type Rule, rule } from "./emitter.ts";
import { addFlagMetadata, addLoopMetadata } from "./metadata.ts";

/** Feeds `operands` to the phis of `successor`, as coming from the current block. */
function addEdge(emitter: Emitter, successor: Block, operands: readonly Value[]): native.BasicBlock {
  const { block, phis } = emitter.blocks.get(successor) ?? emitter.fail("branches out of its function");
  for (const [i, phi] of phis.entries()) phi.addIncoming(emitter.value(operands[i]), emitter.block);
  return block;
}

/**
 * Where each edge of a branch leads. A phi has one value for each predecessor, so a second edge to a block with
 * arguments goes through a block of its own.
 */
function addEdges(emitter: Emitter, branch: Operation): native.BasicBlock[] {
  const model = BranchLike.of(branch);
  const source = emitter.block;
  const seen = new Set<Block>();
  return branch.successors.map((successor, i) => {
    const operands = model?.operandsFor(i) ?? [];
    const isRepeated = operands.length > 0 && seen.has(successor);
    seen.add(successor);
    if (!isRepeated) return addEdge(emitter, successor, operands);
    const detour = emitter.newBlock();
    emitter.block = detour;
    emitter.builder.CreateBr(addEdge(emitter, successor, operands));
    emitter.block = source;
    return detour;
  });
}

function addWeights(emitter: Emitter, branch: native.Value, weights: readonly number[] | undefined): void {
  if (weights) addFlagMetadata(emitter, branch, "prof", ["branch_weights", ...weights]);
}

/** The rules for terminators. */
export const controlFlowRules: readonly Rule[] = [
  rule(llvm.BrOp, ({ dest, destOperands, loop_annotation }, e) => {
    addLoopMetadata(e, e.builder.CreateBr(addEdge(e, dest, destOperands)), loop_annotation);
    return undefined;
  }),
  rule(llvm.CondBrOp, ({ op, condition, loop_annotation, branch_weights }, e) => {
    const [whenTrue, whenFalse] = addEdges(e, op);
    const branch = e.builder.CreateCondBr(e.value(condition), whenTrue, whenFalse);
    addLoopMetadata(e, branch, loop_annotation);
    addWeights(e, branch, branch_weights);
    return undefined;
  }),
  rule(llvm.SwitchOp, ({ op, value, case_values, branch_weights }, e) => {
    const [otherwise, ...targets] = addEdges(e, op);
    const branch = e.builder.CreateSwitch(e.value(value), otherwise, targets.length);
    const seen = new Set<bigint>();
    for (const [i, target] of targets.entries()) {
      const bits = case_values?.bitsAt(i) ?? 0n;
      if (seen.has(bits)) e.fail(`has the case ${BigInt.asIntN(value.type.width, bits)} twice`);
      seen.add(bits);
      const label = e.constants.of(value.type, bits);
      if (label instanceof e.api.ConstantInt) branch.addCase(label, target);
    }
    addWeights(e, branch, branch_weights);
    return undefined;
  }),
  rule(llvm.ReturnOp, ({ arg }, e) => (arg ? e.builder.CreateRet(e.value(arg)) : e.builder.CreateRetVoid())),
  rule(llvm.UnreachableOp, (_, e) => e.builder.CreateUnreachable()),
];
