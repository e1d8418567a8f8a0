import type { IntegerSet } from "../affine/integer-set.ts";
import type { AffineMap } from "../affine/map.ts";
import { Attribute } from "../attribute.ts";
import type { Context } from "../context.ts";
import { spellFloat } from "../text/float-spelling.ts";
import type { Formatter } from "../text/formatter.ts";
import { keywordOrString, quote, symbolName } from "../text/strings.ts";
import type { Type } from "../type.ts";
import { type FloatType, type IndexType, IntegerType, spellOpaque } from "./types.ts";

function withType(text: string, type: Type | undefined, formatter: Formatter): string {
  return type ? `${text} : ${formatter.type(type)}` : text;
}

/** Wraps `value` into the range of `type`: unsigned for `uiN`, and two's complement otherwise, so `true` is -1. */
export function wrapInteger(type: IntegerType | IndexType, value: bigint): bigint {
  const isUnsigned = type instanceof IntegerType && type.signedness === "unsigned";
  return isUnsigned ? BigInt.asUintN(type.width, value) : BigInt.asIntN(type.width, value);
}

/** `42 : i32`, `true` */
export class IntegerAttr extends Attribute<[IntegerType | IndexType, bigint]> {
  readonly kind = "builtin.integer";
  override readonly type: IntegerType | IndexType = this.key[0];
  /** See `wrapInteger`. */
  readonly value: bigint = this.key[1];

  static get(type: IntegerType | IndexType, value: bigint | number): IntegerAttr {
    const { context } = type;
    const number = Number(value);
    const code = number === (number & 0xffff) ? type.id * 2 ** 16 + number : undefined;
    const known = code === undefined ? undefined : context.smallIntegers.get(code);
    if (known) return known;
    const attribute = context.unique(IntegerAttr, [type, wrapInteger(type, BigInt(value))]);
    if (code !== undefined) context.smallIntegers.set(code, attribute);
    return attribute;
  }

  static bool(context: Context, value: boolean): IntegerAttr {
    return IntegerAttr.get(context.i1, value ? 1n : 0n);
  }

  /** The same bits, read without a sign. */
  get unsigned(): bigint {
    return BigInt.asUintN(this.type.width, this.value);
  }

  format(formatter: Formatter): string {
    return withType(this.formatWithoutType(), this.type === this.context.i1 ? undefined : this.type, formatter);
  }

  override formatWithoutType(): string {
    return String(this.type === this.context.i1 ? this.value !== 0n : this.value);
  }

  override formatNested(formatter: Formatter): string {
    return this.type === this.context.i64 ? this.formatWithoutType() : this.format(formatter);
  }
}

/** `1.5 : f32` */
export class FloatAttr extends Attribute<[FloatType, bigint]> {
  readonly kind = "builtin.float";
  override readonly type: FloatType = this.key[0];
  readonly bits: bigint = this.key[1];
  /** The nearest JavaScript number. */
  readonly value: number = this.type.layout.toNumber(this.bits);

  static get(type: FloatType, value: number): FloatAttr {
    return FloatAttr.fromBits(type, type.layout.fromNumber(value));
  }

  static fromBits(type: FloatType, bits: bigint): FloatAttr {
    return type.context.unique(FloatAttr, [type, bits]);
  }

  format(formatter: Formatter): string {
    return withType(this.formatWithoutType(), this.type, formatter);
  }

  override formatWithoutType(): string {
    return spellFloat(this.bits, this.type.layout);
  }

  override formatNested(formatter: Formatter): string {
    const text = this.formatWithoutType();
    return withType(text, this.type === this.context.f64 && !text.startsWith("0x") ? undefined : this.type, formatter);
  }
}

/** `"text"` */
export class StringAttr extends Attribute<[string, Type | undefined]> {
  readonly kind = "builtin.string";
  readonly value: string = this.key[0];
  override readonly type: Type | undefined = this.key[1];

  static get(context: Context, value: string, type?: Type): StringAttr {
    return context.unique(StringAttr, [value, type === context.none ? undefined : type]);
  }

  format(formatter: Formatter): string {
    return withType(quote(this.value), this.type, formatter);
  }
}

/** `unit`, whose presence is all it says. Use `context.unit`. */
export class UnitAttr extends Attribute<[]> {
  readonly kind = "builtin.unit";

  format(): string {
    return "unit";
  }
}

/** A type in the place of an attribute. */
export class TypeAttr extends Attribute<[Type]> {
  readonly kind = "builtin.type";
  readonly value: Type = this.key[0];

  static get(value: Type): TypeAttr {
    return value.context.unique(TypeAttr, [value]);
  }

  format(formatter: Formatter): string {
    return formatter.type(this.value);
  }
}

/** `[1, "two"]` */
export class ArrayAttr extends Attribute<readonly Attribute[]> {
  readonly kind = "builtin.array";
  readonly elements: readonly Attribute[] = this.key;

