import {
  boolAttr,
  defineOp,
  derivedFrom,
  type Explicit,
  type Inferred,
  i32Attr,
  integerEnumAttr,
  type NoFields,
  type OpDefinition,
  type PropertyKinds,
  type Signature,
  sameAs,
  signlessInteger,
  Trait,
  type Type,
  type ValueRules,
  withElementType,
} from "../../../ir/index.ts";
import { FPExceptionBehavior, fastmath, RoundingMode } from "../enums.ts";
import { anyStruct, floats, integers, llvmType } from "../type-rules.ts";
import { LLVMStructType } from "../types.ts";

/** `(%a, %b) : (f32, f32) -> f32` */
export const CALL_FORMAT = "`(` operands `)` attr-dict `:` functional-type(operands, results)";

/** The parts and syntax that several intrinsics have in common. */
export interface IntrinsicFamily<Operands, Result, Properties> {
  readonly operands: Operands;
  readonly res: Result;
  readonly properties: Properties;
  readonly format?: string;
}

/** Declares `llvm.intr.name`, which computes a result from its operands and has no effects. */
export function pureIntrinsic<
  Operands extends ValueRules,
  Result extends Explicit | Inferred,
  Properties extends PropertyKinds,
>(
  name: string,
  gives: string,
  { operands, res, properties, format }: IntrinsicFamily<Operands, Result, Properties>,
): OpDefinition<Signature<Operands, { res: Result }, Properties>> {
  const summary = `Gives ${gives}.`;
  return defineOp(`llvm.intr.${name}`, { summary, operands, results: { res }, properties, format, traits: Trait.Pure });
}

const none: NoFields = {};
const onFloats = { properties: fastmath, format: CALL_FORMAT };
const onIntegers = { properties: none, format: CALL_FORMAT };
const likeA = sameAs("a");
const likeIn = sameAs("in");

const float1 = { ...onFloats, operands: { in: floats }, res: likeIn };
const float2 = { ...onFloats, operands: { a: floats, b: likeA }, res: likeA };
const float3 = { ...onFloats, operands: { a: floats, b: likeA, c: likeA }, res: likeA };
const floatAndInteger = { ...onFloats, operands: { val: floats, power: signlessInteger }, res: sameAs("val") };
const floatToPair = { ...onFloats, operands: { val: floats }, res: anyStruct };
const floatToInteger = { ...onIntegers, operands: { val: floats }, res: integers };
const integer1 = { ...onIntegers, operands: { in: integers }, res: likeIn };
const integer2 = { ...onIntegers, operands: { a: integers, b: likeA }, res: likeA };
const integer3 = { ...onIntegers, operands: { a: integers, b: likeA, c: likeA }, res: likeA };
const threeWay = { ...integer2, res: integers };
const countZeros = { operands: { in: integers }, res: likeIn, properties: { is_zero_poison: boolAttr } };

const booleansLike = (type: Type): Type => withElementType(type, type.context.i1);
const withOverflow = {
  operands: { lhs: integers, rhs: sameAs("lhs") },
  res: derivedFrom("lhs", "a struct with flags after the type of", (type) =>
    LLVMStructType.get(type.context, [type, booleansLike(type)]),
  ),
  properties: none,
};

const fpExceptionBehavior = integerEnumAttr(FPExceptionBehavior);
const constrained = {
  operands: { arg_0: llvmType },
  res: llvmType,
  properties: { roundingmode: integerEnumAttr(RoundingMode), fpExceptionBehavior },
  format: "$arg_0 $roundingmode $fpExceptionBehavior attr-dict `:` type($arg_0) `to` type($res)",
};

