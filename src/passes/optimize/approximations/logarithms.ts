// log(x) = k * ln 2 + log(m), where x = 2^k * m and m lies between the square roots of 1/2 and 2.
import * as arith from "../../../dialects/arith/index.ts";
import { elementTypeOf, type Value } from "../../../ir/index.ts";
import { series } from "./coefficients.ts";
import { ln2Parts } from "./exponentials.ts";
import type { Fit, Floats, Formula } from "./floats.ts";

/** (2 atanh(s) - 2s) / s^3, by s^2 */
const ATANH_TAIL: Fit = { of: series((k) => 2 / (2 * k + 3)), on: [0, 0.0295], degrees: [2, 6] };

/** `k` and `log(m)`, for a positive and finite `x`. */
function decompose(f: Floats, x: Value): { readonly exponent: Value; readonly rest: Value } {
  const isSubnormal = f.compareFloats("olt", x, 2 ** (1 - f.bias));
  const bits = f.bits(f.select(isSubnormal, f.mul(x, 2 ** f.precision), x));
  const k = f.binary(arith.ShRSIOp, f.binary(arith.SubIOp, bits, f.bits(f.number(Math.SQRT1_2))), f.precision);
  const m = f.fromBits(f.binary(arith.SubIOp, bits, f.binary(arith.ShLIOp, k, f.precision)));
  // Most CPUs convert only vectors of 32-bit integers.
  const exponent = f.cast(arith.SIToFPOp, f.cast(arith.TruncIOp, k, 32), elementTypeOf(x.type));

  // log(1 + d) = 2 atanh(s) with s = d / (2 + d), and 2s = d - s d, which leaves the largest term exact.
  const d = f.sub(m, 1);
  const s = f.div(d, f.add(d, 2));
  const square = f.mul(s, s);
  return {
    exponent: f.select(isSubnormal, f.sub(exponent, f.precision), exponent),
    rest: f.mulAdd(s, f.sub(f.mul(square, f.polynomial(ATANH_TAIL, square)), d), d),
  };
}

/** `y`, unless `x` is one of the numbers that `decompose` does not take and that the flags allow. */
function withSpecialCases(f: Floats, x: Value, y: Value): Value {
  if (!f.flags.includes("ninf")) {
    y = f.select(f.compareFloats("oeq", x, Infinity), x, y);
    y = f.select(f.compareFloats("oeq", x, 0), -Infinity, y);
  }
  return f.flags.includes("nnan") ? y : f.select(f.compareFloats("ult", x, 0), Number.NaN, y);
}

function naturalLog(f: Floats, x: Value, correction?: Value): Value {
  const { exponent, rest } = decompose(f, x);
  const [high, low] = ln2Parts(f);
  const small = f.mulAdd(exponent, low, correction ? f.add(rest, correction) : rest);
  return withSpecialCases(f, x, f.mulAdd(exponent, high, small));
}

/** The natural logarithm. */
export const log: Formula = (f, x) => naturalLog(f, x);

/** `log(1 + x)`, corrected for what rounding the sum loses. */
export const log1p: Formula = (f, x) => {
  const sum = f.add(x, 1);
  return f.exactNearZero(x, naturalLog(f, sum, f.div(f.sub(x, f.sub(sum, 1)), sum)));
};

/** The logarithm to base 2, which is exact for powers of two. */
export const log2: Formula = (f, x) => {
  const { exponent, rest } = decompose(f, x);
  return withSpecialCases(f, x, f.mulAdd(rest, Math.LOG2E, exponent));
};

/** The logarithm to base 10. */
export const log10: Formula = (f, x) => f.mul(log(f, x), Math.LOG10E);
