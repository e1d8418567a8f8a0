import {
  constantInteger,
  type MatchResult,
  NO_MATCH,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  sameElements,
  type Value,
  type ViewOf,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { jump, mergeBlocks, onlyPredecessor, skipEmptyBlocks, type Target } from "./edges.ts";
import { AssertOp, BranchOp, CondBranchOp, SwitchOp } from "./ops.ts";
import { caseArguments, casesOf, type SwitchCase } from "./switch-cases.ts";

type CondBranch = ViewOf<typeof CondBranchOp>;
type Switch = ViewOf<typeof SwitchOp>;

const sameTarget = (a: Target, b: Target): boolean => a.block === b.block && sameElements(a.operands, b.operands);
const defaultOf = (op: Switch): Target => ({ block: op.defaultDestination, operands: op.defaultOperands });
const sidesOf = (op: CondBranch): [Target, Target] => [
  { block: op.trueDest, operands: op.trueDestOperands },
  { block: op.falseDest, operands: op.falseDestOperands },
];

const dropTrueAssertion = rewritePattern(AssertOp, (op, rewriter) =>
  constantInteger(op.arg) ? rewriter.erase(op) : NO_MATCH,
);

const simplifyBranch = rewritePattern(BranchOp, (branch, rewriter) => {
  if (mergeBlocks(branch, rewriter)) return;
  const target = skipEmptyBlocks({ block: branch.dest, operands: branch.destOperands }, rewriter);
  return target ? jump(branch, target, rewriter) : NO_MATCH;
});

const takeConstantSide = rewritePattern(CondBranchOp, (op, rewriter) => {
  const condition = constantInteger(op.condition);
  return condition === undefined ? NO_MATCH : jump(op, sidesOf(op)[condition ? 0 : 1], rewriter);
});

const skipEmptySides = rewritePattern(CondBranchOp, (op, rewriter) => {
  const sides = sidesOf(op);
  const [yes, no] = sides.map((side) => skipEmptyBlocks(side, rewriter) ?? side);
  if (yes === sides[0] && no === sides[1]) return NO_MATCH;
  const { condition, branch_weights } = op;
  const [trueDest, trueDestOperands, falseDest, falseDestOperands] = [yes.block, yes.operands, no.block, no.operands];
  rewriter.replaceWithNew(op, CondBranchOp, {
    condition,
    branch_weights,
    trueDest,
    trueDestOperands,
    falseDest,
    falseDestOperands,
  });
});

/** `cond_br %c, ^a(%x), ^a(%y)` becomes `br ^a(select %c, %x, %y)`. */
const joinEqualSides = rewritePattern(CondBranchOp, (op, rewriter) => {
  const [yes, no] = sidesOf(op);
  if (yes.block !== no.block) return NO_MATCH;
  if (!sameTarget(yes, no) && yes.block.predecessors.some((from) => from !== op.op.block)) return NO_MATCH;
  const choose = (true_value: Value, i: number): Value =>
    true_value === no.operands[i]
      ? true_value
      : rewriter.value(arith.SelectOp, { condition: op.condition, true_value, false_value: no.operands[i] });
  jump(op, { block: yes.block, operands: yes.operands.map(choose) }, rewriter);
});

const takeKnownSide = rewritePattern(CondBranchOp, (op, rewriter) => {
  const earlier = CondBranchOp.match(onlyPredecessor(op.op.block)?.last);
  return earlier?.condition === op.condition
    ? jump(op, sidesOf(op)[earlier.trueDest === op.op.block ? 0 : 1], rewriter)
    : NO_MATCH;
});

/** In a block that only one side leads to, the condition is known. */
const propagateCondition = rewritePattern(CondBranchOp, (op, rewriter) => {
  let result: MatchResult = NO_MATCH;
  for (const [side, { block }] of sidesOf(op).entries()) {
    const uses = onlyPredecessor(block)
      ? block.ops.flatMap((user) => user.operandUses.filter(({ value }) => value === op.condition))
      : [];
    if (uses.length === 0) continue;
    const known = arith.constant(rewriter, rewriter.context.i1, 1 - side);
    for (const use of uses) rewriter.modify(use.owner, () => use.set(known));
    result = undefined;
  }
  return result;
});

function rebuildSwitch(op: Switch, fallback: Target, cases: readonly SwitchCase[], rewriter: Rewriter): void {
  const defaults = { defaultDestination: fallback.block, defaultOperands: fallback.operands };
  rewriter.replaceWithNew(op, SwitchOp, { flag: op.flag, ...defaults, ...caseArguments(op.flag.type, cases) });
}

/** The value that the flag must have where `op` stands, and the values that it cannot have. */
function flagFacts(op: Switch): { known?: bigint; excluded?: ReadonlySet<bigint> } {
  const constant = constantInteger(op.flag);
  if (constant !== undefined) return { known: BigInt.asUintN(op.flag.type.width, constant) };
  const earlier = SwitchOp.match(onlyPredecessor(op.op.block)?.last);
  const cases = earlier?.flag === op.flag ? casesOf(earlier) : [];
  return {
    known: cases.find(({ block }) => block === op.op.block)?.value,
    excluded: new Set(cases.map(({ value }) => value)),
  };
}

const simplifySwitch = rewritePattern(SwitchOp, (op, rewriter) => {
  const [fallback, cases] = [defaultOf(op), casesOf(op)];
  const { known, excluded } = flagFacts(op);
  if (known !== undefined || cases.length === 0)
    return jump(op, cases.find(({ value }) => value === known) ?? fallback, rewriter);
  const possible = cases.filter((each) => !sameTarget(each, fallback) && !excluded?.has(each.value));
  if (possible.length < cases.length) return rebuildSwitch(op, fallback, possible, rewriter);
  const shortcuts = [fallback, ...cases].map((edge) => skipEmptyBlocks(edge, rewriter));
  if (!shortcuts.some(Boolean)) return NO_MATCH;
  const direct = cases.map((each, i) => ({ ...each, ...shortcuts[i + 1] }));
  rebuildSwitch(op, shortcuts[0] ?? fallback, direct, rewriter);
});

/** Shortens and straightens branches. */
export const canonicalizations: readonly RewritePattern[] = [
  dropTrueAssertion,
  simplifyBranch,
  takeConstantSide,
  skipEmptySides,
  joinEqualSides,
  takeKnownSide,
  propagateCondition,
  simplifySwitch,
];
