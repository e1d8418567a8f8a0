import { defineOp, sameAs } from "../../ir/index.ts";
import {
  binaryFormat,
  boolsShapedLike,
  ELEMENTWISE,
  FASTMATH_FORMAT,
  fastmath,
  floatBinary,
  floatLike,
  floatUnary,
  haveSameShape,
  integerBinary,
  integerLike,
  type Unary,
  type WithFastMath,
} from "../arith/index.ts";

const UNARY_FORMAT = "$operand attr-dict `:` type($operand)";

function integerUnary(name: string, summary: string): Unary {
  return defineOp(name, {
    summary,
    operands: { operand: integerLike },
    results: { result: sameAs("operand") },
    traits: ELEMENTWISE,
    format: UNARY_FORMAT,
  });
}

function classification(name: string, summary: string): Unary<WithFastMath> {
  return defineOp(name, {
    summary,
    operands: { operand: floatLike },
    results: { result: boolsShapedLike("operand") },
    properties: { fastmath },
    traits: ELEMENTWISE,
    format: UNARY_FORMAT,
  });
}

export const AbsFOp = floatUnary("math.absf", "Gives the magnitude of a float.");
export const AcosOp = floatUnary("math.acos", "Gives the arc cosine.");
export const AcoshOp = floatUnary("math.acosh", "Gives the inverse hyperbolic cosine.");
export const AsinOp = floatUnary("math.asin", "Gives the arc sine.");
export const AsinhOp = floatUnary("math.asinh", "Gives the inverse hyperbolic sine.");
export const AtanOp = floatUnary("math.atan", "Gives the arc tangent.");
export const AtanhOp = floatUnary("math.atanh", "Gives the inverse hyperbolic tangent.");
export const CbrtOp = floatUnary("math.cbrt", "Gives the cube root.");
export const CeilOp = floatUnary("math.ceil", "Rounds up to a whole number.");
export const CosOp = floatUnary("math.cos", "Gives the cosine.");
export const CoshOp = floatUnary("math.cosh", "Gives the hyperbolic cosine.");
export const ErfOp = floatUnary("math.erf", "Gives the error function.");
export const ErfcOp = floatUnary("math.erfc", "Gives one minus the error function.");
export const ExpOp = floatUnary("math.exp", "Raises e to a power.");
export const Exp2Op = floatUnary("math.exp2", "Raises 2 to a power.");
export const ExpM1Op = floatUnary("math.expm1", "Raises e to a power and subtracts one.");
export const FloorOp = floatUnary("math.floor", "Rounds down to a whole number.");
export const LogOp = floatUnary("math.log", "Gives the natural logarithm.");
export const Log10Op = floatUnary("math.log10", "Gives the logarithm to base 10.");
export const Log1pOp = floatUnary("math.log1p", "Gives the natural logarithm of one plus its operand.");
export const Log2Op = floatUnary("math.log2", "Gives the logarithm to base 2.");
export const RoundOp = floatUnary("math.round", "Rounds to the nearest whole number, ties away from zero.");
export const RoundEvenOp = floatUnary("math.roundeven", "Rounds to the nearest whole number, ties to even.");
export const RsqrtOp = floatUnary("math.rsqrt", "Gives one over the square root.");
export const SinOp = floatUnary("math.sin", "Gives the sine.");
export const SinhOp = floatUnary("math.sinh", "Gives the hyperbolic sine.");
export const SqrtOp = floatUnary("math.sqrt", "Gives the square root.");
export const TanOp = floatUnary("math.tan", "Gives the tangent.");
export const TanhOp = floatUnary("math.tanh", "Gives the hyperbolic tangent.");
export const TruncOp = floatUnary("math.trunc", "Rounds towards zero to a whole number.");

export const Atan2Op = floatBinary("math.atan2", "Gives the angle of the point (rhs, lhs).");
export const CopySignOp = floatBinary("math.copysign", "Gives the magnitude of lhs with the sign of rhs.");
export const PowFOp = floatBinary("math.powf", "Raises a float to the power of another.");

export const AbsIOp = integerUnary("math.absi", "Gives the magnitude of a signed integer.");
export const CountLeadingZerosOp = integerUnary("math.ctlz", "Counts the zeros above the highest set bit.");
export const CountTrailingZerosOp = integerUnary("math.cttz", "Counts the zeros below the lowest set bit.");
export const CtPopOp = integerUnary("math.ctpop", "Counts the bits that are set.");
export const IPowIOp = integerBinary("math.ipowi", "Raises a signed integer to the power of another.");

export const IsFiniteOp = classification("math.isfinite", "Tells whether a float is neither infinite nor NaN.");
export const IsInfOp = classification("math.isinf", "Tells whether a float is infinite.");
export const IsNaNOp = classification("math.isnan", "Tells whether a float is NaN.");
export const IsNormalOp = classification(
  "math.isnormal",
  "Tells whether a float is finite, and neither zero nor subnormal.",
);

export const FmaOp = defineOp("math.fma", {
  summary: "Gives a * b + c, rounded once.",
  operands: { a: floatLike, b: sameAs("a"), c: sameAs("a") },
  results: { result: sameAs("a") },
  properties: { fastmath },
  traits: ELEMENTWISE,
  format: `$a \`,\` $b \`,\` $c ${FASTMATH_FORMAT} attr-dict \`:\` type($a)`,
});

export const ClampFOp = defineOp("math.clampf", {
  summary: "Limits a float to a range.",
  operands: { value: floatLike, min: sameAs("value"), max: sameAs("value") },
  results: { result: sameAs("value") },
  properties: { fastmath },
  traits: ELEMENTWISE,
  format: `$value \`to\` \` \` \`[\` $min \`,\` $max \`]\` ${FASTMATH_FORMAT} attr-dict \`:\` type($value)`,
});

export const SincosOp = defineOp("math.sincos", {
  summary: "Gives both the sine and the cosine.",
  operands: { operand: floatLike },
  results: { sin: sameAs("operand"), cos: sameAs("operand") },
  properties: { fastmath },
  traits: ELEMENTWISE,
  format: `$operand ${FASTMATH_FORMAT} attr-dict \`:\` type($operand)`,
  resultNames: () => ["sin", "cos"],
});

export const FPowIOp = defineOp("math.fpowi", {
  summary: "Raises a float to the power of a signed integer.",
  operands: { lhs: floatLike, rhs: integerLike },
  results: { result: sameAs("lhs") },
  properties: { fastmath },
  traits: ELEMENTWISE,
  format: `${binaryFormat(FASTMATH_FORMAT)} \`,\` type($rhs)`,
  verify: ({ lhs, rhs }) =>
    haveSameShape(lhs.type, rhs.type)
      ? undefined
      : `needs a power for each element of ${lhs.type}, but has ${rhs.type}`,
});
