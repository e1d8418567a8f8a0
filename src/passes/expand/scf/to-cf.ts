import * as arith from "../../../dialects/arith/index.ts";
import * as cf from "../../../dialects/cf/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  type Block,
  CompileError,
  DenseElementsAttr,
  foldOp,
  IN_PLACE,
  InsertionPoint,
  type Operation,
  type OpInfo,
  opError,
  type Region,
  type RewritePattern,
  Rewriter,
  rewritePattern,
  type Value,
  VectorType,
  type ViewOf,
} from "../../../ir/index.ts";
import { booleanOption, IGNORED } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import { inlineAfter, replaceTerminator } from "./blocks.ts";
import { forallToFor } from "./forall.ts";
import { lowerFor, lowerForExactly, lowerWhile } from "./loops.ts";

/** Inlines `regions` after `op`, with each yield turned into a jump to a block that takes the results; gives that block. */
function inlineBranches(op: Operation, b: Rewriter, regions: readonly Region[]): Block {
  const exits = regions.flatMap((region) => region.blocks.flatMap((block) => scf.YieldOp.match(block.last) ?? []));
  const dest = inlineAfter(op, b, regions);
  for (const result of op.results) result.replaceAllUsesWith(dest.addArgument(result.type, op.loc));
  for (const exit of exits)
    replaceTerminator(b, exit.op, () => b.create(cf.BranchOp, { dest, destOperands: exit.results }));
  return dest;
}

function lowerIf(branch: ViewOf<typeof scf.IfOp>, b: Rewriter): void {
  const { op } = branch;
  while (foldOp(op) === IN_PLACE);
  const [trueDest, elseBlock] = [branch.thenRegion.entry, branch.elseRegion.first];
  const join = inlineBranches(op, b, op.regions);
  // MLIR gives the results a block of their own.
  if (op.results.length > 0) {
    const dest = join.splitBefore(join.first);
    b.at(InsertionPoint.atEnd(join), () => b.create(cf.BranchOp, { dest }));
  }
  b.create(cf.CondBranchOp, { condition: branch.condition, trueDest, falseDest: elseBlock ?? join });
  b.erase(op);
}

function lowerIndexSwitch(
  { op, arg, caseRegions, defaultRegion }: ViewOf<typeof scf.IndexSwitchOp>,
  b: Rewriter,
): void {
  const { i64 } = op.context;
  const values = scf.caseValues(op);
  const [defaultDestination, ...caseDestinations] = op.regions.map((region) => region.entry);
  inlineBranches(op, b, [...caseRegions, defaultRegion]);
  b.create(cf.SwitchOp, {
    flag: b.value(arith.IndexCastOp, { in: arg, out: i64 }),
    case_values:
      values.length > 0 ? DenseElementsAttr.fromBits(VectorType.get([values.length], i64), values) : undefined,
    case_operand_segments: values.map(() => 0),
    defaultDestination,
    caseDestinations,
  });
  b.erase(op);
}

function lowerExecuteRegion({ op, region }: ViewOf<typeof scf.ExecuteRegionOp>, b: Rewriter): void {
  const dest = region.entry;
  inlineBranches(op, b, [region]);
  b.create(cf.BranchOp, { dest });
  b.erase(op);
}

/** Replaces an `scf.parallel` with a nest of `scf.for`, which carries the reductions' values. */
export function parallelToFor(loop: ViewOf<typeof scf.ParallelOp>, b: Rewriter): void {
  const { lowerBound, upperBound, region } = loop;
  const ranges = loop.step.map((step, i) => ({ lowerBound: lowerBound[i], upperBound: upperBound[i], step }));
  const body = (counters: readonly Value[], totals: readonly Value[]): Value[] =>
    scf.inlineParallelBody(b, region, counters, totals);
  b.replace(loop, scf.buildLoopNest(b, ranges, body, loop.initVals));
}

function byRoot(...patterns: RewritePattern[]): ReadonlyMap<OpInfo, RewritePattern> {
  return new Map(patterns.map((pattern) => [pattern.root, pattern]));
}

const TO_LOOP_NEST = byRoot(rewritePattern(scf.ParallelOp, parallelToFor), rewritePattern(scf.ForallOp, forallToFor));

function branchLowerings(exact: boolean): ReadonlyMap<OpInfo, RewritePattern> {
  return byRoot(
    rewritePattern(scf.ForOp, exact ? lowerForExactly : lowerFor),
    rewritePattern(scf.WhileOp, lowerWhile),
    rewritePattern(scf.IfOp, lowerIf),
    rewritePattern(scf.IndexSwitchOp, lowerIndexSwitch),
    rewritePattern(scf.ExecuteRegionOp, lowerExecuteRegion),
  );
}

function requireRoomForBlocks(op: Operation): void {
  const parent = op.parentOp;
  if (!parent || parent.info.regions.fields.every(({ rule }) => rule.maxBlocks > 1)) return;
  const advice = parent.parentOp ? "lower that op first" : "put it in a function";
  throw new CompileError(
    opError(op, `cannot become branches inside '${parent.name}', which holds one block; ${advice}`),
  );
}

/** Replaces all scf ops inside `root` with blocks and branches. */
export function lowerStructuredControlFlow(root: Operation, { exact = true } = {}): void {
  const lowerings = branchLowerings(exact);
  const rewriter = new Rewriter(root.context);
  const apply = (pattern: RewritePattern, op: Operation): void => {
    rewriter.point = InsertionPoint.before(op);
    rewriter.loc = op.loc;
    pattern.apply(op, rewriter);
  };
  // Outer ops go before inner ones, and later ops before earlier ones. That way no op or block is moved again and
  // again as the block around it is split.
  const pending: Operation[] = [];
  const enqueue = (op: Operation): void => {
    if (op.regions.length > 0) pending.push(op);
  };
  for (const region of root.regions) region.forEachOp(enqueue);
  for (let op = pending.pop(); op; op = pending.pop()) {
    const toLoopNest = TO_LOOP_NEST.get(op.info);
    if (toLoopNest) {
      const { previous, next, block } = op;
      apply(toLoopNest, op);
      for (let made = previous ? previous.next : block?.first; made && made !== next; made = made.next) enqueue(made);
      continue;
    }
    for (const region of op.regions) region.forEachOp(enqueue);
    const toBranches = lowerings.get(op.info);
    if (!toBranches) continue;
    requireRoomForBlocks(op);
    apply(toBranches, op);
  }
}

export const convertSCFToCF = definePass("convert-scf-to-cf", {
  summary: "Turns structured control flow into blocks and branches.",
  isSeparable: true,
  options: {
    allowPatternRollback: booleanOption(IGNORED, true),
    exact: booleanOption("End a loop whose counter would overflow after its last value, where MLIR's runs on."),
  },
  run: lowerStructuredControlFlow,
});
