import {
  constantInteger,
  constantOf,
  elementWidth,
  FloatAttr,
  IntegerType,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
} from "../../../ir/index.ts";
import type { CmpIPredicate } from "../attributes.ts";
import { floatFromInteger, floatOrderHolds, isNaNAttr, orderOf, wholePartOf } from "../evaluate/floats.ts";
import { INVERSE_PREDICATE } from "../evaluate/integers.ts";
import * as ops from "../ops.ts";
import { CmpIOp, constant, SelectOp, XOrIOp } from "../ops.ts";

/** `!(a < b)` is `a >= b`. */
const invertComparison = rewritePattern(XOrIOp, (not, rewriter) => {
  const cmp = CmpIOp.producerOf(not.lhs);
  if (!cmp || constantInteger(not.rhs) !== -1n) return NO_MATCH;
  rewriter.replaceWithNew(not, CmpIOp, { predicate: INVERSE_PREDICATE[cmp.predicate], lhs: cmp.lhs, rhs: cmp.rhs });
});

/** `!c ? a : b` is `c ? b : a`. */
const swapChoices = rewritePattern(SelectOp, ({ op, condition, true_value, false_value }, rewriter) => {
  const not = XOrIOp.producerOf(condition);
  if (!not || constantInteger(not.rhs) !== -1n) return NO_MATCH;
  rewriter.replaceWithNew(op, SelectOp, { condition: not.lhs, true_value: false_value, false_value: true_value });
});

/** `c ? (c ? a : b) : d` is `c ? a : d`, and likewise on the other side. */
function skipRepeatedChoice(side: "true_value" | "false_value"): RewritePattern {
  return rewritePattern(SelectOp, (outer, rewriter) => {
    const { condition, true_value, false_value } = outer;
    const inner = SelectOp.producerOf(outer[side]);
    if (inner?.condition !== condition) return NO_MATCH;
    rewriter.replaceWithNew(outer, SelectOp, { condition, true_value, false_value, [side]: inner[side] });
  });
}

/** `c ? 1 : 0` is `c` itself, extended, and `c ? 0 : 1` is its negation. */
const useConditionAsNumber = rewritePattern(
  SelectOp,
  ({ op, condition, true_value, false_value, result }, rewriter) => {
    if (!result.is(IntegerType)) return NO_MATCH;
    const isBool = result.type === condition.type;
    const one = isBool ? -1n : 1n;
    const [onTrue, onFalse] = [constantInteger(true_value), constantInteger(false_value)];
    if (!(onTrue === one && onFalse === 0n) && !(onTrue === 0n && onFalse === one)) return NO_MATCH;
    const bit = onTrue
      ? condition
      : rewriter.value(XOrIOp, { lhs: condition, rhs: constant(rewriter, condition.type, 1) });
    rewriter.replace(op, isBool ? bit : rewriter.value(ops.ExtUIOp, { in: bit, out: result.type }));
  },
);

/** The predicate that accepts the integers below, at and above some bound as told, if it has to look at them at all. */
function predicateAccepting(below: boolean, at: boolean, above: boolean, sign: "s" | "u"): CmpIPredicate | boolean {
  if (below === above) return at === below ? at : at ? "eq" : "ne";
  return `${sign}${below ? "l" : "g"}${at ? "e" : "t"}`;
}

/** `float(i) < 4.5` is `i <= 4`. */
const compareAsIntegers = rewritePattern(ops.CmpFOp, ({ op, predicate, lhs, rhs, result }, rewriter) => {
  const bound = constantOf(rhs);
  const signed = ops.SIToFPOp.producerOf(lhs);
  const integer = (signed ?? ops.UIToFPOp.producerOf(lhs))?.in;
  if (!integer || !(bound instanceof FloatAttr) || isNaNAttr(bound)) return NO_MATCH;
  const { layout } = bound.type;
  if (layout.specials !== "ieee" || predicate === "true" || predicate === "false") return NO_MATCH;

  const limit = 1n << BigInt(elementWidth(integer.type) - (signed ? 1 : 0));
  const holds = (order: number): boolean => floatOrderHolds(predicate, order);
  const orderAt = (value: bigint): number => orderOf(floatFromInteger(bound.type, value), bound);
  const whole = wholePartOf(bound);
  let answer: CmpIPredicate | boolean;
  if (orderAt(limit - 1n) < 0) answer = holds(-1);
  else if (orderAt(signed ? -limit : 0n) > 0) answer = holds(1);
  // Past the precision, several integers round to the bound.
  else if (whole === undefined || (whole < 0n ? -whole : whole) >> BigInt(layout.precision)) return NO_MATCH;
  else answer = predicateAccepting(holds(-1), holds(orderAt(whole)), holds(1), signed ? "s" : "u");

  if (typeof answer === "boolean") return rewriter.replace(op, constant(rewriter, result.type, Number(answer)));
  rewriter.replaceWithNew(op, CmpIOp, {
    predicate: answer,
    lhs: integer,
    rhs: constant(rewriter, integer.type, whole ?? 0n),
  });
});

/** Simplifies comparisons and selections. */
export const comparisonPatterns: readonly RewritePattern[] = [
  invertComparison,
  skipRepeatedChoice("false_value"),
  skipRepeatedChoice("true_value"),
  swapChoices,
  useConditionAsNumber,
  compareAsIntegers,
];
