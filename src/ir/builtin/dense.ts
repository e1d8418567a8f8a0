import { Attribute } from "../attribute.ts";
import { spellFloat } from "../text/float-spelling.ts";
import type { Formatter } from "../text/formatter.ts";
import { bytesToHex } from "../text/strings.ts";
import type { Type } from "../type.ts";
import { sameBytes } from "../uniqued.ts";
import { FloatAttr, IntegerAttr, wrapInteger } from "./attributes.ts";
import { ElementsAttr, formatNest } from "./elements.ts";
import { DYNAMIC } from "./layout.ts";
import type { ShapedType } from "./shaped-types.ts";
import { byteWidth, ComplexType, FloatType, type IntegerType, isScalarType, type ScalarType } from "./types.ts";

/** An integer or floating-point constant. */
export type ScalarAttr = IntegerAttr | FloatAttr;

/** The constant of `type` that has these bits. */
export function scalarFromBits(type: ScalarType, bits: bigint): ScalarAttr {
  return type instanceof FloatType
    ? FloatAttr.fromBits(type, BigInt.asUintN(type.width, bits))
    : IntegerAttr.get(type, bits);
}

/** The bits of a constant, without a sign. */
export function bitsOf(scalar: ScalarAttr): bigint {
  return scalar instanceof FloatAttr ? scalar.bits : scalar.unsigned;
}

function spellScalar(type: ScalarType, bits: bigint): string {
  if (type instanceof FloatType) return spellFloat(bits, type.layout);
  return String(type.width === 1 ? bits !== 0n : wrapInteger(type, bits));
}

/** The digit of an entry that is small, or that marks a dynamic size or index. */
function digitOf(value: number | bigint): number | undefined {
  if (typeof value !== "number") return undefined;
  if (value >= 0) return value === (value | 0) && value < 62 ? value : undefined;
  return value === DYNAMIC ? 62 : value === -(2 ** 31) ? 63 : undefined;
}

/** A number that stands for up to four small values and their type, such as a position in a struct or a shape. */
function shortArrayCode(type: Type, values: readonly (number | bigint)[]): number | undefined {
  if (values.length > 4 || type.id >= 64) return undefined;
  let code = 1;
  for (let i = 0; i < values.length; i++) {
    const digit = digitOf(values[i]);
    if (digit === undefined) return undefined;
    code = code * 64 + digit;
  }
  return code * 64 + type.id;
}

/** The one form in which a key holds an integer: a number if that is exact. */
function normalize(value: number | bigint): number | bigint {
  if (value === DYNAMIC || Number.isSafeInteger(value)) return value;
  return Number.isSafeInteger(Number(value)) || BigInt(value) === BigInt(DYNAMIC) ? Number(value) : BigInt(value);
}

/** `array<i64: 1, 2, 3>` */
export class DenseArrayAttr extends Attribute<[IntegerType | FloatType, readonly (number | bigint)[]]> {
  readonly kind = "builtin.dense_array";
  readonly elementType: IntegerType | FloatType = this.key[0];
  /** The integers as numbers, which is exact up to 2^53 and for `DYNAMIC`. */
  readonly numbers: readonly number[] = this.key[1].map(Number);
  private elementsText: string | undefined = undefined;

  /** `values` holds integers in the type's range, or the bits of floats. */
  static get(elementType: IntegerType | FloatType, values: readonly (number | bigint)[]): DenseArrayAttr {
    const { context } = elementType;
    const code = shortArrayCode(elementType, values);
    const known = code === undefined ? undefined : context.shortArrays.get(code);
    if (known) return known;
    const attribute = context.unique(DenseArrayAttr, [elementType, values.map(normalize)]);
    if (code !== undefined) context.shortArrays.set(code, attribute);
    return attribute;
  }

  /** The exact integers, or the bits of the floats. */
  get values(): bigint[] {
    return this.key[1].map(BigInt);
  }

  /** `1, 2, 3` */
  formatElements(): string {
    return (this.elementsText ??= this.values.map((value) => spellScalar(this.elementType, value)).join(", "));
  }

  format(): string {
    return `array<${this.elementType}${this.numbers.length > 0 ? `: ${this.formatElements()}` : ""}>`;
  }
}

/** The scalar type that dense elements of `elementType` are made of, if they can be dense. */
export function denseScalarType(elementType: Type): ScalarType | undefined {
  if (elementType instanceof ComplexType) return elementType.elementType;
  return isScalarType(elementType) ? elementType : undefined;
}

function requireScalarType(type: ShapedType): ScalarType {
  const scalarType = denseScalarType(type.elementType);
  if (!scalarType) throw new TypeError(`${type} cannot hold dense elements`);
  return scalarType;
}

/** The bytes that one element of `type` takes in dense data. */
export function denseElementSize(type: ShapedType): number {
  return byteWidth(requireScalarType(type)) * (type.elementType instanceof ComplexType ? 2 : 1);
}

