import type { Context } from "../context.ts";
import type { Formatter } from "../text/formatter.ts";
import { Type } from "../type.ts";
import { FLOAT_FORMATS, type FloatFormat, type FloatName } from "./float-format.ts";

/** Whether an integer type says how to read its top bit. */
export type Signedness = "signless" | "signed" | "unsigned";

/** `i32`, `si8`, `ui64` */
export class IntegerType extends Type<[number, Signedness]> {
  static readonly MAX_WIDTH = 2 ** 24 - 1;
  readonly kind = "builtin.integer";
  readonly width: number = this.key[0];
  readonly signedness: Signedness = this.key[1];

  static get(context: Context, width: number, signedness: Signedness = "signless"): IntegerType {
    return context.unique(IntegerType, [width, signedness]);
  }

  get isSignless(): boolean {
    return this.signedness === "signless";
  }

  format(): string {
    return `${{ signless: "i", signed: "si", unsigned: "ui" }[this.signedness]}${this.width}`;
  }
}

/** `index`, the type of sizes and subscripts. Use `context.index`. */
export class IndexType extends Type<[]> {
  readonly kind = "builtin.index";
  /** The width of index constants, whatever the target's is. */
  readonly width: number = 64;

  format(): string {
    return "index";
  }
}

/** `f32`, `bf16` and the other floating-point types. */
export class FloatType extends Type<[FloatName]> {
  readonly kind = "builtin.float";
  readonly name: FloatName = this.key[0];
  readonly layout: FloatFormat = FLOAT_FORMATS[this.name];
  readonly width: number = this.layout.width;

  static get(context: Context, name: FloatName): FloatType {
    return context.unique(FloatType, [name]);
  }

  format(): string {
    return this.name;
  }
}

/** `none`. Use `context.none`. */
export class NoneType extends Type<[]> {
  readonly kind = "builtin.none";

  format(): string {
    return "none";
  }
}

/** `complex<f32>` */
export class ComplexType extends Type<[IntegerType | FloatType]> {
  readonly kind = "builtin.complex";
  readonly elementType: IntegerType | FloatType = this.key[0];

  static get(elementType: IntegerType | FloatType): ComplexType {
    return elementType.context.unique(ComplexType, [elementType]);
  }

  format(): string {
    return `complex<${this.elementType}>`;
  }
}

/** `tuple<i32, f32>` */
export class TupleType extends Type<readonly Type[]> {
  readonly kind = "builtin.tuple";
  readonly types: readonly Type[] = this.key;

  static get(context: Context, types: readonly Type[]): TupleType {
    return context.unique(TupleType, types);
  }

  override get aliasStem(): string | undefined {
    return this.types.length > 16 ? "tuple" : undefined;
  }

  format(formatter: Formatter): string {
    return `tuple<${formatter.types(this.types)}>`;
  }
}

/** `(i32, i32) -> f32` */
export class FunctionType extends Type<[readonly Type[], readonly Type[]]> {
  readonly kind = "builtin.function";
  readonly inputs: readonly Type[] = this.key[0];
  readonly results: readonly Type[] = this.key[1];

  static get(context: Context, inputs: readonly Type[], results: readonly Type[]): FunctionType {
    return context.unique(FunctionType, [inputs, results]);
  }

  format(formatter: Formatter): string {
    return formatter.functionalType(this.inputs, this.results);
  }
}

/** A type of a dialect that is not registered, kept as text. */
export class OpaqueType extends Type<[string, string]> {
  readonly kind = "builtin.opaque";
  readonly dialect: string = this.key[0];
  readonly body: string = this.key[1];

  static get(context: Context, dialect: string, body: string): OpaqueType {
    return context.unique(OpaqueType, [dialect, body]);
  }

  format(): string {
    return `!${spellOpaque(this.dialect, this.body)}`;
  }
}

/** `dialect.name<...>` where the body allows it, and `dialect<...>` otherwise. */
export function spellOpaque(dialect: string, body: string): string {
  return /^[A-Za-z][\w.]*(<.*>)?$/s.test(body) ? `${dialect}.${body}` : `${dialect}<${body}>`;
}

/** An integer, index or floating-point type. */
export type ScalarType = IntegerType | IndexType | FloatType;

/** Whether `type` is an integer, index or floating-point type. */
export function isScalarType(type: Type): type is ScalarType {
  return type instanceof IntegerType || type instanceof FloatType || type instanceof IndexType;
}

/** Whether `type` is `iN`, for any N or for the given one. */
export function isSignlessInteger(type: Type, width?: number): boolean {
  return type instanceof IntegerType && type.isSignless && (width === undefined || type.width === width);
}

/** The whole bytes that hold the bits of a scalar, without padding. */
export function byteWidth(type: ScalarType): number {
  return Math.ceil(type.width / 8);
}
