import {
  type Attribute,
  defineFold,
  elementWidth,
  type Fold,
  type FoldResult,
  type Operation,
  type Value,
} from "../../../ir/index.ts";
import { evaluateIntegers } from "../evaluate/elementwise.ts";
import { type IntegerRule, integerRules as rules } from "../evaluate/integers.ts";
import type { Binary } from "../families.ts";
import * as ops from "../ops.ts";
import { numberAttr, splatInteger } from "../ops.ts";

/** A law that simplifies an op without knowing both operands. A commutative op has its constant on the right. */
type Law = (lhs: Value, rhs: Value) => FoldResult | undefined;
/** A number, for integers of some width. */
type Special = (width: number) => bigint;

const ZERO: Special = () => 0n;
const ONE: Special = () => 1n;
const ALL_ONES: Special = () => -1n;
const LEAST: Special = (width) => -(1n << BigInt(width - 1));
const GREATEST: Special = (width) => ~LEAST(width);

function is(value: Value, special: Special): boolean {
  const known = splatInteger(value);
  if (known === undefined) return false;
  const width = elementWidth(value.type);
  return known === BigInt.asIntN(width, special(width));
}

function constantLike(value: Value, special: Special): Attribute {
  return numberAttr(value.type, special(elementWidth(value.type)));
}

/** `x op special` is `x`. */
function neutral(special: Special): Law {
  return (lhs, rhs) => (is(rhs, special) ? lhs : undefined);
}

/** `x op special` is `special`. */
function absorbing(special: Special): Law {
  return (_, rhs) => (is(rhs, special) ? rhs : undefined);
}

function eitherWayRound(law: Law): Law {
  return (lhs, rhs) => law(lhs, rhs) ?? law(rhs, lhs);
}

/** The other operand of a binary op that has `operand`. */
function otherOperand(op: { lhs: Value; rhs: Value } | undefined, operand: Value): Value | undefined {
  return op?.rhs === operand ? op.lhs : op?.lhs === operand ? op.rhs : undefined;
}

const idempotent: Law = (lhs, rhs) => (lhs === rhs ? lhs : undefined);
const cancelsItself: Law = (lhs, rhs) => (lhs === rhs ? constantLike(lhs, ZERO) : undefined);
const remainderByOne: Law = (lhs, rhs) => (is(rhs, ONE) ? constantLike(lhs, ZERO) : undefined);

/** `(a + b) - b` and `(a ^ b) ^ b` are `a`. */
function undoes(inner: Binary): Law {
  return (lhs, rhs) => otherOperand(inner.producerOf(lhs), rhs);
}

/** `(a - b) + b` is `a`. */
const restoresDifference: Law = (lhs, rhs) => {
  const difference = ops.SubIOp.producerOf(lhs);
  return difference?.rhs === rhs ? difference.lhs : undefined;
};

/** `a - (a - b)` is `b`. */
const recoversSubtrahend: Law = (lhs, rhs) => {
  const difference = ops.SubIOp.producerOf(rhs);
  return difference?.lhs === lhs ? difference.rhs : undefined;
};

/** `(a * b) / b` is `a`, if the product did not wrap. */
function undoesProduct(flag: "nsw" | "nuw"): Law {
  return (lhs, rhs) => {
    const product = ops.MulIOp.producerOf(lhs);
    return product?.overflowFlags.includes(flag) ? otherOperand(product, rhs) : undefined;
  };
}

/** `x op ~x` is `special`. */
function withComplement(special: Special): Law {
  return eitherWayRound((lhs, rhs) => {
    const not = ops.XOrIOp.producerOf(rhs);
    return not?.lhs === lhs && is(not.rhs, ALL_ONES) ? constantLike(lhs, special) : undefined;
  });
}

/** `(a & b) & a` is `a & b`. */
const masksAgain: Law = eitherWayRound((lhs, rhs) => otherOperand(ops.AndIOp.producerOf(lhs), rhs) && lhs);

