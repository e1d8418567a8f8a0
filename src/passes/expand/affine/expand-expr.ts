// Affine expressions as arith ops. Dividends may have either sign. A divisor is positive wherever its division runs.
import { type AppliedMap, operandFor } from "../../../dialects/affine/index.ts";
import * as arith from "../../../dialects/arith/index.ts";
import { type AffineExpr, type AffineOperator, AffineVariable, type Builder, type Value } from "../../../ir/index.ts";
import { Emitter } from "../arith/emitter.ts";

type Formula = (emit: Emitter, lhs: Value, rhs: Value) => Value;
/** How to compute each operator. */
export type Formulas = Readonly<Record<AffineOperator, Formula>>;

/** Moves a negative remainder of `arith.remsi` up into `[0, modulus)`. */
export function wrapRemainder(
  b: Builder,
  remainder: Value,
  modulus: Value,
  zero: Value,
  overflowFlags: readonly "nsw"[] = [],
): Value {
  const emit = new Emitter(b);
  const isNegative = emit.compare("slt", remainder, zero);
  return emit.select(isNegative, b.value(arith.AddIOp, { lhs: remainder, rhs: modulus, overflowFlags }), remainder);
}

/** Right for every index. Sums and products may wrap on the way, as in `a - b`, which a map holds as `a + b * -1`. */
export const EXACT_FORMULAS: Formulas = {
  add: (emit, a, b) => emit.binary(arith.AddIOp, a, b),
  mul: (emit, a, b) => emit.binary(arith.MulIOp, a, b),
  mod: (emit, a, b) => wrapRemainder(emit.builder, emit.binary(arith.RemSIOp, a, b), b, emit.like(a, 0)),
  /** `a < 0 ? -1 - (-1 - a) / b : a / b` */
  floordiv(emit, a, b) {
    const [zero, minusOne] = [emit.like(a, 0), emit.like(a, -1)];
    const isNegative = emit.compare("slt", a, zero);
    const mirror = (x: Value): Value => emit.select(isNegative, emit.binary(arith.SubIOp, minusOne, x), x);
    return mirror(emit.binary(arith.DivSIOp, mirror(a), b));
  },
  /** `a > 0 ? (a - 1) / b + 1 : a / b` */
  ceildiv(emit, a, b) {
    const isPositive = emit.compare("sgt", a, 0);
    const shift = (by: number, x: Value): Value => emit.select(isPositive, emit.binary(arith.AddIOp, x, by), x);
    return shift(1, emit.binary(arith.DivSIOp, shift(-1, a), b));
  },
};

/** What MLIR prints. Both of its own formulas overflow at the least index. */
export const UPSTREAM_FORMULAS: Formulas = {
  ...EXACT_FORMULAS,
  mul: ({ builder }, lhs, rhs) => builder.value(arith.MulIOp, { lhs, rhs, overflowFlags: ["nsw"] }),
  /** `a <= 0 ? -(-a / b) : (a - 1) / b + 1` */
  ceildiv(emit, a, b) {
    const [zero, one] = [emit.like(a, 0), emit.like(a, 1)];
    const isNotPositive = emit.compare("sle", a, zero);
    const negate = (x: Value): Value => emit.binary(arith.SubIOp, zero, x);
    const quotient = emit.binary(
      arith.DivSIOp,
      emit.select(isNotPositive, negate(a), emit.binary(arith.SubIOp, a, one)),
      b,
    );
    return emit.select(isNotPositive, negate(quotient), emit.binary(arith.AddIOp, quotient, one));
  },
};

/** Folding gives a meaning to a quotient by a negative number, so the code must give the same. */
const BY_NEGATIVE: Partial<Record<AffineOperator, arith.Binary>> = {
  floordiv: arith.FloorDivSIOp,
  ceildiv: arith.CeilDivSIOp,
};

/** Builds the value of `expr`, whose variables are the inputs of `applied`. */
export function expandAffineExpr(b: Builder, expr: AffineExpr, applied: AppliedMap, formulas = EXACT_FORMULAS): Value {
  if (expr instanceof AffineVariable) return operandFor(applied, expr);
  if (!expr.isBinary()) return arith.constantIndex(b, expr.isConstant() ? expr.value : 0);
  const [lhs, rhs] = [expr.lhs, expr.rhs].map((side) => expandAffineExpr(b, side, applied, formulas));
  const division = expr.rhs.isConstant() && expr.rhs.value < 0n ? BY_NEGATIVE[expr.kind] : undefined;
  return division ? b.value(division, { lhs, rhs }) : formulas[expr.kind](new Emitter(b), lhs, rhs);
}

/** Builds the value of each result. */
export function expandAffineMap(b: Builder, applied: AppliedMap, formulas = EXACT_FORMULAS): Value[] {
  return applied.map.results.map((expr) => expandAffineExpr(b, expr, applied, formulas));
}

/** Builds the smallest or the largest result. */
export function expandExtremum(b: Builder, wanted: "min" | "max", applied: AppliedMap, formulas: Formulas): Value {
  const pick = wanted === "min" ? arith.MinSIOp : arith.MaxSIOp;
  return expandAffineMap(b, applied, formulas).reduce((lhs, rhs) => b.value(pick, { lhs, rhs }));
}
