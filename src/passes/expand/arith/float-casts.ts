// Casts to and from the float types that machines may lack, in integer ops.
import { floatTypeOf } from "../../../dialects/arith/evaluate/elementwise.ts";
import * as arith from "../../../dialects/arith/index.ts";
import {
  AddIOp,
  AndIOp,
  BitcastOp,
  ExtUIOp,
  OrIOp,
  ShLIOp,
  ShRUIOp,
  SubIOp,
  TruncIOp,
} from "../../../dialects/arith/index.ts";
import { FloatType, type RewritePattern, type Value } from "../../../ir/index.ts";
import { type Emitter, expansion } from "./emitter.ts";

function roundedHighHalf(emit: Emitter, source: Value, belowHalf: Value): Value {
  const [sixteen, one] = [emit.integer(source, 32, 16), emit.integer(source, 32, 1)];
  const bits = emit.bits(source);
  const isOdd = emit.binary(AndIOp, emit.binary(ShRUIOp, bits, sixteen), one);
  return emit.binary(ShRUIOp, emit.binary(AddIOp, bits, emit.binary(AddIOp, isOdd, belowHalf)), sixteen);
}

/** A `bf16` is the high half of an `f32`. */
export const bf16Patterns: readonly RewritePattern[] = [
  expansion(arith.ExtFOp, ({ in: source, out }, emit) => {
    if (floatTypeOf(source).name !== "bf16" || floatTypeOf(out).name !== "f32") return undefined;
    const bits = emit.binary(ShLIOp, emit.cast(ExtUIOp, emit.bits(source), 32), 16);
    return emit.cast(BitcastOp, bits, floatTypeOf(out));
  }),
  expansion(arith.TruncFOp, ({ in: source, out, roundingmode }, emit) => {
    if (floatTypeOf(source).name !== "f32" || floatTypeOf(out).name !== "bf16" || roundingmode) return undefined;
    const isNotNumber = emit.compareFloats("une", source, source);
    const belowHalf = emit.integer(source, 32, 0x7fff);
    const nan = emit.integer(source, 16, floatTypeOf(out).layout.nan);
    const rounded = emit.cast(TruncIOp, roundedHighHalf(emit, source, belowHalf), 16);
    return emit.cast(BitcastOp, emit.select(isNotNumber, nan, rounded), floatTypeOf(out));
  }),
];

/** Like that of `bf16Patterns`, but a NaN keeps its sign and what it can of its payload, as it does in hardware. */
export const truncateToBF16: RewritePattern = expansion(arith.TruncFOp, ({ in: source, out, roundingmode }, emit) => {
  if (floatTypeOf(source).name !== "f32" || floatTypeOf(out).name !== "bf16" || roundingmode) return undefined;
  const quiet = emit.binary(OrIOp, emit.binary(ShRUIOp, emit.bits(source), 16), 0x40);
  const rounded = roundedHighHalf(emit, source, emit.integer(source, 32, 0x7fff));
  const half = emit.select(emit.compareFloats("uno", source, source), quiet, rounded);
  return emit.cast(BitcastOp, emit.cast(TruncIOp, half, 16), floatTypeOf(out));
});

/** An `f8E8M0FNU` is the exponent field of an `f32`. */
export const f8E8M0Patterns: readonly RewritePattern[] = [
  expansion(arith.ExtFOp, ({ op, in: source, out }, emit) => {
    if (floatTypeOf(source).name !== "f8E8M0FNU") return undefined;
    const exponent = emit.bits(source);
    const [narrowNaN, wideNaN] = [emit.like(exponent, -1), emit.integer(source, 32, -1)];
    const shift = emit.integer(source, 32, 23);
    const bits = emit.binary(ShLIOp, emit.cast(ExtUIOp, exponent, 32), shift);
    const wide = emit.select(emit.compare("eq", exponent, narrowNaN), wideNaN, bits);
    return emit.convertFloat(emit.cast(BitcastOp, wide, op.context.f32), floatTypeOf(out));
  }),
  expansion(arith.TruncFOp, ({ op, in: source, out, roundingmode }, emit) => {
    if (floatTypeOf(out).name !== "f8E8M0FNU" || roundingmode) return undefined;
    const exponent = emit.binary(ShRUIOp, emit.bits(emit.convertFloat(source, op.context.f32)), 23);
    return emit.cast(BitcastOp, emit.cast(TruncIOp, exponent, 8), floatTypeOf(out));
  }),
];

function signBit({ width }: FloatType): bigint {
  return 1n << BigInt(width - 1);
}

