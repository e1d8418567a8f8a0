/** How a format spends its extreme encodings. */
type Specials =
  | "ieee" // the top exponent holds infinities and NaNs
  | "nan-is-all-ones"
  | "nan-is-negative-zero"
  | "finite";

/** A finite, non-negative number `significand * 2 ** exponent`. */
export interface Magnitude {
  readonly significand: bigint;
  readonly exponent: number;
}

const scratch = new DataView(new ArrayBuffer(8));

/** Divides by `2 ** shift`, rounding to nearest and ties to even. */
function shiftRounding(value: bigint, shift: number): bigint {
  if (shift <= 0) return value << BigInt(-shift);
  const kept = value >> BigInt(shift);
  const [dropped, half] = [BigInt.asUintN(shift, value), 1n << BigInt(shift - 1)];
  return dropped > half || (dropped === half && (kept & 1n) === 1n) ? kept + 1n : kept;
}

/** The layout of a binary floating-point format, and exact conversions to and from its bits. */
export class FloatFormat {
  readonly width: number;
  readonly bias: number;
  readonly specials: Specials;
  /** Bits of precision, the leading one included. */
  readonly precision: number;
  /** The x87 format stores its leading one. */
  private readonly storedBits: number;
  private readonly signBit: bigint;
  private readonly topExponent: number;

  constructor(
    readonly exponentBits: number,
    readonly fractionBits: number,
    options: { specials?: Specials; bias?: number; storesLeadingOne?: boolean } = {},
  ) {
    const isSigned = fractionBits > 0;
    this.specials = options.specials ?? "ieee";
    this.bias = options.bias ?? 2 ** (exponentBits - 1) - 1;
    this.precision = fractionBits + 1;
    this.storedBits = options.storesLeadingOne ? this.precision : fractionBits;
    this.width = Number(isSigned) + exponentBits + this.storedBits;
    this.signBit = isSigned ? 1n << BigInt(this.width - 1) : 0n;
    this.topExponent = 2 ** exponentBits - 1;
  }

  isNegative(bits: bigint): boolean {
    return (bits & this.signBit) !== 0n;
  }

  /** The absolute value that `bits` encode. */
  magnitude(bits: bigint): Magnitude | "infinity" | "nan" {
    const biased = Number(BigInt.asUintN(this.exponentBits, bits >> BigInt(this.storedBits)));
    const fraction = BigInt.asUintN(this.fractionBits, bits);
    if (this.specials === "ieee" && biased === this.topExponent) return fraction === 0n ? "infinity" : "nan";
    if (this.specials === "nan-is-all-ones" && (bits & ~this.signBit) === this.nan) return "nan";
    if (this.specials === "nan-is-negative-zero" && bits === this.nan) return "nan";
    const isSubnormal = biased === 0 && this.fractionBits > 0;
    return {
      significand: isSubnormal ? fraction : fraction | (1n << BigInt(this.fractionBits)),
      exponent: (isSubnormal ? 1 : biased) - this.bias - this.fractionBits,
    };
  }

  /** The bits of the representable value nearest to a magnitude. */
  round(negative: boolean, { significand, exponent }: Magnitude): bigint {
    const sign = negative ? this.signBit : 0n;
    if (significand === 0n) return this.specials === "nan-is-negative-zero" ? 0n : sign;
    const lowest = this.fractionBits > 0 ? 1 : 0;
    let biased = Math.max(exponent + significand.toString(2).length - 1 + this.bias, lowest);
    let rounded = shiftRounding(significand, biased - this.bias - this.fractionBits - exponent);
    if (rounded >> BigInt(this.precision)) [rounded, biased] = [rounded >> 1n, biased + 1];
    if (rounded === 0n) return this.round(negative, { significand: 0n, exponent });
    if (rounded >> BigInt(this.fractionBits) === 0n) biased = 0;
    const bits = (BigInt(biased) << BigInt(this.storedBits)) | BigInt.asUintN(this.storedBits, rounded);
    const overflows = biased > this.topExponent || typeof this.magnitude(bits) === "string";
    return overflows ? this.infinity(negative) : sign | bits;
  }

