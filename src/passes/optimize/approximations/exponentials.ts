// exp(x) = 2^k * exp(r), where k is the whole number nearest to x / ln 2; and the functions that follow from it.
import * as arith from "../../../dialects/arith/index.ts";
import type { Value } from "../../../ir/index.ts";
import { factorial, series, split } from "./coefficients.ts";
import type { Fit, Floats, Formula } from "./floats.ts";

/** ln 2 in two parts, of which the first can be multiplied by any exponent exactly. */
export function ln2Parts(f: Floats): number[] {
  return split("0.6931471805599453094172321214581765680755", f.precision - 11, 2);
}

/** (exp(r) - 1 - r) / r^2 */
const EXP_TAIL: Fit = { of: series((k) => 1 / factorial(k + 2)), on: [-0.347, 0.347], degrees: [4, 10] };
/** (sinh(x) - x) / x^3, by x^2 */
const SINH_TAIL: Fit = { of: series((k) => 1 / factorial(2 * k + 3)), on: [0, 1], degrees: [2, 6] };

/** The number `2^exponent * (1 + fraction)`. */
interface Scaled {
  readonly exponent: Value;
  readonly fraction: Value;
}

function expm1NearZero(f: Floats, r: Value): Value {
  return f.mulAdd(f.mul(r, r), f.polynomial(EXP_TAIL, r), r);
}

function scaledExp(f: Floats, x: Value): Scaled {
  const { whole, integer } = f.nearest(f.mul(x, Math.LOG2E));
  return { exponent: integer, fraction: expm1NearZero(f, f.reduce(x, whole, ln2Parts(f))) };
}

/** Multiplies by `2^(exponent + offset)` in two halves, so that overflow and subnormal results need no case of their own. */
function unscale(f: Floats, { exponent, fraction }: Scaled, offset = 0): Value {
  const half = f.binary(arith.ShRSIOp, exponent, 1);
  const first = f.powerOfTwo(half);
  return f.mul(f.mulAdd(fraction, first, first), f.powerOfTwo(f.binary(arith.SubIOp, exponent, half), offset));
}

/** Beyond `unit` times these exponents, every power of two is zero or infinite. */
function withinRange(f: Floats, x: Value, unit: number): Value {
  return f.clamp(x, -(f.bias + f.precision + 2) * unit, (f.bias + 3) * unit);
}

/** `e^x` */
export const exp: Formula = (f, x) => unscale(f, scaledExp(f, withinRange(f, x, Math.LN2)));

/** `2^x` */
export const exp2: Formula = (f, x) => {
  const bounded = withinRange(f, x, 1);
  const { whole, integer } = f.nearest(bounded);
  return unscale(f, { exponent: integer, fraction: expm1NearZero(f, f.mul(f.sub(bounded, whole), Math.LN2)) });
};

/** `(e^x - 1) / 2`. The half keeps the largest power of two finite. */
function halfExpm1(f: Floats, x: Value): Value {
  const { exponent, fraction } = scaledExp(f, x);
  const scale = f.powerOfTwo(exponent, -1);
  return f.mulAdd(scale, fraction, f.sub(scale, 0.5));
}

/** `e^x - 1` */
export const expm1: Formula = (f, x) =>
  f.exactNearZero(x, f.mul(halfExpm1(f, f.clamp(x, -40, (f.bias + 1.25) * Math.LN2)), 2));

/** `(e^2x - 1) / (e^2x + 1)` */
export const tanh: Formula = (f, x) => {
  const half = halfExpm1(f, f.mul(f.atMost(f.abs(x), 20), 2));
  return f.exactNearZero(x, f.withSignOf(x, f.div(half, f.add(half, 1))));
};

/** `(e^a + sign * e^-a) / 2`, for an `a` that is not negative. */
function meanOfExps(f: Floats, a: Value, sign: number): Value {
  const half = unscale(f, scaledExp(f, f.atMost(a, (f.bias + 3) * Math.LN2)), -1);
  return f.add(half, f.div(sign / 4, half));
}

/** `(e^x + e^-x) / 2` */
export const cosh: Formula = (f, x) => meanOfExps(f, f.abs(x), 1);

/** `(e^x - e^-x) / 2`, or a polynomial where that would cancel. */
export const sinh: Formula = (f, x) => {
  const a = f.abs(x);
  return f.withSignOf(x, f.select(f.compareFloats("olt", a, 1), f.oddPolynomial(SINH_TAIL, a), meanOfExps(f, a, -1)));
};

/** erf(x) / x - 1, by x^2 */
const ERF_NEAR: Fit = {
  of: series((k) => ((2 / Math.sqrt(Math.PI)) * (-1) ** k) / (factorial(k) * (2 * k + 1)) - Number(k === 0)),
  on: [0, 1],
  degrees: [6, 12],
};

/** exp(x^2) * erfc(x), by (x - 3) / (x + 3) for x from 1 to 6, from Laplace's continued fraction. */
const ERF_FAR: Fit = {
  of(t) {
    const x = (3 * (1 + t)) / (1 - t);
    let denominator = x;
    for (let k = 500; k > 0; k--) denominator = x + k / 2 / denominator;
    return 1 / (Math.sqrt(Math.PI) * denominator);
  },
  on: [-1 / 2, 1 / 3],
  degrees: [7, 15],
};

/** The error function, which rounds to 1 from 6 on. */
export const erf: Formula = (f, x) => {
  const a = f.atMost(f.abs(x), 6);
  const square = f.mul(a, a);
  const near = f.mulAdd(a, f.polynomial(ERF_NEAR, square), a);
  const { exponent, fraction } = scaledExp(f, f.unary(arith.NegFOp, square));
  const scaled = f.mul(f.polynomial(ERF_FAR, f.div(f.sub(a, 3), f.add(a, 3))), f.powerOfTwo(exponent));
  const far = f.sub(1, f.mulAdd(scaled, fraction, scaled));
  return f.withSignOf(x, f.select(f.compareFloats("olt", a, 1), near, far));
};
