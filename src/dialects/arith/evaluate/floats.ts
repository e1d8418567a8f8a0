// Correctly rounded arithmetic in every float format. Finite numbers are worked out exactly, with bigints, and rounded
// once. Zeros, infinities and NaNs behave alike in all formats, so JavaScript's own arithmetic decides those cases.
import { FloatAttr, type FloatType } from "../../../ir/index.ts";
import type { CmpFPredicate } from "../attributes.ts";
import { holdsFor } from "./integers.ts";

/** The number `mantissa * 2 ** exponent`. */
interface Exact {
  readonly mantissa: bigint;
  readonly exponent: number;
}

/** Whether the sign bit is set. */
export function isNegative(x: FloatAttr): boolean {
  return x.type.layout.isNegative(x.bits);
}

function exactly(x: FloatAttr): Exact | undefined {
  const magnitude = x.type.layout.magnitude(x.bits);
  if (typeof magnitude === "string") return undefined;
  return { mantissa: isNegative(x) ? -magnitude.significand : magnitude.significand, exponent: magnitude.exponent };
}

function rounded(type: FloatType, { mantissa, exponent }: Exact, negative = mantissa < 0n): FloatAttr {
  const significand = mantissa < 0n ? -mantissa : mantissa;
  return FloatAttr.fromBits(type, type.layout.round(negative, { significand, exponent }));
}

/** Both mantissas at one exponent, and that exponent. */
function aligned(a: Exact, b: Exact): [bigint, bigint, number] {
  const exponent = Math.min(a.exponent, b.exponent);
  return [a.mantissa << BigInt(a.exponent - exponent), b.mantissa << BigInt(b.exponent - exponent), exponent];
}

/** A zero, an infinity or a NaN as it is, and any other number as 1 or -1. */
export function classOf(x: FloatAttr): number {
  const exact = exactly(x);
  return exact?.mantissa ? Math.sign(Number(exact.mantissa)) : x.value;
}

/** Whether `x` is a NaN. */
export function isNaNAttr(x: FloatAttr): boolean {
  return Number.isNaN(x.value);
}

function quieted(nan: FloatAttr): FloatAttr {
  return FloatAttr.fromBits(nan.type, nan.bits | nan.type.layout.nan);
}

/** The meaning of an op on two floats. */
export type FloatRule = (a: FloatAttr, b: FloatAttr) => FloatAttr;

/** `finite` gives nothing where `special`, which sees only the classes of the operands, knows the answer. */
function arithmetic(
  special: (a: number, b: number) => number,
  finite: (a: Exact, b: Exact, type: FloatType) => Exact | undefined,
): FloatRule {
  return (a, b) => {
    const nan = [a, b].find(isNaNAttr);
    if (nan) return quieted(nan);
    const [x, y] = [exactly(a), exactly(b)];
    const result = x && y && finite(x, y, a.type);
    return result?.mantissa ? rounded(a.type, result) : FloatAttr.get(a.type, special(classOf(a), classOf(b)));
  };
}

function sum(a: Exact, b: Exact, sign: bigint): Exact {
  const [x, y, exponent] = aligned(a, b);
  return { mantissa: x + sign * y, exponent };
}

function quotient(a: Exact, b: Exact, type: FloatType): Exact | undefined {
  if (b.mantissa === 0n) return undefined;
  const extraBits = 2 * type.layout.precision + 2;
  const dividend = a.mantissa << BigInt(extraBits);
  const whole = dividend / b.mantissa;
  // A last, odd bit stands for the remainder, so that an inexact quotient never looks like a tie.
  const sticky = dividend % b.mantissa === 0n ? 0n : whole < 0n ? -1n : 1n;
  return { mantissa: 2n * whole + sticky, exponent: a.exponent - b.exponent - extraBits - 1 };
}

const remainder = arithmetic(
  (a, b) => a % b,
  (a, b) => {
    const [x, y, exponent] = aligned(a, b);
    return y === 0n ? undefined : { mantissa: x % y, exponent };
  },
);

