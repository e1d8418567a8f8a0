// An index may have 32 bits or 64, so an op folds only if both widths give the same answer.
import {
  constantInteger,
  constantOf,
  defineFold,
  type Fold,
  type FoldResult,
  IndexType,
  IntegerAttr,
  IntegerType,
  type Value,
} from "../../ir/index.ts";
import { compareIntegers, holdsFor, type IntegerRule, integerRules as rules } from "../arith/evaluate/integers.ts";
import type { CmpIPredicate } from "../arith/index.ts";
import * as ops from "./ops.ts";

function narrowed({ context, value }: IntegerAttr): IntegerAttr {
  return IntegerAttr.get(context.i32, value);
}

function evaluate(rule: IntegerRule, lhs: Value, rhs: Value): IntegerAttr | undefined {
  const [a, b] = [constantOf(lhs), constantOf(rhs)];
  if (!(a instanceof IntegerAttr && b instanceof IntegerAttr)) return undefined;
  const [wide, narrow] = [rule(a, b), rule(narrowed(a), narrowed(b))];
  if (wide === undefined) return undefined;
  // Dividing the least 32-bit index by -1 is undefined, and so agrees with anything.
  const agrees = narrow === undefined ? b.value === -1n : BigInt.asIntN(32, wide - narrow) === 0n;
  return agrees ? IntegerAttr.get(a.type, wide) : undefined;
}

function fold(root: ops.Binary, rule: IntegerRule, laws: { neutral?: bigint; absorbing?: bigint } = {}): Fold {
  return defineFold(root, ({ lhs, rhs }): FoldResult | undefined => {
    const known = constantInteger(rhs);
    if (known === undefined) return undefined;
    return evaluate(rule, lhs, rhs) ?? (known === laws.neutral ? lhs : known === laws.absorbing ? rhs : undefined);
  });
}

function foldCast(root: ops.Cast, read: (width: number, value: bigint) => bigint): Fold {
  return defineFold(root, ({ output: { type } }, { input }) => {
    if (!(input instanceof IntegerAttr)) return undefined;
    const wide = read(input.type.width, input.value);
    if (type instanceof IndexType) return IntegerAttr.get(type, wide);
    if (!(type instanceof IntegerType)) return undefined;
    const result = IntegerAttr.get(type, wide);
    return result === IntegerAttr.get(type, read(32, wide)) ? result : undefined;
  });
}

/** The two ends of the range that a value lies in, which is a single point for a constant. */
interface Range {
  readonly known: IntegerAttr;
  /** The far end, for a width. */
  readonly extreme?: (width: number) => bigint;
  readonly sign?: "s" | "u";
}

const greatestSigned = (width: number): bigint => (1n << BigInt(width - 1)) - 1n;
const BOUNDING_OPS = [
  [ops.MaxSOp, "s", greatestSigned],
  [ops.MinSOp, "s", (width: number): bigint => ~greatestSigned(width)],
  [ops.MaxUOp, "u", (): bigint => -1n],
  [ops.MinUOp, "u", (): bigint => 0n],
] as const;

function rangeOf(value: Value): Range | undefined {
  const [root, sign, extreme] = BOUNDING_OPS.find(([op]) => op === value.definingOp?.info) ?? [];
  const known = constantOf(root?.producerOf(value)?.rhs ?? value);
  return known instanceof IntegerAttr ? { known, extreme, sign } : undefined;
}

/** The answer of a comparison, if it is the same all over the range. */
function compareRange(
  predicate: CmpIPredicate,
  { known, extreme, sign }: Range,
  rhs: IntegerAttr,
): boolean | undefined {
  if (!extreme || !sign) return compareIntegers(predicate, known, rhs);
  const far = IntegerAttr.get(known.type, extreme(known.type.width));
  const isEquality = predicate === "eq" || predicate === "ne";
  if (!isEquality && !predicate.startsWith(sign) && known.value < 0n !== far.value < 0n) return undefined;
  const agrees = (test: CmpIPredicate): boolean =>
    compareIntegers(test, known, rhs) === compareIntegers(test, far, rhs);
  const isSettled = isEquality ? agrees(`${sign}lt`) && agrees(`${sign}gt`) : agrees(predicate);
  return isSettled ? compareIntegers(predicate, known, rhs) : undefined;
}

const comparison = defineFold(ops.CmpOp, ({ op, pred, lhs, rhs }, { rhs: bound }) => {
  if (lhs === rhs) return IntegerAttr.bool(op.context, holdsFor(pred, 0));
  const range = rangeOf(lhs);
  if (!range || !(bound instanceof IntegerAttr)) return undefined;
  const wide = compareRange(pred, range, bound);
  const narrow = compareRange(pred, { ...range, known: narrowed(range.known) }, narrowed(bound));
  return wide !== undefined && wide === narrow ? IntegerAttr.bool(op.context, wide) : undefined;
});

/** The folds of the index dialect. */
export const folds: readonly Fold[] = [
  fold(ops.AddOp, rules.add, { neutral: 0n }),
  fold(ops.SubOp, rules.subtract, { neutral: 0n }),
  fold(ops.MulOp, rules.multiply, { neutral: 1n, absorbing: 0n }),
  fold(ops.DivSOp, rules.divideSigned),
  fold(ops.DivUOp, rules.divideUnsigned),
  fold(ops.CeilDivSOp, rules.ceilDivideSigned),
  fold(ops.CeilDivUOp, rules.ceilDivideUnsigned),
  fold(ops.FloorDivSOp, rules.floorDivideSigned),
  fold(ops.RemSOp, rules.remainderSigned),
  fold(ops.RemUOp, rules.remainderUnsigned),
  fold(ops.MaxSOp, rules.maxSigned),
  fold(ops.MaxUOp, rules.maxUnsigned),
  fold(ops.MinSOp, rules.minSigned),
  fold(ops.MinUOp, rules.minUnsigned),
  fold(ops.ShlOp, rules.shiftLeft),
  fold(ops.ShrSOp, rules.shiftRightSigned),
  fold(ops.ShrUOp, rules.shiftRightUnsigned),
  fold(ops.AndOp, rules.and),
  fold(ops.OrOp, rules.or),
  fold(ops.XOrOp, rules.xor),
  foldCast(ops.CastSOp, BigInt.asIntN),
  foldCast(ops.CastUOp, BigInt.asUintN),
  comparison,
];
