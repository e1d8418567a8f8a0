import * as llvm from "../../dialects/llvm/index.ts";
import * as math from "../../dialects/math/index.ts";
import { type OpInfo, VectorType } from "../../ir/index.ts";
import type { ConversionPattern } from "../framework/conversion/index.ts";
import { elementwise, oneToOne, splatConstant, unpackPair } from "./elementwise.ts";

/** The masks of `llvm.is.fpclass`, which have a bit for each sign or kind. */
const FLOAT_CLASS = { nan: 0x003, infinite: 0x204, normal: 0x108, finite: 0x1f8 };

const INTRINSICS: readonly (readonly [OpInfo, OpInfo, properties?: Record<string, unknown>])[] = [
  [math.AbsFOp, llvm.FAbsOp],
  [math.AcosOp, llvm.ACosOp],
  [math.AsinOp, llvm.ASinOp],
  [math.AtanOp, llvm.ATanOp],
  [math.Atan2Op, llvm.ATan2Op],
  [math.CeilOp, llvm.FCeilOp],
  [math.CopySignOp, llvm.CopySignOp],
  [math.CosOp, llvm.CosOp],
  [math.CoshOp, llvm.CoshOp],
  [math.ExpOp, llvm.ExpOp],
  [math.Exp2Op, llvm.Exp2Op],
  [math.FloorOp, llvm.FFloorOp],
  [math.FmaOp, llvm.FMAOp],
  [math.LogOp, llvm.LogOp],
  [math.Log10Op, llvm.Log10Op],
  [math.Log2Op, llvm.Log2Op],
  [math.PowFOp, llvm.PowOp],
  [math.RoundOp, llvm.RoundOp],
  [math.RoundEvenOp, llvm.RoundEvenOp],
  [math.SinOp, llvm.SinOp],
  [math.SinhOp, llvm.SinhOp],
  [math.SqrtOp, llvm.SqrtOp],
  [math.TanOp, llvm.TanOp],
  [math.TanhOp, llvm.TanhOp],
  [math.TruncOp, llvm.FTruncOp],
  [math.CtPopOp, llvm.CtPopOp],
  [math.AbsIOp, llvm.AbsOp, { is_int_min_poison: false }],
  [math.CountLeadingZerosOp, llvm.CountLeadingZerosOp, { is_zero_poison: false }],
  [math.CountTrailingZerosOp, llvm.CountTrailingZerosOp, { is_zero_poison: false }],
  [math.IsNaNOp, llvm.IsFPClass, { bit: FLOAT_CLASS.nan }],
  [math.IsFiniteOp, llvm.IsFPClass, { bit: FLOAT_CLASS.finite }],
  [math.IsInfOp, llvm.IsFPClass, { bit: FLOAT_CLASS.infinite }],
  [math.IsNormalOp, llvm.IsFPClass, { bit: FLOAT_CLASS.normal }],
];

const lowerExpM1 = elementwise(math.ExpM1Op, ({ fastmath: fastmathFlags }, { operand }, builder, type) => {
  const rhs = splatConstant(builder, type, 1);
  const lhs = builder.value(llvm.ExpOp, { in: operand, fastmathFlags });
  return builder.value(llvm.FSubOp, { lhs, rhs, fastmathFlags });
});

const lowerLog1p = elementwise(math.Log1pOp, ({ fastmath: fastmathFlags }, { operand }, builder, type) => {
  const sum = builder.value(llvm.FAddOp, { lhs: splatConstant(builder, type, 1), rhs: operand, fastmathFlags });
  return builder.value(llvm.LogOp, { in: sum, fastmathFlags });
});

const lowerRsqrt = elementwise(math.RsqrtOp, ({ fastmath: fastmathFlags }, { operand }, builder, type) => {
  const lhs = splatConstant(builder, type, 1);
  const rhs = builder.value(llvm.SqrtOp, { in: operand, fastmathFlags });
  return builder.value(llvm.FDivOp, { lhs, rhs, fastmathFlags });
});

const lowerSincos = elementwise(math.SincosOp, ({ fastmath: fastmathFlags }, { operand }, builder, type) => {
  const res = llvm.LLVMStructType.get(builder.context, [type, type]);
  return unpackPair(builder, builder.value(llvm.SincosOp, { val: operand, res, fastmathFlags }));
});

/** The intrinsic has one power for all elements. */
const lowerFPowI = elementwise(
  math.FPowIOp,
  ({ fastmath: fastmathFlags }, { lhs, rhs }, builder) =>
    builder.value(llvm.PowIOp, { val: lhs, power: rhs, fastmathFlags }),
  ({ rhs }) => !rhs.is(VectorType),
);

/** The lowerings of the math ops that LLVM has intrinsics for. `log(1 + x)` loses digits near zero, so it can be left out. */
export function mathToLLVMPatterns(approximateLog1p = true): ConversionPattern[] {
  return [
    ...INTRINSICS.map(([root, target, properties]) => oneToOne(root, target, { properties })),
    ...(approximateLog1p ? [lowerLog1p] : []),
    lowerExpM1,
    lowerRsqrt,
    lowerSincos,
    lowerFPowI,
  ];
}