/** Negative if `a` is less than `b`, zero if they are equal, positive if it is greater, and NaN if either is. */
export function orderOf(a: FloatAttr, b: FloatAttr): number {
  const [x, y] = [exactly(a), exactly(b)];
  if (x && y) return Number(sum(x, y, -1n).mantissa);
  return classOf(a) === classOf(b) ? 0 : classOf(a) - classOf(b);
}

function extreme(direction: 1 | -1, nan: "spreads" | "loses"): FloatRule {
  return (a, b) => {
    const order = orderOf(a, b);
    if (Number.isNaN(order)) return nan === "spreads" ? quieted(isNaNAttr(a) ? a : b) : isNaNAttr(a) ? b : a;
    const tieBreak = Number(isNegative(b)) - Number(isNegative(a));
    return (order || tieBreak) * direction >= 0 ? a : b;
  };
}

/** The meaning of each binary op. */
export const floatRules = {
  add: arithmetic(
    (a, b) => a + b,
    (a, b) => sum(a, b, 1n),
  ),
  subtract: arithmetic(
    (a, b) => a - b,
    (a, b) => sum(a, b, -1n),
  ),
  multiply: arithmetic(
    (a, b) => a * b,
    (a, b) => ({ mantissa: a.mantissa * b.mantissa, exponent: a.exponent + b.exponent }),
  ),
  divide: arithmetic((a, b) => a / b, quotient),
  remainder: (a, b) => (exactly(a) && Math.abs(classOf(b)) === Infinity ? a : remainder(a, b)),
  maximum: extreme(1, "spreads"),
  minimum: extreme(-1, "spreads"),
  maxNumber: extreme(1, "loses"),
  minNumber: extreme(-1, "loses"),
} satisfies Record<string, FloatRule>;

/** The result of `arith.cmpf`, for an order as `orderOf` gives it. */
export function floatOrderHolds(predicate: CmpFPredicate, order: number): boolean {
  if (predicate === "true" || predicate === "false") return predicate === "true";
  if (Number.isNaN(order)) return predicate.startsWith("u");
  return predicate === "ord" || (predicate !== "uno" && holdsFor(predicate, order));
}

/** `x` with its sign bit set or cleared, where its format has both signs for it. */
export function withSign(x: FloatAttr, negative: boolean): FloatAttr {
  const { specials, fractionBits, width } = x.type.layout;
  const hasOneSign = fractionBits === 0 || (specials === "nan-is-negative-zero" && !classOf(x));
  return hasOneSign || negative === isNegative(x) ? x : FloatAttr.fromBits(x.type, x.bits ^ (1n << BigInt(width - 1)));
}

/** `x` in another format, if that has the very same value. */
export function convertExactly(x: FloatAttr, type: FloatType): FloatAttr | undefined {
  const converted = FloatAttr.fromBits(type, type.layout.convert(x.bits, x.type.layout));
  const result = isNaNAttr(x) ? withSign(converted, isNegative(x)) : converted;
  const back = FloatAttr.fromBits(x.type, x.type.layout.convert(result.bits, type.layout));
  return withSign(back, isNegative(result)) === x ? result : undefined;
}

/** The float nearest to an integer. */
export function floatFromInteger(type: FloatType, mantissa: bigint): FloatAttr {
  return rounded(type, { mantissa, exponent: 0 });
}

/** The whole part of a finite float. */
export function wholePartOf(x: FloatAttr): bigint | undefined {
  const exact = exactly(x);
  if (!exact) return undefined;
  const [mantissa, one] = aligned(exact, { mantissa: 1n, exponent: 0 });
  return mantissa / one;
}

/** Rounds to a whole number. `roundsAway` is told how the fraction compares with a half, and the whole part. */
export function roundToWhole(x: FloatAttr, roundsAway: (versusHalf: bigint, whole: bigint) => boolean): FloatAttr {
  const exact = exactly(x);
  if (!exact || exact.exponent >= 0) return x;
  const magnitude = isNegative(x) ? -exact.mantissa : exact.mantissa;
  const one = 1n << BigInt(-exact.exponent);
  const [whole, fraction] = [magnitude / one, magnitude % one];
  const mantissa = fraction !== 0n && roundsAway(2n * fraction - one, whole) ? whole + 1n : whole;
  return rounded(x.type, { mantissa, exponent: 0 }, isNegative(x));
}