  /** The bits of the quiet NaN, or of zero in a format without one. */
  get nan(): bigint {
    if (this.specials === "ieee") return this.infinity(false) | (1n << BigInt(this.fractionBits - 1));
    if (this.specials === "nan-is-all-ones") return BigInt.asUintN(this.exponentBits + this.storedBits, -1n);
    return this.specials === "finite" ? 0n : this.signBit;
  }

  /** What an overflow gives: an infinity, or else a NaN, or else the largest number. */
  infinity(negative: boolean): bigint {
    const sign = negative ? this.signBit : 0n;
    if (this.specials === "finite") return sign | (this.signBit - 1n);
    if (this.specials !== "ieee") return sign | this.nan;
    const leadingOne = BigInt.asUintN(this.storedBits, 1n << BigInt(this.fractionBits));
    return sign | (BigInt(this.topExponent) << BigInt(this.storedBits)) | leadingOne;
  }

  /** The bits of the value nearest to one in another format. */
  convert(bits: bigint, from: FloatFormat): bigint {
    const magnitude = from.magnitude(bits);
    if (magnitude === "nan") return this.nan;
    return magnitude === "infinity"
      ? this.infinity(from.isNegative(bits))
      : this.round(from.isNegative(bits), magnitude);
  }

  /** The bits of the value nearest to a JavaScript number. */
  fromNumber(value: number): bigint {
    if (Number.isNaN(value)) return this.nan;
    if (this === FLOAT_FORMATS.f32) {
      scratch.setFloat32(0, value);
      return BigInt(scratch.getUint32(0));
    }
    scratch.setFloat64(0, value);
    return this === FLOAT_FORMATS.f64
      ? scratch.getBigUint64(0)
      : this.convert(scratch.getBigUint64(0), FLOAT_FORMATS.f64);
  }

  /** The nearest JavaScript number, which is exact up to 64 bits. */
  toNumber(bits: bigint): number {
    if (this === FLOAT_FORMATS.f32) {
      scratch.setUint32(0, Number(bits));
      return scratch.getFloat32(0);
    }
    scratch.setBigUint64(0, this === FLOAT_FORMATS.f64 ? bits : FLOAT_FORMATS.f64.convert(bits, this));
    return scratch.getFloat64(0);
  }
}

/** Every floating-point type, by name. */
export const FLOAT_FORMATS = {
  f16: new FloatFormat(5, 10),
  bf16: new FloatFormat(8, 7),
  tf32: new FloatFormat(8, 10),
  f32: new FloatFormat(8, 23),
  f64: new FloatFormat(11, 52),
  f80: new FloatFormat(15, 63, { storesLeadingOne: true }),
  f128: new FloatFormat(15, 112),
  f8E5M2: new FloatFormat(5, 2),
  f8E4M3: new FloatFormat(4, 3),
  f8E3M4: new FloatFormat(3, 4),
  f8E4M3FN: new FloatFormat(4, 3, { specials: "nan-is-all-ones" }),
  f8E8M0FNU: new FloatFormat(8, 0, { specials: "nan-is-all-ones" }),
  f8E5M2FNUZ: new FloatFormat(5, 2, { specials: "nan-is-negative-zero", bias: 16 }),
  f8E4M3FNUZ: new FloatFormat(4, 3, { specials: "nan-is-negative-zero", bias: 8 }),
  f8E4M3B11FNUZ: new FloatFormat(4, 3, { specials: "nan-is-negative-zero", bias: 11 }),
  f6E2M3FN: new FloatFormat(2, 3, { specials: "finite" }),
  f6E3M2FN: new FloatFormat(3, 2, { specials: "finite" }),
  f4E2M1FN: new FloatFormat(2, 1, { specials: "finite" }),
} satisfies Record<string, FloatFormat>;

/** The name of a floating-point type. */
export type FloatName = keyof typeof FLOAT_FORMATS;

/** Whether `name` names a floating-point type. */
export function isFloatName(name: string): name is FloatName {
  return Object.hasOwn(FLOAT_FORMATS, name);
}
