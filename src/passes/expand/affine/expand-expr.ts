// Affine expressions as arith ops. Divisors are positive, but dividends may have either sign.

import { type AppliedMap, operandFor } from "../../../dialects/affine/index.ts";
import * as arith from "../../../dialects/arith/index.ts";
import { type AffineExpr, AffineVariable, type Builder, CompileError, errorAt, type Value } from "../../../ir/index.ts";

type Expansion = (b: Builder, lhs: Value, rhs: Value) => Value;

function select(b: Builder, condition: Value, true_value: Value, false_value: Value): Value {
  return b.value(arith.SelectOp, { condition, true_value, false_value });
}

const subtract: Expansion = (b, lhs, rhs) => b.value(arith.SubIOp, { lhs, rhs });

/** `a < 0 ? -1 - (-1 - a) / b : a / b` */
const floorDivide: Expansion = (b, dividend, rhs) => {
  const [zero, minusOne] = [arith.constantIndex(b, 0), arith.constantIndex(b, -1)];
  const isNegative = b.value(arith.CmpIOp, { predicate: "slt", lhs: dividend, rhs: zero });
  const lhs = select(b, isNegative, subtract(b, minusOne, dividend), dividend);
  const quotient = b.value(arith.DivSIOp, { lhs, rhs });
  return select(b, isNegative, subtract(b, minusOne, quotient), quotient);
};

/** `a <= 0 ? -(-a / b) : (a - 1) / b + 1` */
const ceilDivide: Expansion = (b, dividend, rhs) => {
  const [zero, one] = [arith.constantIndex(b, 0), arith.constantIndex(b, 1)];
  const isNotPositive = b.value(arith.CmpIOp, { predicate: "sle", lhs: dividend, rhs: zero });
  const lhs = select(b, isNotPositive, subtract(b, zero, dividend), subtract(b, dividend, one));
  const quotient = b.value(arith.DivSIOp, { lhs, rhs });
  return select(b, isNotPositive, subtract(b, zero, quotient), b.value(arith.AddIOp, { lhs: quotient, rhs: one }));
};

/** Moves a negative remainder of `arith.remsi` up into `[0, modulus)`. */
export function wrapRemainder(
  b: Builder,
  remainder: Value,
  modulus: Value,
  zero: Value,
  overflowFlags: readonly "nsw"[] = [],
): Value {
  const isNegative = b.value(arith.CmpIOp, { predicate: "slt", lhs: remainder, rhs: zero });
  return select(b, isNegative, b.value(arith.AddIOp, { lhs: remainder, rhs: modulus, overflowFlags }), remainder);
}

const EXPANSIONS = {
  add: (b, lhs, rhs) => b.value(arith.AddIOp, { lhs, rhs }),
  mul: (b, lhs, rhs) => b.value(arith.MulIOp, { lhs, rhs, overflowFlags: ["nsw"] }),
  mod: (b, lhs, rhs) => wrapRemainder(b, b.value(arith.RemSIOp, { lhs, rhs }), rhs, arith.constantIndex(b, 0)),
  floordiv: floorDivide,
  ceildiv: ceilDivide,
} satisfies Record<string, Expansion>;

/** Builds the value of `expr`, whose variables are the inputs of `applied`. */
export function expandAffineExpr(b: Builder, expr: AffineExpr, applied: AppliedMap): Value {
  if (expr instanceof AffineVariable) return operandFor(applied, expr);
  if (!expr.isBinary()) return arith.constantIndex(b, expr.isConstant() ? expr.value : 0);
  const { kind, lhs, rhs } = expr;
  if (kind !== "add" && kind !== "mul" && rhs.isConstant() && rhs.value <= 0n)
    throw new CompileError(errorAt(b.loc, `the right side of '${kind}' must be positive, but is ${rhs} in '${expr}'`));
  return EXPANSIONS[kind](b, expandAffineExpr(b, lhs, applied), expandAffineExpr(b, rhs, applied));
}

/** Builds the value of each result. */
export function expandAffineMap(b: Builder, applied: AppliedMap): Value[] {
  return applied.map.results.map((expr) => expandAffineExpr(b, expr, applied));
}

/** Builds the smallest or the largest result. */
export function expandExtremum(b: Builder, wanted: "min" | "max", applied: AppliedMap): Value {
  const pick = wanted === "min" ? arith.MinSIOp : arith.MaxSIOp;
  return expandAffineMap(b, applied).reduce((lhs, rhs) => b.value(pick, { lhs, rhs }));
}
