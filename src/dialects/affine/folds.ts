import {
  AffineMap,
  AffineVariable,
  ceilDivide,
  constantInteger,
  DenseElementsAttr,
  defineFold,
  evaluateAffineExpr,
  evaluateAffineMap,
  type Fold,
  type FoldOutcome,
  foldKnownResults,
  IN_PLACE,
  IntegerAttr,
  IntegerSet,
  isScalarType,
  lookupSymbol,
  UNDEFINED_RESULT,
  type Value,
  type ViewOf,
  withoutRepeatedResults,
} from "../../ir/index.ts";
import * as memref from "../memref/index.ts";
import * as ub from "../ub/index.ts";
import { type AppliedMap, operandFor, sameAppliedMap } from "./applied-map.ts";
import { pickExtremum } from "./builders.ts";
import { canonicalizeMapAndOperands, composeMapAndOperands, fullyComposeMapAndOperands } from "./compose.ts";
import { AffineForOp, AffineIfOp, boundsOfFor, constraintsOf, forBoundParts } from "./control-ops.ts";
import { AffineApplyOp, AffineMaxOp, AffineMinOp, type Extremum } from "./map-ops.ts";
import { AffineLoadOp, AffinePrefetchOp, AffineStoreOp } from "./memory-ops.ts";
import { AffineParallelOp, boundsOfParallel } from "./parallel-op.ts";
import { withoutDominatedResults } from "./ranges.ts";

const foldApply = defineFold(AffineApplyOp, ({ op, map, mapOperands: operands }) => {
  const [expr] = map.results;
  if (expr instanceof AffineVariable) return operandFor({ map, operands }, expr);
  const value = evaluateAffineExpr(expr, map.dimCount, operands.map(constantInteger));
  if (value === UNDEFINED_RESULT) return ub.poisonAttr(op.context);
  return value === undefined ? undefined : IntegerAttr.get(op.context.index, value);
});

function foldExtremum(kind: Extremum): Fold {
  return defineFold(kind, (extremum) => {
    const { map, op } = extremum;
    const known = extremum.operands.map(constantInteger);
    const values = evaluateAffineMap(map, known);
    if (values) return IntegerAttr.get(op.context.index, pickExtremum(kind, values));
    const folded = foldKnownResults(map, known);
    if (folded.equals(map)) return undefined;
    extremum.map = folded;
    return IN_PLACE;
  });
}

/** The element that a load reads from a constant global, if that is known. */
function constantElement({ op, memref: source, map }: ViewOf<typeof AffineLoadOp>): FoldOutcome {
  const name = memref.GetGlobalOp.producerOf(source)?.name;
  const global = name === undefined ? undefined : memref.GlobalOp.match(lookupSymbol(op, name));
  const data = global?.constant && global.initial_value;
  if (!(data instanceof DenseElementsAttr) || !isScalarType(source.type.elementType)) return undefined;
  if (data.isSplat) return data.at(0);
  const { shape } = source.type;
  const subscripts = evaluateAffineMap(map, [])?.map(Number);
  if (!subscripts?.every((subscript, dim) => subscript >= 0 && subscript < shape[dim])) return undefined;
  return data.at(subscripts.reduce((position, subscript, dim) => position * shape[dim] + subscript, 0));
}

function simplifyBound(bound: AppliedMap, wanted: "max" | "min"): AppliedMap {
  if (bound.operands.length === 0 && bound.map.singleConstant !== undefined) return bound;
  const values = evaluateAffineMap(bound.map, bound.operands.map(constantInteger));
  if (values)
    return {
      map: AffineMap.constant(pickExtremum(wanted === "max" ? AffineMaxOp : AffineMinOp, values)),
      operands: [],
    };
  const composed = canonicalizeMapAndOperands(composeMapAndOperands(bound));
  return { ...composed, map: withoutRepeatedResults(withoutDominatedResults(composed, wanted)) };
}

/** How often a loop whose bounds are constants runs. */
export function constantTripCount(loop: ViewOf<typeof AffineForOp>): bigint | undefined {
  const [start, end] = [loop.lowerBoundMap.singleConstant, loop.upperBoundMap.singleConstant];
  if (start === undefined || end === undefined) return undefined;
  return end > start ? ceilDivide(end - start, loop.step) : 0n;
}

/** The results of a loop that never runs, or that only yields. */
function trivialResults(loop: ViewOf<typeof AffineForOp>): readonly Value[] | undefined {
  const { inits } = loop;
  const trips = constantTripCount(loop);
  if (inits.length === 0) return undefined;
  if (trips === 0n) return inits;
  const body = loop.region.entry;
  const yielded = body.first === body.last ? body.last?.operands : undefined;
  if (!yielded || yielded.includes(body.arguments[0])) return undefined;
  const isCarried = (value: Value): boolean => value.block === body;
  const swaps = yielded.some((value, i) => isCarried(value) && value.index !== i + 1);
  if (trips === undefined ? swaps || !yielded.every(isCarried) : swaps && trips > 1n) return undefined;
  return yielded.map((value) => (isCarried(value) ? inits[value.index - 1] : value));
}

const foldFor = defineFold(AffineForOp, (loop) => {
  const old = boundsOfFor(loop);
  const [lower, upper] = [simplifyBound(old.lower, "max"), simplifyBound(old.upper, "min")];
  if (sameAppliedMap(lower, old.lower) && sameAppliedMap(upper, old.upper)) return trivialResults(loop);
  Object.assign(loop, forBoundParts({ lower, upper }));
  return trivialResults(loop) ?? IN_PLACE;
});

const foldIf = defineFold(AffineIfOp, (branch) => {
  const old = constraintsOf(branch);
  const constraints = canonicalizeMapAndOperands(fullyComposeMapAndOperands(old));
  if (sameAppliedMap(constraints, old)) return undefined;
  branch.condition = new IntegerSet(constraints.map, branch.condition.isEquality);
  branch.op.setOperands(constraints.operands);
  return IN_PLACE;
});

const foldParallel = defineFold(AffineParallelOp, (loop) => {
  const old = boundsOfParallel(loop);
  const [lower, upper] = [old.lower, old.upper].map(composeMapAndOperands);
  if (sameAppliedMap(lower, old.lower) && sameAppliedMap(upper, old.upper)) return undefined;
  loop.lowerBoundsMap = lower.map;
  loop.upperBoundsMap = upper.map;
  loop.op.setOperands([...lower.operands, ...upper.operands]);
  return IN_PLACE;
});

/** The folds of the ops that have a map or a set. */
export const folds: readonly Fold[] = [
  foldApply,
  foldExtremum(AffineMinOp),
  foldExtremum(AffineMaxOp),
  defineFold(AffineLoadOp, (load) => memref.foldMemRefCasts(load.op) ?? constantElement(load)),
  defineFold(AffineStoreOp, ({ op, value }) => memref.foldMemRefCasts(op, value)),
  defineFold(AffinePrefetchOp, ({ op }) => memref.foldMemRefCasts(op)),
  foldFor,
  foldIf,
  foldParallel,
];
