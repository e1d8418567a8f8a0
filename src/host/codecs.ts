// The JavaScript form of each type.
import { LLVMPointerType } from "../dialects/llvm/index.ts";
import { FloatType, IndexType, IntegerType, isMemRefType, type Type, VectorType } from "../ir/index.ts";
import { isTypedArray } from "./array-kinds.ts";
import { type Codec, mustBe } from "./codec.ts";
import { memRefCodec } from "./memref-codecs.ts";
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
  (value, slots, at) => {
    if (typeof value === "number" && Number.isSafeInteger(value)) slots.setInteger(at, value);
    else if (typeof value === "bigint" && BigInt.asIntN(64, value) === value) slots.i64[at] = value;
    else throw mustBe("an integer", value);
  },
  (slots, at) => (Number.isSafeInteger(slots.getInteger(at)) ? slots.getInteger(at) : slots.i64[at]),
);

const pointerCodec = scalar(
  (value, slots, at, memory) => {
    if (isTypedArray(value)) slots.i64[at] = memory.send(value);
    else if (typeof value === "bigint" || value === null) slots.i64[at] = value ?? 0n;
    else throw mustBe("a typed array, an address as a bigint, or null", value);
  },
  (slots, at) => BigInt.asUintN(64, slots.i64[at]),
);

/** A signless integer takes its bits as either a signed or an unsigned number, and is read as a signed one. */
function integerCodec({ width, signedness }: IntegerType): Codec | undefined {
  if (width === 0 || width > 64) return undefined;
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

function floatCodec({ name, layout, width }: FloatType): Codec | undefined {
  const checked = (write: (value: number, slots: Slots, at: number) => void, read: Codec["read"]): Codec =>
    scalar((value, slots, at) => {
      if (typeof value !== "number") throw mustBe("a number", value);
      write(value, slots, at);
    }, read);
  switch (name) {
    case "f64":
      return checked(
        (value, slots, at) => (slots.f64[at] = value),
        (slots, at) => slots.f64[at],
      );
    case "f32":
      return checked(
        (value, slots, at) => (slots.f32[2 * at] = value),
        (slots, at) => slots.f32[2 * at],
      );
    case "f16":
    case "bf16":
      return checked(
        (value, slots, at) => (slots.i64[at] = layout.fromNumber(value)),
        (slots, at) => layout.toNumber(BigInt.asUintN(width, slots.i64[at])),
      );
    default:
      return undefined;
  }
}

/** A vector of any rank is the flat list of its lanes. */
function vectorCodec({ elementType, elementCount }: VectorType): Codec | undefined {
  const lane = codecFor(elementType);
  if (!lane) return undefined;
  return {
    slotCount: elementCount,
    write(value, slots, at, memory): void {
      if (!(Array.isArray(value) || isTypedArray(value)) || value.length !== elementCount)
        throw mustBe(`an array of length ${elementCount}`, value);
      for (let i = 0; i < elementCount; i++) lane.write(value[i], slots, at + i, memory);
    },
    read: (slots, at, memory) => Array.from({ length: elementCount }, (_, i) => lane.read(slots, at + i, memory)),
  };
}

/** The codec for a type, if JavaScript has a form for it. */
export function codecFor(type: Type): Codec | undefined {
  if (isMemRefType(type)) return memRefCodec(type);
  if (type instanceof FloatType) return floatCodec(type);
  if (type instanceof IntegerType) return integerCodec(type);
  if (type instanceof IndexType) return indexCodec;
  if (type instanceof VectorType) return vectorCodec(type);
  return type instanceof LLVMPointerType ? pointerCodec : undefined;
}
