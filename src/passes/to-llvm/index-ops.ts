import * as arith from "../../dialects/arith/index.ts";
import * as index from "../../dialects/index-ops/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { type Builder, elementWidth, type OpInfo, rewritePattern, type Value } from "../../ir/index.ts";
import type { ConversionPattern } from "../framework/conversion/index.ts";
import { elementwise, oneToOne, splatConstant } from "./elementwise.ts";
import { binary, compare, resizeInteger, select, subtract } from "./instructions.ts";

const COUNTERPARTS: readonly (readonly [OpInfo, OpInfo])[] = [
  [index.AddOp, llvm.AddOp],
  [index.SubOp, llvm.SubOp],
  [index.MulOp, llvm.MulOp],
  [index.DivSOp, llvm.SDivOp],
  [index.DivUOp, llvm.UDivOp],
  [index.RemSOp, llvm.SRemOp],
  [index.RemUOp, llvm.URemOp],
  [index.MaxSOp, llvm.SMaxOp],
  [index.MaxUOp, llvm.UMaxOp],
  [index.MinSOp, llvm.SMinOp],
  [index.MinUOp, llvm.UMinOp],
  [index.ShlOp, llvm.ShlOp],
  [index.ShrSOp, llvm.AShrOp],
  [index.ShrUOp, llvm.LShrOp],
  [index.AndOp, llvm.AndOp],
  [index.OrOp, llvm.OrOp],
  [index.XOrOp, llvm.XOrOp],
  [index.BoolConstantOp, llvm.ConstantOp],
];

/** `build` also gets a value for each of `constants`. */
function division(
  root: index.Binary,
  constants: readonly number[],
  build: (b: Builder, n: Value, m: Value, constants: readonly Value[]) => Value,
): ConversionPattern {
  return elementwise(root, (_, { lhs, rhs }, builder, type) => {
    const values = constants.map((value) => splatConstant(builder, type, value));
    return build(builder, lhs, rhs, values);
  });
}

/** `(n - sign(m)) / m + 1` for a positive quotient, and `-(-n / m)` otherwise. */
const lowerCeilDivS = division(index.CeilDivSOp, [0, 1, -1], (b, n, m, [zero, one, minusOne]) => {
  const isDivisorPositive = compare(b, "sgt", m, zero);
  const nearerZero = binary(b, llvm.AddOp, n, select(b, isDivisorPositive, minusOne, one));
  const positive = binary(b, llvm.AddOp, binary(b, llvm.SDivOp, nearerZero, m), one);
  const negative = subtract(b, zero, binary(b, llvm.SDivOp, subtract(b, zero, n), m));
  const signsAgree = compare(b, "eq", compare(b, "sgt", n, zero), isDivisorPositive);
  return select(b, binary(b, llvm.AndOp, signsAgree, compare(b, "ne", n, zero)), positive, negative);
});

/** `(n - 1) / m + 1`, unless `n` is zero. */
const lowerCeilDivU = division(index.CeilDivUOp, [0, 1], (b, n, m, [zero, one]) => {
  const quotient = binary(b, llvm.AddOp, binary(b, llvm.UDivOp, subtract(b, n, one), m), one);
  return select(b, compare(b, "eq", n, zero), zero, quotient);
});

/** `-1 - (-sign(m) - n) / m` for a negative quotient, and `n / m` otherwise. */
const lowerFloorDivS = division(index.FloorDivSOp, [0, 1, -1], (b, n, m, [zero, one, minusOne]) => {
  const isDivisorNegative = compare(b, "slt", m, zero);
  const mirrored = subtract(b, select(b, isDivisorNegative, one, minusOne), n);
  const negative = subtract(b, minusOne, binary(b, llvm.SDivOp, mirrored, m));
  const positive = binary(b, llvm.SDivOp, n, m);
  const signsDiffer = compare(b, "ne", compare(b, "slt", n, zero), isDivisorNegative);
  return select(b, binary(b, llvm.AndOp, signsDiffer, compare(b, "ne", n, zero)), negative, positive);
});

/** The lowerings of the index dialect. */
export function indexToLLVMPatterns(): ConversionPattern[] {
  return [
    ...COUNTERPARTS.map(([root, target]) => oneToOne(root, target)),
    lowerCeilDivS,
    lowerCeilDivU,
    lowerFloorDivS,
    elementwise(index.CastSOp, (_, { input }, builder, type) => resizeInteger(builder, input, type, "signed")),
    elementwise(index.CastUOp, (_, { input }, builder, type) => resizeInteger(builder, input, type, "unsigned")),
    elementwise(index.CmpOp, ({ pred }, { lhs, rhs }, builder) => compare(builder, pred, lhs, rhs)),
    elementwise(index.ConstantOp, ({ value }, _, builder, type) => splatConstant(builder, type, value)),
    elementwise(index.SizeOfOp, (_, _operands, builder, type) => splatConstant(builder, type, elementWidth(type))),
  ];
}

/** Takes the signed divisions through arith. MLIR's formulas, above, overflow next to the least and the greatest index. */
export function safeIndexDivisionPatterns(): ConversionPattern[] {
  const through = (root: index.Binary, target: arith.Binary): ConversionPattern =>
    rewritePattern(root, ({ op, lhs, rhs }, rewriter) => rewriter.replace(op, rewriter.value(target, { lhs, rhs })));
  return [through(index.CeilDivSOp, arith.CeilDivSIOp), through(index.FloorDivSOp, arith.FloorDivSIOp)];
}