/** Widens floats of any signed format that fits an `f32`. */
function widenToF32(emit: Emitter, source: Value): Value {
  const { layout, context } = floatTypeOf(source);
  const { fractionBits, bias, specials } = layout;
  const sign = signBit(floatTypeOf(source));
  const bits = emit.cast(ExtUIOp, emit.bits(source), 32);
  const magnitude = emit.binary(AndIOp, bits, sign - 1n);
  const inPlace = emit.binary(ShLIOp, magnitude, 23 - fractionBits);
  const normal = emit.binary(AddIOp, inPlace, (127 - bias) << 23);
  const subnormal = emit.binary(
    arith.MulFOp,
    emit.cast(arith.SIToFPOp, magnitude, context.f32),
    2 ** (1 - bias - fractionBits),
  );
  let wide = emit.select(emit.compare("ult", magnitude, 1 << fractionBits), emit.bits(subnormal), normal);
  if (specials === "ieee") {
    const special = emit.binary(OrIOp, inPlace, context.f32.layout.infinity(false));
    wide = emit.select(emit.compare("uge", magnitude, layout.infinity(false)), special, wide);
  } else if (specials !== "finite") {
    const isNotNumber = emit.compare("eq", specials === "nan-is-all-ones" ? magnitude : bits, layout.nan);
    wide = emit.select(isNotNumber, context.f32.layout.nan, wide);
  }
  const signed = emit.binary(OrIOp, wide, emit.binary(ShLIOp, emit.binary(AndIOp, bits, sign), 32 - layout.width));
  return emit.cast(BitcastOp, signed, context.f32);
}

/** Rounds `f32`, `f64` or `f128` to any narrower signed format, to nearest and ties to even. */
function narrow(emit: Emitter, source: Value, type: FloatType): Value {
  const wideType = floatTypeOf(source);
  const [from, to] = [wideType.layout, type.layout];
  const dropped = BigInt(from.fractionBits - to.fractionBits);
  const bits = emit.bits(source);
  const magnitude = emit.binary(AndIOp, bits, signBit(wideType) - 1n);

  const isOdd = emit.binary(AndIOp, emit.binary(ShRUIOp, magnitude, dropped), 1);
  const rebias = BigInt(from.bias - to.bias) << BigInt(from.fractionBits);
  const nudged = emit.binary(AddIOp, emit.binary(AddIOp, magnitude, isOdd), (1n << (dropped - 1n)) - 1n - rebias);
  const normal = emit.binary(ShRUIOp, nudged, dropped);

  // Next to a number whose last bit is worth the least subnormal, the hardware's own addition rounds a small one.
  const anchor = 2 ** (1 - to.bias + Number(dropped));
  const anchored = emit.binary(arith.AddFOp, emit.cast(BitcastOp, magnitude, wideType), anchor);
  const subnormal = emit.binary(SubIOp, emit.bits(anchored), from.fromNumber(anchor));

  const finite = emit.select(emit.compare("ult", magnitude, from.fromNumber(2 ** (1 - to.bias))), subnormal, normal);
  const clamped = emit.cast(TruncIOp, emit.binary(arith.MinUIOp, finite, to.infinity(false)), to.width);
  const unsigned = emit.select(emit.compareFloats("uno", source, source), to.nan, clamped);
  let isNegative = emit.compare("slt", bits, 0);
  if (to.specials === "nan-is-negative-zero")
    isNegative = emit.binary(AndIOp, isNegative, emit.compare("ne", unsigned, 0));
  return emit.cast(BitcastOp, emit.select(isNegative, emit.binary(OrIOp, unsigned, signBit(type)), unsigned), type);
}

/** Expands the casts to and from the signed types, of fewer than 32 bits, that pass `isExpanded`. */
export function narrowFloatPatterns(isExpanded: (type: FloatType) => boolean): RewritePattern[] {
  return [
    expansion(arith.ExtFOp, ({ in: source, out }, emit) =>
      isExpanded(floatTypeOf(source)) ? emit.convertFloat(widenToF32(emit, source), floatTypeOf(out)) : undefined,
    ),
    expansion(arith.TruncFOp, ({ op, in: source, out, roundingmode = "to_nearest_even" }, emit) => {
      if (!isExpanded(floatTypeOf(out)) || roundingmode !== "to_nearest_even") return undefined;
      const { width } = floatTypeOf(source);
      const exact = FloatType.get(op.context, width <= 32 ? "f32" : width === 64 ? "f64" : "f128");
      return narrow(emit, emit.convertFloat(source, exact), floatTypeOf(out));
    }),
  ];
}
