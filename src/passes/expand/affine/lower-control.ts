// Affine loops and branches as those of scf. The bodies move over as they are, with a new terminator.
import * as affine from "../../../dialects/affine/index.ts";
import * as arith from "../../../dialects/arith/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as ub from "../../../dialects/ub/index.ts";
import {
  type Builder,
  CompileError,
  InsertionPoint,
  IntegerType,
  opError,
  Region,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type Type,
  typesOf,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { expandAffineExpr, expandExtremum, type Formulas } from "./expand-expr.ts";

/** Takes the block out of `source`, if it has one, and has `terminate` build what stands for its `affine.yield`. */
function takeBody(
  b: Rewriter,
  source: Region,
  terminate: (yielded: readonly Value[]) => unknown = (results) => b.create(scf.YieldOp, { results }),
): Region {
  const terminator = source.first?.last;
  if (!terminator) return new Region();
  b.at(InsertionPoint.before(terminator), () => {
    b.loc = terminator.loc;
    terminate(terminator.operands);
  });
  b.erase(terminator);
  return new Region(source.entry);
}

function lowerFor(loop: ViewOf<typeof affine.AffineForOp>, b: Rewriter, formulas: Formulas): void {
  const { lower, upper } = affine.boundsOfFor(loop);
  b.replaceWithNew(loop, scf.ForOp, {
    lowerBound: expandExtremum(b, "max", lower, formulas),
    upperBound: expandExtremum(b, "min", upper, formulas),
    step: arith.constantIndex(b, loop.step),
    initArgs: loop.inits,
    results: typesOf(loop.results),
    region: takeBody(b, loop.region),
  });
}

function lowerIf(branch: ViewOf<typeof affine.AffineIfOp>, b: Rewriter, formulas: Formulas): void {
  const constraints = affine.constraintsOf(branch);
  const zero = arith.constantIndex(b, 0);
  let condition: Value | undefined;
  for (const [i, expr] of constraints.map.results.entries()) {
    const predicate = branch.condition.isEquality[i] ? "eq" : "sge";
    const holds = b.value(arith.CmpIOp, {
      predicate,
      lhs: expandAffineExpr(b, expr, constraints, formulas),
      rhs: zero,
    });
    condition = condition ? b.value(arith.AndIOp, { lhs: condition, rhs: holds }) : holds;
  }
  b.replaceWithNew(branch, scf.IfOp, {
    condition: condition ?? arith.constant(b, b.context.i1, 1),
    results: typesOf(branch.results),
    thenRegion: takeBody(b, branch.thenRegion),
    elseRegion: takeBody(b, branch.elseRegion),
  });
}

function identityOf(b: Builder, kind: arith.AtomicRMWKind, type: Type): Value {
  if (kind === "assign") return b.value(ub.PoisonOp, { result: type });
  return b.value(arith.ConstantOp, { value: arith.identityAttr(kind, type) });
}

function buildReduce(b: Builder, kinds: readonly arith.AtomicRMWKind[], operands: readonly Value[]): void {
  const reductions = operands.map(({ type }, i) =>
    b.region([type, type], ([lhs, rhs]) =>
      b.create(scf.ReduceReturnOp, { result: arith.combine(b, kinds[i], lhs, rhs) }),
    ),
  );
  b.create(scf.ReduceOp, { operands, reductions });
}

function lowerParallel(loop: ViewOf<typeof affine.AffineParallelOp>, b: Rewriter, formulas: Formulas): void {
  const { reductions, steps, region } = loop;
  if (steps.length === 0) {
    // Without counters the body runs once, and each reduction is of one value.
    const terminator = scf.terminatorOf(region);
    b.inlineBlock(region.entry, InsertionPoint.before(loop.op));
    b.replace(loop, terminator.operands);
    b.erase(terminator);
    return;
  }
  const signed = loop.results.find(
    ({ type }, i) => reductions[i] !== "assign" && type instanceof IntegerType && !type.isSignless,
  );
  if (signed) throw new CompileError(opError(loop.op, `reduces ${signed.type}, but arith has only signless integers`));
  const { lower, upper } = affine.boundsOfParallel(loop);
  const starts = affine.inGroups(lower.map.results, loop.lowerBoundsGroups);
  const ends = affine.inGroups(upper.map.results, loop.upperBoundsGroups);
  const bounds = steps.map((_, i) => [
    expandExtremum(b, "max", { ...lower, map: lower.map.withResults(starts[i]) }, formulas),
    expandExtremum(b, "min", { ...upper, map: upper.map.withResults(ends[i]) }, formulas),
  ]);
  b.replaceWithNew(loop, scf.ParallelOp, {
    lowerBound: bounds.map(([start]) => start),
    upperBound: bounds.map(([, end]) => end),
    step: steps.map((step) => arith.constantIndex(b, step)),
    initVals: loop.results.map(({ type }, i) => identityOf(b, reductions[i], type)),
    results: typesOf(loop.results),
    region: takeBody(b, region, (yielded) => buildReduce(b, reductions, yielded)),
  });
}

/** The lowerings of `affine.for`, `affine.if` and `affine.parallel`. */
export function controlLowerings(formulas: Formulas): RewritePattern[] {
  return [
    rewritePattern(affine.AffineForOp, (loop, b) => lowerFor(loop, b, formulas)),
    rewritePattern(affine.AffineIfOp, (branch, b) => lowerIf(branch, b, formulas)),
    rewritePattern(affine.AffineParallelOp, (loop, b) => lowerParallel(loop, b, formulas)),
  ];
}
