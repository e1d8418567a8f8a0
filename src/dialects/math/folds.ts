import { defineFold, FloatAttr, type Fold, type IntegerAttr } from "../../ir/index.ts";
import { type Element, evaluateFloats, evaluateIntegers } from "../arith/evaluate/elementwise.ts";
import { classOf, isNaNAttr, isNegative, roundToWhole, withSign } from "../arith/evaluate/floats.ts";
import type { Binary, Unary } from "../arith/index.ts";
import * as ops from "./ops.ts";

function onFloat(root: Unary, rule: (x: FloatAttr) => Element): Fold {
  return defineFold(root, ({ result }) => evaluateFloats(result, rule));
}

function onInteger(root: Unary, rule: (x: IntegerAttr) => bigint | number): Fold {
  return defineFold(root, ({ result }) => evaluateIntegers(result, (x) => BigInt(rule(x))));
}

/** A double's square root is correctly rounded, and has digits enough to be rounded again to an `f32`. */
function squareRoot({ type, value }: FloatAttr): FloatAttr | undefined {
  return (type.name === "f32" || type.name === "f64") && value >= 0 ? FloatAttr.get(type, Math.sqrt(value)) : undefined;
}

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

/** The folds that give the very bits that the op would compute. All need constant operands. */
export const folds: readonly Fold[] = [
  onFloat(ops.SqrtOp, squareRoot),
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
