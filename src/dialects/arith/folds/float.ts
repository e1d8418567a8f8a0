import { defineFold, FloatAttr, type Fold, type Value } from "../../../ir/index.ts";
import { evaluateFloats } from "../evaluate/elementwise.ts";
import { type FloatRule, isNaNAttr, isNegative, floatRules as rules, withSign } from "../evaluate/floats.ts";
import type { Binary, WithFastMath } from "../families.ts";
import * as ops from "../ops.ts";

/** Whether every element is known to be just this number, sign included; `NaN` stands for any NaN. */
function is(value: Value, number: number): boolean {
  const known = ops.splatOf(value);
  if (!(known instanceof FloatAttr) || !Object.is(known.value, number)) return false;
  return isNaNAttr(known) || known === FloatAttr.get(known.type, number);
}

/** `x op neutral` is `x`, and for an idempotent op so is `x op x`. */
function fold(root: Binary<WithFastMath>, rule: FloatRule, neutral: number, idempotent?: "idempotent"): Fold {
  return defineFold(root, ({ lhs, rhs, result }) =>
    is(rhs, neutral) || (idempotent && lhs === rhs) ? lhs : evaluateFloats(result, rule),
  );
}

/** The folds of the ops on floats. */
export const floatFolds: readonly Fold[] = [
  fold(ops.AddFOp, rules.add, -0),
  fold(ops.SubFOp, rules.subtract, 0),
  fold(ops.DivFOp, rules.divide, 1),
  fold(ops.MaximumFOp, rules.maximum, -Infinity, "idempotent"),
  fold(ops.MinimumFOp, rules.minimum, Infinity, "idempotent"),
  fold(ops.MaxNumFOp, rules.maxNumber, NaN, "idempotent"),
  fold(ops.MinNumFOp, rules.minNumber, NaN, "idempotent"),
  defineFold(ops.RemFOp, ({ result }) => evaluateFloats(result, rules.remainder)),
  defineFold(ops.MulFOp, ({ lhs, rhs, fastmath, result }) => {
    if (is(rhs, 1)) return lhs;
    if (fastmath.includes("nnan") && fastmath.includes("nsz") && (is(rhs, 0) || is(rhs, -0))) return rhs;
    return evaluateFloats(result, rules.multiply);
  }),
  defineFold(
    ops.NegFOp,
    ({ operand, result }) =>
      ops.NegFOp.producerOf(operand)?.operand ?? evaluateFloats(result, (x) => withSign(x, !isNegative(x))),
  ),
];
