import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import {
  elementTypeOf,
  elementWidth,
  IntegerType,
  isMemRefType,
  MemRefType,
  NO_MATCH,
  type OpInfo,
  type Value,
  withElementType,
} from "../../ir/index.ts";
import { roundedDivisionPatterns } from "../expand/arith/division.ts";
import { type ConversionPattern, conversionPattern } from "../framework/conversion/index.ts";
import { refuseHugeVectors } from "../framework/rewrite/vector-limit.ts";
import { elementwise, oneToOne, splatConstant, unpackPair } from "./elementwise.ts";
import { resizeInteger } from "./instructions.ts";

const COUNTERPARTS: readonly (readonly [OpInfo, OpInfo])[] = [
  [arith.AddIOp, llvm.AddOp],
  [arith.SubIOp, llvm.SubOp],
  [arith.MulIOp, llvm.MulOp],
  [arith.DivSIOp, llvm.SDivOp],
  [arith.DivUIOp, llvm.UDivOp],
  [arith.RemSIOp, llvm.SRemOp],
  [arith.RemUIOp, llvm.URemOp],
  [arith.AndIOp, llvm.AndOp],
  [arith.OrIOp, llvm.OrOp],
  [arith.XOrIOp, llvm.XOrOp],
  [arith.ShLIOp, llvm.ShlOp],
  [arith.ShRSIOp, llvm.AShrOp],
  [arith.ShRUIOp, llvm.LShrOp],
  [arith.MaxSIOp, llvm.SMaxOp],
  [arith.MaxUIOp, llvm.UMaxOp],
  [arith.MinSIOp, llvm.SMinOp],
  [arith.MinUIOp, llvm.UMinOp],
  [arith.NegFOp, llvm.FNegOp],
  [arith.AddFOp, llvm.FAddOp],
  [arith.SubFOp, llvm.FSubOp],
  [arith.MulFOp, llvm.FMulOp],
  [arith.DivFOp, llvm.FDivOp],
  [arith.RemFOp, llvm.FRemOp],
  [arith.MaximumFOp, llvm.MaximumOp],
  [arith.MinimumFOp, llvm.MinimumOp],
  [arith.MaxNumFOp, llvm.MaxNumOp],
  [arith.MinNumFOp, llvm.MinNumOp],
  [arith.ExtSIOp, llvm.SExtOp],
  [arith.ExtUIOp, llvm.ZExtOp],
  [arith.TruncIOp, llvm.TruncOp],
  [arith.ExtFOp, llvm.FPExtOp],
  [arith.TruncFOp, llvm.FPTruncOp],
  [arith.SIToFPOp, llvm.SIToFPOp],
  [arith.UIToFPOp, llvm.UIToFPOp],
  [arith.FPToSIOp, llvm.FPToSIOp],
  [arith.FPToUIOp, llvm.FPToUIOp],
  [arith.CmpIOp, llvm.ICmpOp],
  [arith.CmpFOp, llvm.FCmpOp],
];

const lowerConstant = conversionPattern(arith.ConstantOp, ({ op, value, result }, _, rewriter) => {
  refuseHugeVectors(op);
  const res = rewriter.converter.convertType(result.type);
  if (!res || result.is(MemRefType)) return NO_MATCH;
  rewriter.replaceWithNew(op, llvm.ConstantOp, { value, res, attributes: op.attributes });
});

/** A cast between types that become the same, such as two memrefs, is no instruction at all. */
function forwardOperand(root: arith.Cast): ConversionPattern {
  return conversionPattern(root, (cast, { in: source }, rewriter) => {
    const convertElement = ({ type }: Value): unknown => rewriter.converter.convertType(elementTypeOf(type));
    const keepsElements = root === arith.BitcastOp || convertElement(cast.in) === convertElement(cast.out);
    if (!keepsElements || source.type !== rewriter.converter.convertType(cast.out.type)) return NO_MATCH;
    rewriter.replace(cast, source);
  });
}

/** No instruction casts one descriptor to another. */
function unlessOnMemRefs(pattern: ConversionPattern): ConversionPattern {
  return {
    ...pattern,
    apply: (op, rewriter) => (isMemRefType(op.operand(0).type) ? NO_MATCH : pattern.apply(op, rewriter)),
  };
}

function lowerIndexCast(root: arith.Cast, sign: "signed" | "unsigned"): ConversionPattern {
  return elementwise(
    root,
    (_, row, builder, type) => resizeInteger(builder, row.in, type, sign),
    (cast) => !cast.in.is(MemRefType),
  );
}

const ROUNDING_MODES: Readonly<Record<arith.RoundingMode, llvm.RoundingMode>> = {
  to_nearest_even: "tonearest",
  downward: "downward",
  upward: "upward",
  toward_zero: "towardzero",
  to_nearest_away: "tonearestaway",
};

const lowerConstrainedTruncation = elementwise(
  arith.TruncFOp,
  ({ roundingmode = "to_nearest_even" }, row, builder, res) =>
    builder.value(llvm.ConstrainedFPTruncIntr, {
      arg_0: row.in,
      res,
      roundingmode: ROUNDING_MODES[roundingmode],
      fpExceptionBehavior: "ignore",
    }),
  ({ roundingmode }) => roundingmode !== undefined,
);

const lowerAdditionWithCarry = elementwise(arith.AddUIExtendedOp, (_, { lhs, rhs }, builder) =>
  unpackPair(builder, builder.value(llvm.UAddWithOverflowOp, { lhs, rhs })),
);

/** Multiplies at twice the width, and splits the product. */
function lowerExtendedMultiplication(
  root: arith.ExtendedMultiplication,
  sign: "signed" | "unsigned",
): ConversionPattern {
  return elementwise(root, (_, row, builder, res) => {
    const width = elementWidth(res);
    const wide = withElementType(res, IntegerType.get(builder.context, 2 * width));
    const [lhs, rhs] = [row.lhs, row.rhs].map((factor) => resizeInteger(builder, factor, wide, sign));
    const product = builder.value(llvm.MulOp, { lhs, rhs });
    const low = builder.value(llvm.TruncOp, { arg: product, res });
    const high = builder.value(llvm.LShrOp, { lhs: product, rhs: splatConstant(builder, wide, width) });
    return [low, builder.value(llvm.TruncOp, { arg: high, res })];
  });
}

/** The lowerings of the arith dialect. */
export function arithToLLVMPatterns(): ConversionPattern[] {
  return [
    lowerConstant,
    lowerConstrainedTruncation,
    ...COUNTERPARTS.map(([root, target]) => oneToOne(root, target)),
    ...[arith.BitcastOp, arith.IndexCastOp, arith.IndexCastUIOp].map(forwardOperand),
    unlessOnMemRefs(oneToOne(arith.BitcastOp, llvm.BitcastOp, { movesBits: true })),
    oneToOne(arith.SelectOp, llvm.SelectOp, { movesBits: true }),
    lowerIndexCast(arith.IndexCastOp, "signed"),
    lowerIndexCast(arith.IndexCastUIOp, "unsigned"),
    lowerAdditionWithCarry,
    lowerExtendedMultiplication(arith.MulSIExtendedOp, "signed"),
    lowerExtendedMultiplication(arith.MulUIExtendedOp, "unsigned"),
    ...roundedDivisionPatterns,
  ];
}