export const FAbsOp = pureIntrinsic("fabs", "the magnitude of a float", float1);
export const FCeilOp = pureIntrinsic("ceil", "a float rounded up", float1);
export const FFloorOp = pureIntrinsic("floor", "a float rounded down", float1);
export const FTruncOp = pureIntrinsic("trunc", "a float rounded towards zero", float1);
export const RoundOp = pureIntrinsic("round", "the nearest whole float, with ties away from zero", float1);
export const RoundEvenOp = pureIntrinsic("roundeven", "the nearest whole float, with ties to even", float1);
export const RintOp = pureIntrinsic("rint", "a float rounded in the current mode", float1);
export const NearbyintOp = pureIntrinsic("nearbyint", "a float rounded in the current mode, quietly", float1);
export const SqrtOp = pureIntrinsic("sqrt", "the square root", float1);
export const ExpOp = pureIntrinsic("exp", "e to a power", float1);
export const Exp2Op = pureIntrinsic("exp2", "2 to a power", float1);
export const Exp10Op = pureIntrinsic("exp10", "10 to a power", float1);
export const LogOp = pureIntrinsic("log", "the natural logarithm", float1);
export const Log2Op = pureIntrinsic("log2", "the logarithm to base 2", float1);
export const Log10Op = pureIntrinsic("log10", "the logarithm to base 10", float1);
export const SinOp = pureIntrinsic("sin", "the sine", float1);
export const CosOp = pureIntrinsic("cos", "the cosine", float1);
export const TanOp = pureIntrinsic("tan", "the tangent", float1);
export const ASinOp = pureIntrinsic("asin", "the arc sine", float1);
export const ACosOp = pureIntrinsic("acos", "the arc cosine", float1);
export const ATanOp = pureIntrinsic("atan", "the arc tangent", float1);
export const SinhOp = pureIntrinsic("sinh", "the hyperbolic sine", float1);
export const CoshOp = pureIntrinsic("cosh", "the hyperbolic cosine", float1);
export const TanhOp = pureIntrinsic("tanh", "the hyperbolic tangent", float1);
export const ATan2Op = pureIntrinsic("atan2", "the angle of the point (b, a)", float2);
export const PowOp = pureIntrinsic("pow", "a float to a power", float2);
export const CopySignOp = pureIntrinsic("copysign", "one float with the sign of another", float2);
export const MaxNumOp = pureIntrinsic("maxnum", "the larger float, ignoring a NaN", float2);
export const MinNumOp = pureIntrinsic("minnum", "the smaller float, ignoring a NaN", float2);
export const MaximumOp = pureIntrinsic("maximum", "the larger float, or NaN if either is", float2);
export const MinimumOp = pureIntrinsic("minimum", "the smaller float, or NaN if either is", float2);
export const FMAOp = pureIntrinsic("fma", "a * b + c, rounded once", float3);
export const FMulAddOp = pureIntrinsic("fmuladd", "a * b + c, rounded once or twice, whichever is faster", float3);
export const PowIOp = pureIntrinsic("powi", "a float to an integer power", floatAndInteger);
export const LoadExpOp = pureIntrinsic("ldexp", "a float times a power of two", floatAndInteger);
export const FractionExpOp = pureIntrinsic("frexp", "the fraction and the exponent of a float", floatToPair);
export const SincosOp = pureIntrinsic("sincos", "the sine and the cosine", floatToPair);
export const LroundOp = pureIntrinsic("lround", "the nearest `long`, with ties away from zero", floatToInteger);
export const LlroundOp = pureIntrinsic("llround", "the nearest `long long`, with ties away from zero", floatToInteger);
export const LrintOp = pureIntrinsic("lrint", "a float rounded to a `long` in the current mode", floatToInteger);
export const LlrintOp = pureIntrinsic("llrint", "a float rounded to a `long long` in the current mode", floatToInteger);
export const IsFPClass = pureIntrinsic("is.fpclass", "whether a float is in one of the classes of a mask", {
  operands: { in: floats },
  res: derivedFrom("in", "i1 in the shape of", booleansLike),
  properties: { bit: i32Attr },
});
export const AbsOp = pureIntrinsic("abs", "the magnitude of an integer", {
  operands: { in: integers },
  res: likeIn,
  properties: { is_int_min_poison: boolAttr },
});
export const CountLeadingZerosOp = pureIntrinsic("ctlz", "the number of leading zeros", countZeros);
export const CountTrailingZerosOp = pureIntrinsic("cttz", "the number of trailing zeros", countZeros);
export const CtPopOp = pureIntrinsic("ctpop", "the number of bits that are set", integer1);
export const BitReverseOp = pureIntrinsic("bitreverse", "the bits in reverse order", integer1);
export const ByteSwapOp = pureIntrinsic("bswap", "the bytes in reverse order", integer1);
export const FshlOp = pureIntrinsic("fshl", "the high half of a pair of integers shifted left", integer3);
export const FshrOp = pureIntrinsic("fshr", "the low half of a pair of integers shifted right", integer3);
export const SMaxOp = pureIntrinsic("smax", "the larger signed integer", integer2);
export const SMinOp = pureIntrinsic("smin", "the smaller signed integer", integer2);
export const UMaxOp = pureIntrinsic("umax", "the larger unsigned integer", integer2);
export const UMinOp = pureIntrinsic("umin", "the smaller unsigned integer", integer2);
export const SCmpOp = pureIntrinsic("scmp", "-1, 0 or 1 by the order of signed integers", threeWay);
export const UCmpOp = pureIntrinsic("ucmp", "-1, 0 or 1 by the order of unsigned integers", threeWay);
export const SAddSat = pureIntrinsic("sadd.sat", "a signed sum, clamped", integer2);
export const UAddSat = pureIntrinsic("uadd.sat", "an unsigned sum, clamped", integer2);
export const SSubSat = pureIntrinsic("ssub.sat", "a signed difference, clamped", integer2);
export const USubSat = pureIntrinsic("usub.sat", "an unsigned difference, clamped", integer2);
export const SSHLSat = pureIntrinsic("sshl.sat", "a signed left shift, clamped", integer2);
export const USHLSat = pureIntrinsic("ushl.sat", "an unsigned left shift, clamped", integer2);
export const SAddWithOverflowOp = pureIntrinsic(
  "sadd.with.overflow",
  "a signed sum, and whether it wrapped",
  withOverflow,
);
export const UAddWithOverflowOp = pureIntrinsic(
  "uadd.with.overflow",
  "an unsigned sum, and whether it wrapped",
  withOverflow,
);
export const SSubWithOverflowOp = pureIntrinsic(
  "ssub.with.overflow",
  "a signed difference, and whether it wrapped",
  withOverflow,
);
export const USubWithOverflowOp = pureIntrinsic(
  "usub.with.overflow",
  "an unsigned difference, and whether it wrapped",
  withOverflow,
);
export const SMulWithOverflowOp = pureIntrinsic(
  "smul.with.overflow",
  "a signed product, and whether it wrapped",
  withOverflow,
);
export const UMulWithOverflowOp = pureIntrinsic(
  "umul.with.overflow",
  "an unsigned product, and whether it wrapped",
  withOverflow,
);
export const ConstrainedFPTruncIntr = pureIntrinsic(
  "experimental.constrained.fptrunc",
  "a narrower float, rounded in a given mode",
  constrained,
);
export const ConstrainedSIToFP = pureIntrinsic(
  "experimental.constrained.sitofp",
  "a signed integer as a float, rounded in a given mode",
  constrained,
);
export const ConstrainedUIToFP = pureIntrinsic(
  "experimental.constrained.uitofp",
  "an unsigned integer as a float, rounded in a given mode",
  constrained,
);
export const ConstrainedFPExtIntr = pureIntrinsic(
  "experimental.constrained.fpext",
  "a wider float, with a given treatment of exceptions",
  { ...constrained, properties: { fpExceptionBehavior }, format: constrained.format.replace("$roundingmode", "") },
);
