import * as arith from "../../dialects/arith/index.ts";
import * as index from "../../dialects/index-ops/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { type Builder, elementWidth, type OpInfo, rewritePattern, type Value } from "../../ir/index.ts";
import type { ConversionPattern } from "../framework/conversion/index.ts";
import { elementwise, oneToOne, splatConstant } from "./elementwise.ts";
import { resizeInteger } from "./instructions.ts";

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

/** The few instructions that the divisions are made of. */
class Instructions {
  constructor(private readonly builder: Builder) {}

  binary(op: llvm.BinaryOp, lhs: Value, rhs: Value): Value {
    return this.builder.value(op, { lhs, rhs });
  }

  compare(predicate: llvm.ICmpPredicate, lhs: Value, rhs: Value): Value {
    return this.builder.value(llvm.ICmpOp, { predicate, lhs, rhs });
  }

  select(condition: Value, trueValue: Value, falseValue: Value): Value {
    return this.builder.value(llvm.SelectOp, { condition, trueValue, falseValue });
  }
}

/** `build` also gets a value for each of `constants`. */
function division(
  root: index.Binary,
  constants: readonly number[],
  build: (emit: Instructions, n: Value, m: Value, constants: readonly Value[]) => Value,
): ConversionPattern {
  return elementwise(root, (_, { lhs, rhs }, builder, type) => {
    const values = constants.map((value) => splatConstant(builder, type, value));
    return build(new Instructions(builder), lhs, rhs, values);
  });
}

/** `(n - sign(m)) / m + 1` for a positive quotient, and `-(-n / m)` otherwise. */
const lowerCeilDivS = division(index.CeilDivSOp, [0, 1, -1], (emit, n, m, [zero, one, minusOne]) => {
  const isDivisorPositive = emit.compare("sgt", m, zero);
  const nearerZero = emit.binary(llvm.AddOp, n, emit.select(isDivisorPositive, minusOne, one));
  const positive = emit.binary(llvm.AddOp, emit.binary(llvm.SDivOp, nearerZero, m), one);
  const negative = emit.binary(llvm.SubOp, zero, emit.binary(llvm.SDivOp, emit.binary(llvm.SubOp, zero, n), m));
  const signsAgree = emit.compare("eq", emit.compare("sgt", n, zero), isDivisorPositive);
  return emit.select(emit.binary(llvm.AndOp, signsAgree, emit.compare("ne", n, zero)), positive, negative);
});

/** `(n - 1) / m + 1`, unless `n` is zero. */
const lowerCeilDivU = division(index.CeilDivUOp, [0, 1], (emit, n, m, [zero, one]) => {
  const quotient = emit.binary(llvm.AddOp, emit.binary(llvm.UDivOp, emit.binary(llvm.SubOp, n, one), m), one);
  return emit.select(emit.compare("eq", n, zero), zero, quotient);
});

/** `-1 - (-sign(m) - n) / m` for a negative quotient, and `n / m` otherwise. */
const lowerFloorDivS = division(index.FloorDivSOp, [0, 1, -1], (emit, n, m, [zero, one, minusOne]) => {
  const isDivisorNegative = emit.compare("slt", m, zero);
  const mirrored = emit.binary(llvm.SubOp, emit.select(isDivisorNegative, one, minusOne), n);
  const negative = emit.binary(llvm.SubOp, minusOne, emit.binary(llvm.SDivOp, mirrored, m));
  const positive = emit.binary(llvm.SDivOp, n, m);
  const signsDiffer = emit.compare("ne", emit.compare("slt", n, zero), isDivisorNegative);
  return emit.select(emit.binary(llvm.AndOp, signsDiffer, emit.compare("ne", n, zero)), negative, positive);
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
    elementwise(index.CmpOp, ({ pred }, { lhs, rhs }, builder) => new Instructions(builder).compare(pred, lhs, rhs)),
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
