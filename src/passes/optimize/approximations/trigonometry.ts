// The circular functions, on the remainder of their argument by a quarter turn, and their inverses.
import * as arith from "../../../dialects/arith/index.ts";
import * as math from "../../../dialects/math/index.ts";
import { elementTypeOf, type Value } from "../../../ir/index.ts";
import { factorial, series, split } from "./coefficients.ts";
import { type Fit, Floats, type Formula } from "./floats.ts";

const QUARTER_TURN = "1.5707963267948966192313216916397514420985846996875529";

/** (sin(r) - r) / r^3, by r^2 */
const SIN_TAIL: Fit = { of: series((k) => -((-1) ** k) / factorial(2 * k + 3)), on: [0, 0.617], degrees: [2, 6] };
/** (cos(r) - 1) / r^2, by r^2 */
const COS_TAIL: Fit = { of: series((k) => -((-1) ** k) / factorial(2 * k + 2)), on: [0, 0.617], degrees: [3, 6] };
/** (atan(t) - t) / t^3, by t^2 */
const ATAN_TAIL: Fit = { of: series((k) => -((-1) ** k) / (2 * k + 3)), on: [0, 0.172], degrees: [4, 10] };

/** An angle as a number of quarter turns, and the sine and cosine of what is left. */
interface Angle {
  readonly quarters: Value;
  readonly sine: Value;
  readonly cosine: Value;
}

/** The remainder is taken in `f64`, and is exact up to 2^27 quarter turns. Past that, it is at least kept small. */
function angleOf(f: Floats, x: Value): Angle {
  const wide = f.convertFloat(x, f.builder.context.f64);
  const g = new Floats(f.builder, wide, f.flags);
  const { whole, integer } = g.nearest(g.mul(wide, 2 / Math.PI));
  const remainder = g.reduce(wide, whole, split(QUARTER_TURN, 26, f.width / 16));
  const r = f.clamp(f.convertFloat(remainder, elementTypeOf(x.type)), -1, 1);
  const square = f.mul(r, r);
  return {
    quarters: f.cast(arith.TruncIOp, integer, f.width),
    sine: f.oddPolynomial(SIN_TAIL, r),
    cosine: f.mulAdd(square, f.polynomial(COS_TAIL, square), 1),
  };
}

function hasBit(f: Floats, integer: Value, bit: number): Value {
  return f.compare("ne", f.binary(arith.AndIOp, integer, bit), 0);
}

function sineOf(f: Floats, { quarters, sine, cosine }: Angle): Value {
  const y = f.select(hasBit(f, quarters, 1), cosine, sine);
  return f.select(hasBit(f, quarters, 2), f.unary(arith.NegFOp, y), y);
}

/** The sine. */
export const sin: Formula = (f, x) => f.exactNearZero(x, sineOf(f, angleOf(f, x)));

/** The cosine, which is the sine a quarter turn on. */
export const cos: Formula = (f, x) => {
  const angle = angleOf(f, x);
  return sineOf(f, { ...angle, quarters: f.binary(arith.AddIOp, angle.quarters, 1) });
};

/** The tangent. */
export const tan: Formula = (f, x) => {
  const { quarters, sine, cosine } = angleOf(f, x);
  const isOdd = hasBit(f, quarters, 1);
  return f.exactNearZero(x, f.div(f.select(isOdd, f.unary(arith.NegFOp, cosine), sine), f.select(isOdd, sine, cosine)));
};

/** `atan(y / x)` for sides that are not negative, measured from the nearest multiple of an eighth of a turn. */
function angleOfSides(f: Floats, y: Value, x: Value): Value {
  const [isSteep, isFlat] = [
    f.compareFloats("ogt", y, f.mul(x, Math.SQRT2 + 1)),
    f.compareFloats("olt", y, f.mul(x, Math.SQRT2 - 1)),
  ];
  const choose = (flat: Value | number, middle: Value, steep: Value | number): Value =>
    f.select(isFlat, flat, f.select(isSteep, steep, middle));
  const t = f.div(choose(y, f.sub(y, x), f.unary(arith.NegFOp, x)), choose(x, f.add(y, x), y));
  return f.add(choose(0, f.number(Math.PI / 4), Math.PI / 2), f.oddPolynomial(ATAN_TAIL, t));
}

/** The inverse tangent. */
export const atan: Formula = (f, x) => f.withSignOf(x, angleOfSides(f, f.abs(x), f.number(1)));

/** The inverse sine. */
export const asin: Formula = (f, x) =>
  f.withSignOf(x, angleOfSides(f, f.abs(x), f.unary(math.SqrtOp, f.mul(f.sub(1, x), f.add(1, x)))));

/** The inverse cosine, from the half angle. */
export const acos: Formula = (f, x) =>
  f.mul(angleOfSides(f, f.unary(math.SqrtOp, f.sub(1, x)), f.unary(math.SqrtOp, f.add(1, x))), 2);
