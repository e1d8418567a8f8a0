// The JavaScript form of each type.

import { isTypedArray } from "./array-kinds.ts";
import type { IntegerType, ValueType } from "./artefact.ts";
import { type Codec, mustBe } from "./codec.ts";
import { rankedCodec, unrankedCodec } from "./memref-codecs.ts";
import type { Slots } from "./slots.ts";

function scalar(write: Codec["write"], read: Codec["read"]): Codec {
  return { slotCount: 1, write, read };
}

const booleanCodec = scalar(
  (value, slots, at) => {
    if (typeof value !== "boolean" && value !== 0 && value !== 1) throw mustBe("a boolean", value);
    slots.setInteger(at, Number(value));
  },
  (slots, at) => slots.getInteger(at) !== 0,
);

const indexCodec = scalar(
  (value, slots, at, { indices }) => {
    if (typeof value === "number" && Number.isSafeInteger(value)) slots.setInteger(at, value);
    else if (typeof value === "bigint" && BigInt.asIntN(64, value) === value) slots.i64[at] = value;
    else throw mustBe("an integer", value);
    indices?.checkScalar(value);
  },
  (slots, at) => (Number.isSafeInteger(slots.getInteger(at)) ? slots.getInteger(at) : slots.i64[at]),
);

const pointerCodec = scalar(
  (value, slots, at, memory) => {
    if (isTypedArray(value)) memory.send(value, slots, at, 0);
    else if (typeof value === "bigint" || value === null) slots.i64[at] = value ?? 0n;
    else throw mustBe("a typed array, an address as a bigint, or null", value);
  },
  (slots, at) => BigInt.asUintN(64, slots.i64[at]),
);

/** A signless integer takes its bits as either a signed or an unsigned number, and is read as a signed one. */
function integerCodec({ width, signedness }: IntegerType): Codec {
  if (width === 1) return booleanCodec;
  const isUnsigned = signedness === "unsigned";
  const least = isUnsigned ? 0n : -(1n << BigInt(width - 1));
  const most = (1n << BigInt(signedness === "signed" ? width - 1 : width)) - 1n;
  if (width > 32) {
    return scalar(
      (value, slots, at) => {
        if (typeof value !== "bigint" || value < least || value > most)
          throw mustBe(`a bigint from ${least}n to ${most}n`, value);
        slots.i64[at] = value;
      },
      (slots, at) => (isUnsigned ? BigInt.asUintN(width, slots.i64[at]) : slots.i64[at]),
    );
  }
  const [low, high] = [Number(least), Number(most)];
  return scalar(
    (value, slots, at) => {
      if (typeof value !== "number" || !Number.isInteger(value) || value < low || value > high)
        throw mustBe(`an integer from ${low} to ${high}`, value);
      slots.i32[2 * at] = value;
    },
    (slots, at) => (isUnsigned ? (slots.i32[2 * at] & high) >>> 0 : slots.i32[2 * at]),
  );
}

function floatCodec(write: (value: number, slots: Slots, at: number) => void, read: Codec["read"]): Codec {
  return scalar((value, slots, at) => {
    if (typeof value !== "number") throw mustBe("a number", value);
    write(value, slots, at);
  }, read);
}

/** A float of 16 bits, of which `fractionBits` follow the point. It rounds to the nearest, and ties to even. */
function halfCodec(fractionBits: number): Codec {
  const [sign, one] = [0x8000, 2 ** fractionBits];
  const infinity = sign - one;
  const leastExponent = 2 - sign / one / 2;
  const magnitudeBits = (magnitude: number): number => {
    if (!Number.isFinite(magnitude)) return Number.isNaN(magnitude) ? infinity + one / 2 : infinity;
    const exponent = Math.max(Math.floor(Math.log2(magnitude)), leastExponent);
    const significand = magnitude / 2 ** (exponent - fractionBits) + 2 ** 52 - 2 ** 52;
    return Math.min((exponent - leastExponent) * one + significand, infinity);
  };
  const magnitudeOf = (bits: number): number => {
    if (bits >= infinity) return bits === infinity ? Number.POSITIVE_INFINITY : Number.NaN;
    const steps = Math.max((bits >> fractionBits) - 1, 0);
    return (bits - steps * one) * 2 ** (leastExponent + steps - fractionBits);
  };
  return floatCodec(
    (value, slots, at) =>
      slots.setInteger(at, magnitudeBits(Math.abs(value)) + (value < 0 || 1 / value < 0 ? sign : 0)),
    (slots, at) => magnitudeOf(slots.i32[2 * at] & (sign - 1)) * (slots.i32[2 * at] & sign ? -1 : 1),
  );
}

/** A vector of any rank is the flat list of its lanes. */
function vectorCodec(lane: Codec, laneCount: number): Codec {
  return {
    slotCount: laneCount,
    write(value, slots, at, memory): void {
      if (!(Array.isArray(value) || isTypedArray(value)) || value.length !== laneCount)
        throw mustBe(`an array of length ${laneCount}`, value);
      for (let i = 0; i < laneCount; i++) lane.write(value[i], slots, at + i, memory);
    },
    read: (slots, at, memory) => Array.from({ length: laneCount }, (_, i) => lane.read(slots, at + i, memory)),
  };
}

/** The codec for a type. */
export function codecFor(type: ValueType): Codec {
  switch (type.kind) {
    case "integer":
      return integerCodec(type);
    case "index":
      return indexCodec;
    case "f64":
      return floatCodec(
        (value, slots, at) => (slots.f64[at] = value),
        (slots, at) => slots.f64[at],
      );
    case "f32":
      return floatCodec(
        (value, slots, at) => (slots.f32[2 * at] = value),
        (slots, at) => slots.f32[2 * at],
      );
    case "f16":
      return halfCodec(10);
    case "bf16":
      return halfCodec(7);
    case "pointer":
      return pointerCodec;
    case "vector":
      return vectorCodec(codecFor(type.lane), type.laneCount);
    case "memref":
      return rankedCodec(type);
    case "unranked":
      return unrankedCodec(type.element);
  }
}
