import { defineFold, FloatAttr, type Fold, type IntegerAttr } from "../../ir/index.ts";
import { type Element, evaluateFloats, evaluateIntegers } from "../arith/evaluate/elementwise.ts";
import { classOf, isNaNAttr, isNegative, roundToWhole, withSign } from "../arith/evaluate/floats.ts";
import type { Binary, Unary } from "../arith/index.ts";
import { erf, erfc } from "./error-function.ts";
import * as ops from "./ops.ts";

function onFloat(root: Unary, rule: (x: FloatAttr) => Element): Fold {
  return defineFold(root, ({ result }) => evaluateFloats(result, rule));
}

function onInteger(root: Unary, rule: (x: IntegerAttr) => bigint | number): Fold {
  return defineFold(root, ({ result }) => evaluateIntegers(result, (x) => BigInt(rule(x))));
}

type RealFunction = (...operands: number[]) => number;

/**
 * Evaluates with JavaScript's functions, whose last bit may be off. That bit is rounded away for an `f32`; an `f64` is
 * folded only where the result is short, as in `log2(8)`, and is otherwise left to the C library.
 */
function approximate(compute: RealFunction): (...operands: FloatAttr[]) => FloatAttr | undefined {
  return (...operands) => {
    const { type } = operands[0];
    const result = compute(...operands.map(({ value }) => value));
    const isShort = compute === Math.sqrt || result === Math.fround(result);
    const isReliable = type.name === "f32" || (type.name === "f64" && isShort);
    return isReliable && !Number.isNaN(result) ? FloatAttr.get(type, result) : undefined;
  };
}

const UNARY_FUNCTIONS: readonly (readonly [Unary, RealFunction])[] = [
  [ops.AcosOp, Math.acos],
  [ops.AcoshOp, Math.acosh],
  [ops.AsinOp, Math.asin],
  [ops.AsinhOp, Math.asinh],
  [ops.AtanOp, Math.atan],
  [ops.AtanhOp, Math.atanh],
  [ops.CosOp, Math.cos],
  [ops.CoshOp, Math.cosh],
  [ops.ErfOp, erf],
  [ops.ErfcOp, erfc],
  [ops.ExpOp, Math.exp],
  [ops.Exp2Op, (x): number => 2 ** x],
  [ops.ExpM1Op, Math.expm1],
  [ops.LogOp, Math.log],
  [ops.Log10Op, Math.log10],
  [ops.Log1pOp, Math.log1p],
  [ops.Log2Op, Math.log2],
  [ops.SinOp, Math.sin],
  [ops.SinhOp, Math.sinh],
  [ops.SqrtOp, Math.sqrt],
  [ops.TanOp, Math.tan],
  [ops.TanhOp, Math.tanh],
];

function onFloats(root: Binary, rule: (a: FloatAttr, b: FloatAttr) => Element): Fold {
  return defineFold(root, ({ result }) => evaluateFloats(result, rule));
}

function isNormal(x: FloatAttr): boolean {
  const magnitude = x.type.layout.magnitude(x.bits);
  return typeof magnitude !== "string" && magnitude.significand >> BigInt(x.type.layout.fractionBits) !== 0n;
}

function bitLength(value: bigint): number {
  return value === 0n ? 0 : value.toString(2).length;
}

/** A negative power is one over the positive one, rounded towards zero. */
function power(base: IntegerAttr, exponent: IntegerAttr): bigint | undefined {
  if (exponent.value < 0n) {
    if (base.value === 0n) return undefined;
    return base.value * base.value === 1n ? base.value ** (exponent.value & 1n) : 0n;
  }
  let result = 1n;
  for (const bit of exponent.value.toString(2))
    result = BigInt.asIntN(base.type.width, result * result * (bit === "1" ? base.value : 1n));
  return result;
}

/** The folds of the math dialect, which all need constant operands. */
export const folds: readonly Fold[] = [
  ...UNARY_FUNCTIONS.map(([root, compute]) => onFloat(root, approximate(compute))),
  onFloats(ops.Atan2Op, approximate(Math.atan2)),
  onFloats(ops.PowFOp, approximate(Math.pow)),
  onFloats(ops.CopySignOp, (magnitude, sign) => withSign(magnitude, isNegative(sign))),
  onFloat(ops.AbsFOp, (x) => withSign(x, false)),

  onFloat(ops.CeilOp, (x) => roundToWhole(x, () => !isNegative(x))),
  onFloat(ops.FloorOp, (x) => roundToWhole(x, () => isNegative(x))),
  onFloat(ops.TruncOp, (x) => roundToWhole(x, () => false)),
  onFloat(ops.RoundOp, (x) => roundToWhole(x, (versusHalf) => versusHalf >= 0n)),
  onFloat(ops.RoundEvenOp, (x) => roundToWhole(x, (versusHalf, whole) => versusHalf + (whole & 1n) > 0n)),

  onFloat(ops.IsFiniteOp, (x) => Number.isFinite(classOf(x))),
  onFloat(ops.IsInfOp, (x) => Math.abs(classOf(x)) === Infinity),
  onFloat(ops.IsNaNOp, isNaNAttr),
  onFloat(ops.IsNormalOp, isNormal),

  onInteger(ops.AbsIOp, ({ value }) => (value < 0n ? -value : value)),
  onInteger(ops.CountLeadingZerosOp, ({ type, unsigned }) => type.width - bitLength(unsigned)),
  onInteger(ops.CountTrailingZerosOp, ({ type, value }) => (value ? bitLength(value & -value) - 1 : type.width)),
  onInteger(ops.CtPopOp, ({ unsigned }) => unsigned.toString(2).replaceAll("0", "").length),
  defineFold(ops.IPowIOp, ({ result }) => evaluateIntegers(result, power)),
];
