import {
  AffineExpr,
  AffineMap,
  AffineVariable,
  type Builder,
  constantInteger,
  fixInputs,
  typesOf,
  type Value,
  type ViewOf,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import type { Mixed } from "../mixed-values.ts";
import type { Giving, Yielded } from "../scf/index.ts";
import type { ValuesFor } from "../tuples.ts";
import { type AppliedMap, operandFor } from "./applied-map.ts";
import { composeMapAndOperands, isComposable } from "./compose.ts";
import { type AffineBounds, AffineForOp, AffineYieldOp, forBoundParts } from "./control-ops.ts";
import { AffineDelinearizeIndexOp, AffineLinearizeIndexOp, basisParts } from "./index-ops.ts";
import { AffineApplyOp, AffineMinOp, type Extremum } from "./map-ops.ts";

/** The map of `expr` over `inputCount` operands. Its last dimension tells where the symbols start. */
function mapOf(expr: AffineExpr | AffineMap, inputCount: number): AffineMap {
  if (expr instanceof AffineMap) return expr;
  let dimCount = 0;
  expr.some((part) => {
    if (part.isDim()) dimCount = Math.max(dimCount, part.position + 1);
    return false;
  });
  return new AffineMap(dimCount, inputCount - dimCount, [expr]);
}

/** Applies a map to operands of which some are numbers, which become part of the map. */
export function applyToMixed(expr: AffineExpr | AffineMap, operands: readonly Mixed[]): AppliedMap {
  const numbers = operands.map((operand) => (typeof operand === "number" ? operand : undefined));
  return {
    map: fixInputs(mapOf(expr, operands.length), (i) => numbers[i]),
    operands: operands.filter((operand) => typeof operand !== "number"),
  };
}

function mixedConstant(b: Builder, value: bigint): Mixed {
  return Number.isSafeInteger(Number(value)) ? Number(value) : arith.constantIndex(b, value);
}

/** Builds an `affine.apply` that has taken in those that feed it, unless the result is a number or one of the operands. */
export function makeComposedFoldedAffineApply(
  b: Builder,
  expr: AffineExpr | AffineMap,
  operands: readonly Mixed[],
): Mixed {
  const composed = composeMapAndOperands(applyToMixed(expr, operands));
  const [result] = composed.map.results;
  if (result instanceof AffineVariable) return operandFor(composed, result);
  if (result.isConstant()) return mixedConstant(b, result.value);
  return b.value(AffineApplyOp, { map: composed.map, mapOperands: composed.operands });
}

/** The one of `values` that `affine.min` or `affine.max` gives. */
export function pickExtremum(kind: Extremum, values: readonly bigint[]): bigint {
  return values.reduce((best, value) => (value < best === (kind === AffineMinOp) ? value : best));
}

/** Builds an `affine.for`. `body` gets the counter and the carried values, and returns their next values. */
export function buildFor<const Carried extends readonly Value[] = readonly Value[]>(
  b: Builder,
  loop: AffineBounds & { step?: number | bigint; inits?: Carried },
  body: (counter: Value, carried: ValuesFor<Carried>) => Yielded,
): Giving<ViewOf<typeof AffineForOp>, Carried>;
export function buildFor(
  b: Builder,
  { lower, upper, step = 1, inits = [] }: AffineBounds & { step?: number | bigint; inits?: readonly Value[] },
  body: (counter: Value, carried: readonly Value[]) => Yielded,
): ViewOf<typeof AffineForOp> {
  const results = typesOf(inits);
  return b.create(AffineForOp, {
    ...forBoundParts({ lower, upper }),
    step: BigInt(step),
    inits,
    results,
    region: b.region([b.context.index, ...results], ([counter, ...carried]) =>
      b.create(AffineYieldOp, { operands: body(counter, carried) ?? [] }),
    ),
  });
}

/** Builds an `affine.linearize_index`. The basis may lack the bound of the first digit. */
export function linearize(b: Builder, digits: readonly Value[], basis: readonly Mixed[], disjoint: boolean): Value {
  return b.value(AffineLinearizeIndexOp, { multi_index: digits, ...basisParts(basis), disjoint });
}

/** Builds an `affine.delinearize_index`, and gives the digits: one for each element of the basis, or one more. */
export function delinearize(
  b: Builder,
  index: Value,
  basis: readonly Mixed[],
  digits = basis.length,
): readonly Value[] {
  const multi_index = Array.from({ length: digits }, () => index.type);
  return b.create(AffineDelinearizeIndexOp, { linear_index: index, ...basisParts(basis), multi_index }).multi_index;
}

/** Whether composition would leave `value` as it is. */
function isOpaque(value: Value): boolean {
  return !isComposable(value) && constantInteger(value) === undefined;
}

/** The product of `factors`, as `makeComposedFoldedAffineApply` gives it. */
export function composedProduct(b: Builder, factors: readonly Mixed[]): Mixed {
  // Most strides are products of numbers, or of a value and 1, and need no map.
  const [only, ...others] = factors.filter((factor) => typeof factor !== "number");
  const known = factors.reduce<number>((total, factor) => (typeof factor === "number" ? total * factor : total), 1);
  if (!only && Number.isSafeInteger(known)) return known + 0;
  if (known === 1 && others.length === 0 && isOpaque(only)) return only;
  const product = factors.reduce<AffineExpr>((expr, _, i) => expr.mul(AffineExpr.symbol(i)), AffineExpr.constant(1));
  return makeComposedFoldedAffineApply(b, product, factors);
}