function fold(root: Binary, rule: IntegerRule, ...laws: Law[]): Fold {
  const folder = (op: Operation): FoldResult | undefined => {
    for (let i = 0; i < laws.length; i++) {
      const simpler = laws[i](op.operand(0), op.operand(1));
      if (simpler) return simpler;
    }
    return evaluateIntegers(op.result(0), rule);
  };
  return { root, folder };
}

function bothResults(results: readonly Value[], low: IntegerRule, high: IntegerRule): FoldResult[] | undefined {
  const [first, second] = [evaluateIntegers(results[0], low), evaluateIntegers(results[1], high)];
  return first && second && [first, second];
}

/** The folds of the ops on two integers. */
export const integerFolds: readonly Fold[] = [
  fold(ops.AddIOp, rules.add, neutral(ZERO), eitherWayRound(restoresDifference)),
  fold(ops.SubIOp, rules.subtract, cancelsItself, neutral(ZERO), undoes(ops.AddIOp), recoversSubtrahend),
  fold(ops.MulIOp, rules.multiply, absorbing(ZERO), neutral(ONE)),
  fold(ops.DivSIOp, rules.divideSigned, neutral(ONE), undoesProduct("nsw")),
  fold(ops.DivUIOp, rules.divideUnsigned, neutral(ONE), undoesProduct("nuw")),
  fold(ops.CeilDivSIOp, rules.ceilDivideSigned, neutral(ONE)),
  fold(ops.CeilDivUIOp, rules.ceilDivideUnsigned, neutral(ONE)),
  fold(ops.FloorDivSIOp, rules.floorDivideSigned, neutral(ONE)),
  fold(ops.RemSIOp, rules.remainderSigned, remainderByOne),
  fold(ops.RemUIOp, rules.remainderUnsigned, remainderByOne),
  fold(ops.AndIOp, rules.and, absorbing(ZERO), neutral(ALL_ONES), withComplement(ZERO), masksAgain, idempotent),
  fold(ops.OrIOp, rules.or, neutral(ZERO), absorbing(ALL_ONES), withComplement(ALL_ONES), idempotent),
  fold(ops.XOrIOp, rules.xor, neutral(ZERO), cancelsItself, eitherWayRound(undoes(ops.XOrIOp))),
  fold(ops.ShLIOp, rules.shiftLeft, neutral(ZERO)),
  fold(ops.ShRSIOp, rules.shiftRightSigned, neutral(ZERO)),
  fold(ops.ShRUIOp, rules.shiftRightUnsigned, neutral(ZERO)),
  fold(ops.MaxSIOp, rules.maxSigned, idempotent, absorbing(GREATEST), neutral(LEAST)),
  fold(ops.MinSIOp, rules.minSigned, idempotent, absorbing(LEAST), neutral(GREATEST)),
  fold(ops.MaxUIOp, rules.maxUnsigned, idempotent, absorbing(ALL_ONES), neutral(ZERO)),
  fold(ops.MinUIOp, rules.minUnsigned, idempotent, absorbing(ZERO), neutral(ALL_ONES)),

  defineFold(ops.AddUIExtendedOp, ({ op, lhs, rhs, overflow }) =>
    is(rhs, ZERO)
      ? [lhs, constantLike(overflow, ZERO)]
      : bothResults(op.results, rules.add, (a, b) => (a.unsigned + b.unsigned) >> BigInt(a.type.width)),
  ),
  defineFold(ops.MulSIExtendedOp, ({ op, rhs }) =>
    is(rhs, ZERO)
      ? [constantLike(rhs, ZERO), constantLike(rhs, ZERO)]
      : bothResults(op.results, rules.multiply, (a, b) => (a.value * b.value) >> BigInt(a.type.width)),
  ),
  defineFold(ops.MulUIExtendedOp, ({ op, lhs, rhs }) => {
    if (is(rhs, ZERO)) return [constantLike(rhs, ZERO), constantLike(rhs, ZERO)];
    if (is(rhs, ONE)) return [lhs, constantLike(rhs, ZERO)];
    return bothResults(op.results, rules.multiply, (a, b) => (a.unsigned * b.unsigned) >> BigInt(a.type.width));
  }),
];
