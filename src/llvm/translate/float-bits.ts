// The intrinsics that are computed on the bits of a float.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import {
  elementTypeOf,
  elementWidth,
  FloatAttr,
  FloatType,
  IntegerType,
  type Type,
  type ViewOf,
  withElementType,
} from "../../ir/index.ts";
import { type Emitter, type Rule, rule } from "./emitter.ts";
import { callConstrained } from "./intrinsics.ts";

function integersLike(type: Type): Type {
  return withElementType(type, IntegerType.get(type.context, elementWidth(type)));
}

/** The magnitudes at which zeros, subnormals, normals, infinity, signalling NaNs and quiet NaNs start, and their end. */
function classBoundaries(type: FloatType): bigint[] {
  const infinity = FloatAttr.get(type, Infinity).bits;
  const lowestBit = infinity & -infinity;
  return [0n, 1n, lowestBit, infinity, infinity + 1n, infinity + lowestBit / 2n, 1n << BigInt(type.width - 1)];
}

/** The bit of `is.fpclass`'s mask for each of those classes. */
const POSITIVE_CLASSES = [6, 7, 8, 9, 0, 1];
const NEGATIVE_CLASSES = [5, 4, 3, 2, 0, 1];

/** Each class is a range of bit patterns, so a run of classes takes one comparison. */
function translateIsClass(
  { in: input, bit: mask, res }: ViewOf<typeof llvm.IsFPClass>,
  emitter: Emitter,
): native.Value {
  const { builder, constants } = emitter;
  const [type, element] = [integersLike(input.type), elementTypeOf(input.type)];
  const boundaries = element instanceof FloatType ? classBoundaries(element) : [];
  const sign = boundaries[POSITIVE_CLASSES.length];
  const [positive, negative] = [POSITIVE_CLASSES, NEGATIVE_CLASSES].map((bits) => bits.map((bit) => (mask >> bit) & 1));
  const ignoresSign = positive.every((wanted, i) => wanted === negative[i]);
  const raw = builder.CreateBitCast(emitter.value(input), emitter.types.of(type));
  const bits = ignoresSign ? builder.CreateAnd(raw, constants.of(type, sign - 1n)) : raw;

  const tests = (ignoresSign ? [positive] : [positive, negative]).flatMap((wanted, isNegative) =>
    wanted.flatMap((isWanted, first) => {
      if (!isWanted || wanted[first - 1]) return [];
      const [start, end] = [boundaries[first], boundaries[[...wanted, 0].indexOf(0, first)]];
      const offset = builder.CreateSub(bits, constants.of(type, isNegative ? start + sign : start));
      return [builder.CreateICmpULT(offset, constants.of(type, end - start))];
    }),
  );
  return tests.length > 0 ? tests.reduce((a, b) => builder.CreateOr(a, b)) : constants.of(res.type, 0);
}

/**
 * To LLVM, a rounding mode only says what the processor is set to, so its intrinsic would round to nearest.
 * This rounds to nearest too, and then steps to the neighbouring float where the mode asks for that one.
 */
function translateRoundedTruncation(op: ViewOf<typeof llvm.ConstrainedFPTruncIntr>, emitter: Emitter): native.Value {
  const { arg_0: input, res, roundingmode: mode, fpExceptionBehavior } = op;
  const { addon, builder: b, constants, types } = emitter;
  const areFloats = llvm.floats.test(input.type) && llvm.floats.test(res.type);
  const narrows = elementWidth(res.type) < elementWidth(input.type);
  if (!areFloats || !narrows || llvm.laneCount(input.type) !== llvm.laneCount(res.type))
    emitter.fail(`cannot turn ${input.type} into ${res.type}`);
  if (mode === "dynamic" || fpExceptionBehavior !== "ignore" || elementWidth(res.type) === 80)
    return callConstrained(emitter, mode, fpExceptionBehavior);
  const [wide, narrow, integers] = [input.type, res.type, integersLike(res.type)];
  const nearest = b.CreateFPTrunc(emitter.castable(input, narrow), types.of(narrow));
  if (mode === "tonearest") return nearest;

  const bits = b.CreateBitCast(nearest, types.of(integers));
  const step = (by: number): native.Value =>
    b.CreateBitCast(b.CreateAdd(bits, constants.of(integers, by)), types.of(narrow));
  const magnitude = (value: native.Value): native.Value =>
    emitter.elementwise("llvm.fabs", wide, b.CreateFPExt(value, types.of(wide)));
  const [exact, rounded] = [magnitude(emitter.value(input)), magnitude(nearest)];
  if (mode === "tonearestaway") {
    const outer = step(1);
    const isTie = addon.createFCmp(b, "oeq", b.CreateFSub(exact, rounded), b.CreateFSub(magnitude(outer), exact));
    return b.CreateSelect(isTie, outer, nearest);
  }
  const inwards = b.CreateSelect(addon.createFCmp(b, "ogt", rounded, exact), step(-1), nearest);
  if (mode === "towardzero") return inwards;
  const outwards = b.CreateSelect(addon.createFCmp(b, "olt", rounded, exact), step(1), nearest);
  const isNegative = b.CreateICmpSLT(bits, constants.of(integers, 0));
  return mode === "upward"
    ? b.CreateSelect(isNegative, inwards, outwards)
    : b.CreateSelect(isNegative, outwards, inwards);
}

/** The rules for classifying a float, and for narrowing one in a given rounding mode. */
export const floatBitRules: readonly Rule[] = [
  rule(llvm.IsFPClass, translateIsClass),
  rule(llvm.ConstrainedFPTruncIntr, translateRoundedTruncation),
];
