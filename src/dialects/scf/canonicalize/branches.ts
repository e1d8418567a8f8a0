import {
  constantInteger,
  defineFold,
  type Fold,
  IN_PLACE,
  InsertionPoint,
  NO_MATCH,
  type Operation,
  Region,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  typesOf,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import * as arith from "../../arith/index.ts";
import * as cf from "../../cf/index.ts";
import * as func from "../../func/index.ts";
import { caseValues, ExecuteRegionOp, IfOp, IndexSwitchOp } from "../branches.ts";
import { terminatorOf, YieldOp, yieldedBy } from "../yield.ts";
import { inlineYielding, isIdle, replaceUsesIn, replaceWithRegion, takeRegion } from "./regions.ts";

type If = ViewOf<typeof IfOp>;

/** `x`, if `condition` is `x xor true`. */
function negated(condition: Value): Value | undefined {
  const xor = arith.XOrIOp.producerOf(condition);
  return xor && constantInteger(xor.rhs) === -1n ? xor.lhs : undefined;
}

/** Swaps the regions of an `scf.if` on a negated condition. */
export const foldIf: Fold = defineFold(IfOp, ({ op, condition, thenRegion, elseRegion }) => {
  const opposite = negated(condition);
  if (!opposite || elseRegion.isEmpty) return undefined;
  const [thenBlock, elseBlock] = [thenRegion.entry, elseRegion.entry];
  op.operandUses[0].set(opposite);
  thenRegion.insert(elseBlock);
  elseRegion.insert(thenBlock);
  return IN_PLACE;
});

/** The `scf.if` that `op` is, if it tests `condition` or its opposite. */
function testing(condition: Value, op: Operation | undefined): If | undefined {
  const branch = IfOp.match(op);
  const tested = branch?.condition;
  return tested && (tested === condition || negated(tested) === condition || negated(condition) === tested)
    ? branch
    : undefined;
}

/** One region with the ops of the side that each of `branches` takes, which yields all that they did. */
function concatenate(b: Rewriter, branches: readonly If[], sideOf: (branch: If) => Region): Region {
  const sides = branches.filter((branch) => !sideOf(branch).isEmpty);
  if (sides.length === 0) return new Region();
  const joined = takeRegion(sideOf(sides[0]));
  const ending = terminatorOf(joined);
  const yielded = new Map(sides[0].results.map((result) => [result, ending.operand(result.index)]));
  for (const branch of sides.slice(1)) {
    sideOf(branch).walk((op) => {
      for (const use of op.operandUses) {
        const known = yielded.get(use.value);
        if (known) b.modify(op, () => use.set(known));
      }
    });
    const values = inlineYielding(b, sideOf(branch), InsertionPoint.before(ending));
    for (const result of branch.results) yielded.set(result, values[result.index]);
  }
  b.modify(ending, () => ending.setOperands([...yielded.values()]));
  return joined;
}

/** Joins a run of neighbours that test the same condition, or opposite ones. */
const combineNeighbours = rewritePattern(IfOp, (branch, b) => {
  let first = branch;
  for (let earlier: If | undefined = branch; earlier; earlier = testing(first.condition, first.op.previous))
    first = earlier;
  if (first === branch) return NO_MATCH;
  const { condition } = first;
  const run: If[] = [];
  for (let next: If | undefined = first; next; next = testing(condition, next.op.next)) run.push(next);
  const [thenRegion, elseRegion] = [true, false].map((holds) =>
    concatenate(b, run, (each) => ((each.condition === condition) === holds ? each.thenRegion : each.elseRegion)),
  );
  const results = typesOf(run.flatMap((each) => each.results));
  const joined = b.at(InsertionPoint.before(first.op), () =>
    b.create(IfOp, { condition, results, thenRegion, elseRegion }),
  );
  let end = 0;
  for (const each of run) b.replace(each, joined.op.results.slice(end, (end += each.op.resultCount)));
});

/** `if a { if b { ... } }` becomes `if a && b { ... }`, where both fall back on the same values. */
const combineNested = rewritePattern(IfOp, (outer, b) => {
  const inner = IfOp.match(outer.thenRegion.entry.first);
  if (!inner || inner.op.next?.next || !isIdle(outer.elseRegion) || !isIdle(inner.elseRegion)) return NO_MATCH;
  const yielded = yieldedBy(outer.thenRegion);
  const fallback = outer.elseRegion.isEmpty ? [] : yieldedBy(outer.elseRegion);
  const isInner = (value: Value): boolean => value.definingOp === inner.op;
  if (yielded.some((value, i) => isInner(value) && yieldedBy(inner.elseRegion)[value.index] !== fallback[i]))
    return NO_MATCH;

  const condition = b.value(arith.AndIOp, { lhs: outer.condition, rhs: inner.condition });
  const ending = terminatorOf(inner.thenRegion);
  b.modify(ending, () =>
    ending.setOperands(yielded.map((value) => (isInner(value) ? ending.operand(value.index) : value))),
  );
  const { op, results } = b.create(IfOp, {
    condition,
    results: typesOf(yielded),
    thenRegion: takeRegion(inner.thenRegion),
    elseRegion: yielded.length > 0 ? takeRegion(outer.elseRegion) : new Region(),
  });
  // A value that the inner op does not give depends on the outer condition alone.
  const replacement = (value: Value, i: number): Value =>
    isInner(value) ? results[i] : select(b, outer, value, fallback[i]);
  b.replace(
    outer,
    b.at(InsertionPoint.before(op), () => yielded.map(replacement)),
  );
});

function select(b: Rewriter, { condition }: If, true_value: Value, false_value: Value): Value {
  return true_value === false_value ? true_value : b.value(arith.SelectOp, { condition, true_value, false_value });
}

/** Inside each region, the condition is known. */
const propagateCondition = rewritePattern(IfOp, ({ op, condition }, b) => {
  if (constantInteger(condition) !== undefined) return NO_MATCH;
  const changed = op.regions.map((region, i) =>
    replaceUsesIn(b, region, condition, () => arith.constant(b, condition.type, 1 - i)),
  );
  return changed.includes(true) ? undefined : NO_MATCH;
});

/** A result that only picks between two values from outside needs no branch. */
const pickWithoutBranching = rewritePattern(IfOp, (branch, b) => {
  const { op, results, thenRegion, elseRegion } = branch;
  if (results.length === 0) return NO_MATCH;
  const [whenTrue, whenFalse] = [yieldedBy(thenRegion), yieldedBy(elseRegion)];
  const picks = results.filter(
    ({ hasUses, index }) => hasUses && whenTrue[index].region !== thenRegion && whenFalse[index].region !== elseRegion,
  );
  if (picks.length === 0) return NO_MATCH;
  for (const result of picks)
    b.replaceAllUses(result, select(b, branch, whenTrue[result.index], whenFalse[result.index]));
  b.modify(op, () => {});
});

const dropIdleElse = rewritePattern(IfOp, ({ op, results, elseRegion }, b) => {
  if (results.length > 0 || elseRegion.isEmpty || !isIdle(elseRegion)) return NO_MATCH;
  b.modify(op, () => b.eraseBlock(elseRegion.entry));
});

const takeKnownBranch = rewritePattern(IfOp, ({ op, condition, thenRegion, elseRegion }, b) => {
  const known = constantInteger(condition);
  if (known === undefined) return NO_MATCH;
  const taken = known === 0n ? elseRegion : thenRegion;
  if (taken.isEmpty) b.erase(op);
  else replaceWithRegion(b, op, taken);
});

const takeKnownCase = rewritePattern(IndexSwitchOp, ({ op, arg, caseRegions, defaultRegion }, b) => {
  const known = constantInteger(arg);
  if (known === undefined) return NO_MATCH;
  replaceWithRegion(b, op, caseRegions[caseValues(op).indexOf(known)] ?? defaultRegion);
});

const inlineExecuteRegion = rewritePattern(ExecuteRegionOp, ({ op, no_inline, region }, b) => {
  if (no_inline) return NO_MATCH;
  if (region.hasOneBlock && region.entry.last?.info === YieldOp) return replaceWithRegion(b, op, region);
  if (op.parentOp?.info !== func.FuncOp && op.parentOp?.info !== ExecuteRegionOp) return NO_MATCH;
  const rest = b.block.splitBefore(op.next);
  b.create(cf.BranchOp, { dest: region.entry });
  for (const exit of region.blocks.flatMap((block) => YieldOp.match(block.last) ?? []))
    b.at(InsertionPoint.before(exit.op), () =>
      b.replaceWithNew(exit, cf.BranchOp, { dest: rest, destOperands: exit.results }),
    );
  op.parentRegion?.takeBlocks(region, rest);
  b.replace(
    op,
    op.results.map(({ type }) => rest.addArgument(type, op.loc)),
  );
});

/** Simplifies `scf.if`, `scf.index_switch` and `scf.execute_region`. */
export const branchPatterns: readonly RewritePattern[] = [
  combineNeighbours,
  combineNested,
  propagateCondition,
  pickWithoutBranching,
  dropIdleElse,
  takeKnownBranch,
  takeKnownCase,
  inlineExecuteRegion,
];