/** `dense<[1, 2]> : vector<2xi32>` */
export class DenseElementsAttr extends ElementsAttr<[ShapedType, Uint8Array]> {
  readonly kind = "builtin.dense_elements";
  /** Little-endian scalars of `byteWidth` bytes each (an `i1` takes a byte); a splat holds one element. */
  readonly bytes: Uint8Array = this.key[1];
  readonly scalarType: ScalarType = requireScalarType(this.type);
  /** Two for complex elements, else one. */
  readonly scalarsPerElement: number = this.type.elementType instanceof ComplexType ? 2 : 1;
  readonly isSplat: boolean = this.bytes.length === byteWidth(this.scalarType) * this.scalarsPerElement;

  /** Takes ownership of `bytes`, which hold every element or a single one. */
  static fromBytes(type: ShapedType, bytes: Uint8Array): DenseElementsAttr {
    const size = denseElementSize(type);
    const isSplat = bytes.length <= size || sameBytes(bytes.subarray(size), bytes.subarray(0, bytes.length - size));
    return type.context.unique(DenseElementsAttr, [type, isSplat ? bytes.slice(0, size) : bytes]);
  }

  /** From the bits of every scalar in row-major order, or of a single element. */
  static fromBits(type: ShapedType, scalars: readonly bigint[]): DenseElementsAttr {
    const scalarType = requireScalarType(type);
    const size = byteWidth(scalarType);
    const bytes = new Uint8Array(scalars.length * size);
    for (const [i, scalar] of scalars.entries()) {
      let rest = BigInt.asUintN(scalarType.width, scalar);
      for (let at = i * size; rest !== 0n; rest >>= 8n) bytes[at++] = Number(rest & 0xffn);
    }
    return DenseElementsAttr.fromBytes(type, bytes);
  }

  /** From every scalar in row-major order, or from a single element. */
  static get(type: ShapedType, scalars: readonly ScalarAttr[]): DenseElementsAttr {
    return DenseElementsAttr.fromBits(type, scalars.map(bitsOf));
  }

  /** The bits of scalar number `position`. */
  bitsAt(position: number): bigint {
    const size = byteWidth(this.scalarType);
    const start = (this.isSplat ? position % this.scalarsPerElement : position) * size;
    let bits = 0n;
    for (let at = start + size - 1; at >= start; at--) bits = (bits << 8n) | BigInt(this.bytes[at]);
    return bits;
  }

  /** Scalar number `position`, in row-major order. */
  at(position: number): ScalarAttr {
    return scalarFromBits(this.scalarType, this.bitsAt(position));
  }

  /** Every scalar. This expands a splat, so look at `isSplat` first where the type may be huge. */
  toArray(): ScalarAttr[] {
    return Array.from({ length: this.type.elementCount * this.scalarsPerElement }, (_, i) => this.at(i));
  }

  /** The data as MLIR lays it out in text and bytecode, where `i1` elements take a bit each. */
  get packedBytes(): Uint8Array {
    if (this.scalarType.width !== 1 || this.scalarsPerElement !== 1) return this.bytes;
    if (this.isSplat) return Uint8Array.of(this.bytes[0] ? 0xff : 0);
    const packed = new Uint8Array(Math.ceil(this.bytes.length / 8));
    for (const [i, bit] of this.bytes.entries()) packed[i >> 3] |= bit << (i & 7);
    return packed;
  }

  /** The inverse of `packedBytes`; gives nothing if their number does not fit the type. */
  static fromPackedBytes(type: ShapedType, packed: Uint8Array): DenseElementsAttr | undefined {
    const count = type.elementCount;
    const scalarType = requireScalarType(type);
    if (scalarType.width === 1 && scalarType === type.elementType) {
      const isSplat = packed.length === 1 && (packed[0] === 0 || packed[0] === 0xff);
      if (!isSplat && packed.length !== Math.ceil(count / 8)) return undefined;
      const bits = new Uint8Array(isSplat ? 1 : count).map((_, i) => (packed[i >> 3] >> (i & 7)) & 1);
      return DenseElementsAttr.fromBytes(type, bits);
    }
    const size = denseElementSize(type);
    return packed.length === size || packed.length === size * count
      ? DenseElementsAttr.fromBytes(type, packed)
      : undefined;
  }

  toDense(): DenseElementsAttr {
    return this;
  }

  get bulk(): number {
    return this.isSplat ? 0 : this.type.elementCount;
  }

  /** What stands between the angle brackets: a hexadecimal string, if there are more elements than `hexAbove`. */
  formatElements(hexAbove: number): string {
    const scalar = (position: number): string => spellScalar(this.scalarType, this.bitsAt(position));
    const element = (i: number): string =>
      this.scalarsPerElement === 1 ? scalar(i) : `(${scalar(2 * i)},${scalar(2 * i + 1)})`;
    if (this.isSplat) return element(0);
    return this.type.elementCount > hexAbove
      ? `"0x${bytesToHex(this.packedBytes)}"`
      : formatNest(this.type.shape, element);
  }

  protected formatValue(formatter: Formatter): string {
    return `dense<${this.formatElements(formatter.hexElementsAbove)}>`;
  }
}
