// Simplifications that follow from the bounds and steps of the loops whose counters a map is applied to.
import {
  AffineExpr,
  type AffineMap,
  AffineVariable,
  ceilDivide,
  combine,
  constantInteger,
  Flattener,
  floorDivide,
  gcd,
  largestKnownDivisor,
  type Value,
  type ViewOf,
} from "../../ir/index.ts";
import { type AppliedMap, operandFor } from "./applied-map.ts";
import { AffineForOp } from "./control-ops.ts";

/** The smallest and the largest value, as far as they are known. */
interface Range {
  readonly min?: bigint;
  readonly max?: bigint;
}

/** The `affine.for` whose counter `value` is. */
export function loopCountedBy(value: Value): ViewOf<typeof AffineForOp> | undefined {
  return value.definingOp || value.index > 0 ? undefined : AffineForOp.match(value.block?.parentOp);
}

function rangeOfValue(value: Value): Range {
  const loop = loopCountedBy(value);
  if (!loop) return { min: constantInteger(value), max: constantInteger(value) };
  const [min, end] = [loop.lowerBoundMap.singleConstant, loop.upperBoundMap.singleConstant];
  if (end === undefined) return { min };
  return { min, max: end - 1n - (min === undefined ? 0n : (end - min - 1n) % loop.step) };
}

/** Each division asks for the range of all that is below it, so large sums would be flattened over and over. */
const LARGEST_SUM = 50;

function rangeOfSum(expr: AffineExpr, { map, operands }: AppliedMap): Range {
  if (expr.size > LARGEST_SUM) return {};
  const flattener = new Flattener(map.dimCount, map.symbolCount);
  const form = flattener.flatten(expr);
  if (!form || flattener.locals.length > 0) return {};
  const bound = (positive: keyof Range, negative: keyof Range): bigint | undefined =>
    form.coefficients.reduce<bigint | undefined>((total, factor, i) => {
      const limit = factor === 0n ? 0n : rangeOfValue(operands[i])[factor > 0n ? positive : negative];
      return total === undefined || limit === undefined ? undefined : total + limit * factor;
    }, form.constant);
  return { min: bound("min", "max"), max: bound("max", "min") };
}

function rangeOf(expr: AffineExpr, applied: AppliedMap): Range {
  if (!expr.isBinary() || expr.kind === "add" || expr.kind === "mul") return rangeOfSum(expr, applied);
  if (!expr.rhs.isConstant() || expr.rhs.value < 1n) return {};
  const divisor = expr.rhs.value;
  const { min, max } = rangeOf(expr.lhs, applied);
  const divide = expr.kind === "ceildiv" ? ceilDivide : floorDivide;
  const [low, high] = [min, max].map((limit) => (limit === undefined ? undefined : divide(limit, divisor)));
  if (expr.kind !== "mod") return { min: low, max: high };
  if (min === undefined || max === undefined || low === undefined || low !== high)
    return { min: 0n, max: divisor - 1n };
  return { min: min - low * divisor, max: max - low * divisor };
}

function loopOf(expr: AffineExpr, applied: AppliedMap): ViewOf<typeof AffineForOp> | undefined {
  return expr instanceof AffineVariable ? loopCountedBy(operandFor(applied, expr)) : undefined;
}

function divisorOf(expr: AffineExpr, applied: AppliedMap): bigint {
  const loop = loopOf(expr, applied);
  return loop?.lowerBoundMap.results.map(largestKnownDivisor).reduce(gcd, loop.step) ?? largestKnownDivisor(expr);
}

/** Whether `expr` is a constant or a counter that lies in `[0, limit)`. */
function isBelow(expr: AffineExpr, limit: bigint, applied: AppliedMap): boolean {
  if (expr.isConstant()) return expr.value >= 0n && expr.value < limit;
  const loop = loopOf(expr, applied);
  return (loop?.lowerBoundMap.singleConstant ?? -1n) >= 0n && (loop?.upperBoundMap.singleConstant ?? Infinity) <= limit;
}

function simplifyDivision(kind: string, dividend: AffineExpr, by: bigint, applied: AppliedMap): AffineExpr | undefined {
  const { min, max } = rangeOf(dividend, applied);
  if (min !== undefined && max !== undefined) {
    const divide = kind === "ceildiv" ? ceilDivide : floorDivide;
    if (kind !== "mod" && divide(min, by) === divide(max, by)) return AffineExpr.constant(divide(min, by));
    if (kind === "mod" && min >= 0n && min < by && max < by) return dividend;
  }
  // A tile's start and a position within the tile: the quotient needs only one, and the remainder only the other.
  const sides = dividend.isBinary() && dividend.kind === "add" ? [dividend.lhs, dividend.rhs] : [];
  for (const [i, start] of sides.entries()) {
    const tile = divisorOf(start, applied);
    if (!isBelow(sides[1 - i], tile, applied)) continue;
    if (kind === "floordiv" && by % tile === 0n) return start.floorDiv(by);
    return kind === "mod" && tile % by === 0n ? sides[1 - i].mod(by) : undefined;
  }
  return kind === "mod" && divisorOf(dividend, applied) % by === 0n ? AffineExpr.constant(0) : undefined;
}

/** Removes the divisions and remainders that the ranges of the operands decide. */
export function simplifyWithRanges(applied: AppliedMap): AffineMap {
  const simplify = (original: AffineExpr): AffineExpr => {
    if (!original.isBinary()) return original;
    const expr = combine(original.kind, simplify(original.lhs), simplify(original.rhs));
    if (!expr.isBinary() || expr.kind === "add" || expr.kind === "mul") return expr;
    if (!expr.rhs.isConstant() || expr.rhs.value <= 0n) return expr;
    return simplifyDivision(expr.kind, expr.lhs, expr.rhs.value, applied) ?? expr;
  };
  return applied.map.withResults(applied.map.results.map(simplify));
}

/** Removes the results of a bound that can never be its largest, or its smallest. */
export function withoutDominatedResults(applied: AppliedMap, wanted: "max" | "min"): AffineMap {
  const { map, operands } = applied;
  if (operands.length === 0) return map;
  const ranges = map.results.map((expr) => rangeOf(expr, applied));
  const [sign, worst] = wanted === "max" ? ([1n, "min"] as const) : ([-1n, "max"] as const);
  const isExact = ({ min, max }: Range): boolean => min === max;
  const beats = (rival: number, i: number): boolean => {
    const [theirs, ours] = [ranges[rival][worst], ranges[i][wanted]];
    if (rival === i || theirs === undefined || ours === undefined) return false;
    if (theirs !== ours) return theirs * sign > ours * sign;
    return !(isExact(ranges[i]) && isExact(ranges[rival]) && i < rival);
  };
  const results = map.results.map((expr, i) => (isExact(ranges[i]) ? (ranges[i].min ?? expr) : expr));
  return map.withResults(results.filter((_, i) => !ranges.some((_, rival) => beats(rival, i))));
}
