import {
  constantInteger,
  NO_MATCH,
  type Region,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  sameElements,
  typesOf,
  type Value,
} from "../../../ir/index.ts";
import * as arith from "../../arith/index.ts";
import * as memref from "../../memref/index.ts";
import { foldMixedList, type Mixed, splitMixed } from "../../mixed-values.ts";
import { boundsOf, ForallOp, forallBounds } from "../forall.ts";
import { ForOp } from "../loops.ts";
import { ParallelOp, ReduceOp } from "../parallel.ts";
import { terminatorOf, yieldedBy } from "../yield.ts";
import { inlineYielding, isIdle, replaceWithRegion, takeRegion } from "./regions.ts";

function integerOf(entry: Mixed): bigint | undefined {
  return typeof entry === "number" ? BigInt(entry) : constantInteger(entry);
}

/** `k`, if `upper` is `lower + k` and the sum is known not to wrap around. */
function distance(lower: Mixed, upper: Mixed, noWrap: "nsw" | "nuw"): bigint | undefined {
  const sum = typeof upper === "number" ? undefined : arith.AddIOp.producerOf(upper);
  return sum?.lhs === lower && sum.overflowFlags.includes(noWrap) ? constantInteger(sum.rhs) : undefined;
}

/** How often a loop runs, if that is known. It compares without a sign if it is given the `unsignedWidth` of its counter. */
export function constantTripCount(lower: Mixed, upper: Mixed, step: Mixed, unsignedWidth?: number): bigint | undefined {
  if (lower === upper) return 0n;
  const read = (value: bigint | undefined): bigint | undefined =>
    value === undefined || unsignedWidth === undefined ? value : BigInt.asUintN(unsignedWidth, value);
  const [from, to, by] = [lower, upper, step].map(integerOf).map(read);
  const span =
    from !== undefined && to !== undefined ? to - from : read(distance(lower, upper, unsignedWidth ? "nuw" : "nsw"));
  if (span === undefined) return undefined;
  // A step of zero has no meaning, and MLIR drops such a loop.
  if (span <= 0n || by === 0n) return 0n;
  return by !== undefined && by > 0n ? (span + by - 1n) / by : undefined;
}

const simplifyTrivialFor = rewritePattern(ForOp, (loop, b) => {
  const { op, lowerBound, initArgs, region } = loop;
  const trips = constantTripCount(
    lowerBound,
    loop.upperBound,
    loop.step,
    loop.unsignedCmp ? lowerBound.type.width : undefined,
  );
  if (trips === undefined) return NO_MATCH;
  if (trips === 0n) return b.replace(op, initArgs);
  if (trips === 1n) return replaceWithRegion(b, op, region, [lowerBound, ...initArgs]);
  if (!isIdle(region) || yieldedBy(region).some((value) => value.region === region)) return NO_MATCH;
  b.replace(op, yieldedBy(region));
});

/**
 * Puts the lower bound in the place of the counter of each dimension that runs once, and drops that counter.
 * Gives the bounds of the other dimensions; or nothing, without a change, if none runs once.
 */
function dropSingleDimensions<T extends Mixed>(
  b: Rewriter,
  body: Region,
  bounds: readonly (readonly T[])[],
): T[][] | undefined {
  const [lower, upper, step] = bounds;
  const runsOnce = lower.map((_, dim) => constantTripCount(lower[dim], upper[dim], step[dim]) === 1n);
  if (!runsOnce.includes(true)) return undefined;
  for (const counter of body.entry.arguments)
    if (runsOnce[counter.index]) b.replaceAllUses(counter, memref.materializeIndex(b, lower[counter.index]));
  body.entry.eraseArguments((counter) => runsOnce[counter.index]);
  return bounds.map((list) => list.filter((_, dim) => !runsOnce[dim]));
}

function neverRuns([lower, upper, step]: readonly (readonly Mixed[])[]): boolean {
  return lower.some((_, dim) => constantTripCount(lower[dim], upper[dim], step[dim]) === 0n);
}

const simplifyParallelDimensions = rewritePattern(ParallelOp, (loop, b) => {
  const { op, region, initVals } = loop;
  const bounds = [loop.lowerBound, loop.upperBound, loop.step];
  if (neverRuns(bounds)) return b.replace(op, initVals);
  const remaining = dropSingleDimensions(b, region, bounds);
  if (!remaining) return NO_MATCH;
  const [lowerBound, upperBound, step] = remaining;
  if (step.length === 0) return b.replace(op, inlineParallelBody(b, region, [], initVals));
  b.replaceWithNew(op, ParallelOp, {
    lowerBound,
    upperBound,
    step,
    initVals,
    results: typesOf(initVals),
    region: takeRegion(region),
  });
});

/** Moves the body of an `scf.parallel` to the insertion point, as one iteration. Gives the new values of the reductions. */
export function inlineParallelBody(
  b: Rewriter,
  body: Region,
  counters: readonly Value[],
  totals: readonly Value[],
): Value[] {
  const reduce = ReduceOp.view(terminatorOf(body));
  b.inlineBlock(body.entry, b.point, counters);
  const combined = reduce.reductions.flatMap((reduction, i) =>
    inlineYielding(b, reduction, b.point, [totals[i], reduce.operands[i]]),
  );
  b.erase(reduce);
  return combined;
}

const mergeNestedParallel = rewritePattern(ParallelOp, (outer, b) => {
  const body = outer.region.entry;
  const inner = ParallelOp.match(body.first);
  if (!inner || inner.op.next !== body.last || outer.results.length + inner.results.length > 0) return NO_MATCH;
  if (inner.op.operands.some((bound) => bound.block === body)) return NO_MATCH;
  const lowerBound = [...outer.lowerBound, ...inner.lowerBound];
  const region = b.region(typesOf(lowerBound), (counters) => {
    for (const counter of body.arguments) b.replaceAllUses(counter, counters[counter.index]);
    b.inlineBlock(inner.region.entry, b.point, counters.slice(body.arguments.length));
  });
  b.replaceWithNew(outer, ParallelOp, {
    lowerBound,
    upperBound: [...outer.upperBound, ...inner.upperBound],
    step: [...outer.step, ...inner.step],
    region,
  });
});

const simplifyForallBounds = rewritePattern(ForallOp, (loop, b) => {
  const { op, region, mapping, outputs } = loop;
  const written = boundsOf(loop);
  const folded = written.map((list) => foldMixedList(list));
  // A mapping ties each dimension to the hardware, so it has to stay.
  const isFree = outputs.length === 0 && !mapping?.length;
  if (!mapping?.length && neverRuns(folded)) return b.replace(op, outputs);
  const [lower, upper, step] = (isFree && dropSingleDimensions(b, region, folded)) || folded;
  if (isFree && step.length === 0) return replaceWithRegion(b, op, region);
  if (sameElements([lower, upper, step].flat(), written.flat())) return NO_MATCH;
  b.replaceWithNew(op, ForallOp, {
    ...forallBounds(splitMixed(lower), splitMixed(upper), splitMixed(step)),
    ...{ outputs, mapping, results: typesOf(outputs), attributes: op.attributes, region: takeRegion(region) },
  });
});

/** Simplifies the loops that count. */
export const loopPatterns: readonly RewritePattern[] = [
  simplifyTrivialFor,
  simplifyParallelDimensions,
  mergeNestedParallel,
  simplifyForallBounds,
];