  static get(context: Context, elements: readonly Attribute[]): ArrayAttr {
    return context.unique(ArrayAttr, elements);
  }

  format(formatter: Formatter): string {
    return `[${this.elements.map((element) => element.formatNested(formatter)).join(", ")}]`;
  }
}

/** One entry of a dictionary. */
export type NamedAttribute = readonly [name: string, value: Attribute];

/** Orders entries as a dictionary keeps them. */
export function byName([a]: NamedAttribute, [b]: NamedAttribute): number {
  return a < b ? -1 : Number(a > b);
}

/** `{a = 1 : i32, flag}` */
export function formatEntries(entries: readonly NamedAttribute[], formatter: Formatter): string {
  const formatEntry = ([name, value]: NamedAttribute): string =>
    keywordOrString(name) + (value instanceof UnitAttr ? "" : ` = ${formatter.attribute(value)}`);
  return `{${entries.map(formatEntry).join(", ")}}`;
}

/** `{a = 1 : i32, flag}`, sorted by name. */
export class DictionaryAttr extends Attribute<readonly NamedAttribute[]> {
  readonly kind = "builtin.dictionary";
  readonly entries: readonly NamedAttribute[] = this.key;

  /** Of two entries with one name, the later wins. */
  static get(context: Context, entries: Iterable<NamedAttribute>): DictionaryAttr {
    return context.unique(DictionaryAttr, [...new Map(entries)].sort(byName));
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  get(name: string): Attribute | undefined {
    return this.entries.find((entry) => entry[0] === name)?.[1];
  }

  /** A dictionary with this entry added, replaced or, for `undefined`, removed. */
  with(name: string, value: Attribute | undefined): DictionaryAttr {
    const others = this.entries.filter((entry) => entry[0] !== name);
    return DictionaryAttr.get(this.context, value ? [...others, [name, value]] : others);
  }

  format(formatter: Formatter): string {
    return formatEntries(this.entries, formatter);
  }
}

/** `@name`, or `@outer::@inner` */
export class SymbolRefAttr extends Attribute<readonly string[]> {
  readonly kind = "builtin.symbol_ref";
  readonly path: readonly string[] = this.key;

  static get(context: Context, root: string, ...nested: string[]): SymbolRefAttr {
    return context.unique(SymbolRefAttr, [root, ...nested]);
  }

  format(): string {
    return this.path.map(symbolName).join("::");
  }
}

/** `affine_map<(d0) -> (d0 + 1)>` */
export class AffineMapAttr extends Attribute<[AffineMap]> {
  readonly kind = "builtin.affine_map";
  readonly value: AffineMap = this.key[0];

  static get(context: Context, value: AffineMap): AffineMapAttr {
    return context.unique(AffineMapAttr, [value]);
  }

  override get aliasStem(): string {
    return "map";
  }

  format(): string {
    return `affine_map<${this.value}>`;
  }
}

/** `affine_set<(d0) : (d0 >= 0)>` */
export class IntegerSetAttr extends Attribute<[IntegerSet]> {
  readonly kind = "builtin.integer_set";
  readonly value: IntegerSet = this.key[0];

  static get(context: Context, value: IntegerSet): IntegerSetAttr {
    return context.unique(IntegerSetAttr, [value]);
  }

  override get aliasStem(): string {
    return "set";
  }

  format(): string {
    return `affine_set<${this.value}>`;
  }
}

/** `distinct[0]<>`, which equals no attribute but itself. A printed file numbers them afresh. */
export class DistinctAttr extends Attribute<[number, Attribute]> {
  readonly kind = "builtin.distinct";
  readonly referenced: Attribute = this.key[1];

  /** An attribute that equals none made before. */
  static create(referenced: Attribute): DistinctAttr {
    return referenced.context.unique(DistinctAttr, [referenced.context.uniquedCount, referenced]);
  }

  override get aliasStem(): string | undefined {
    return this.referenced instanceof UnitAttr ? undefined : "distinct";
  }

  format(formatter: Formatter): string {
    const number = formatter.distinctNumber(this);
    return `distinct[${number}]<${this.referenced instanceof UnitAttr ? "" : formatter.attribute(this.referenced)}>`;
  }
}

/** An attribute of a dialect that is not registered, kept as text. */
export class OpaqueAttr extends Attribute<[string, string, Type | undefined]> {
  readonly kind = "builtin.opaque";
  readonly dialect: string = this.key[0];
  readonly body: string = this.key[1];
  override readonly type: Type | undefined = this.key[2];

  static get(context: Context, dialect: string, body: string, type?: Type): OpaqueAttr {
    return context.unique(OpaqueAttr, [dialect, body, type === context.none ? undefined : type]);
  }

  format(formatter: Formatter): string {
    return withType(`#${spellOpaque(this.dialect, this.body)}`, this.type, formatter);
  }
}
