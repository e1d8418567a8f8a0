import type { AffineMap } from "../affine/map.ts";
import { Attribute } from "../attribute.ts";
import {
  AffineMapAttr,
  ArrayAttr,
  DictionaryAttr,
  IntegerAttr,
  StringAttr,
  SymbolRefAttr,
  TypeAttr,
  UnitAttr,
} from "../builtin/attributes.ts";
import { DenseArrayAttr } from "../builtin/dense.ts";
import type { IndexType, IntegerType } from "../builtin/types.ts";
import type { Context } from "../context.ts";
import type { AttributeParser } from "../text/attribute-parser.ts";
import type { Formatter } from "../text/formatter.ts";
import { symbolName } from "../text/strings.ts";
import type { Type } from "../type.ts";
import type { TypeRule } from "./type-rules.ts";

/** Whether an op must be given a property. */
export type Presence = "single" | "optional" | "defaulted";

/** How a format string writes a property, where that is not the attribute's own syntax. */
export interface PropertySyntax<T> {
  /** Whether the text goes on with such a property. Needed only at the start of an optional group. */
  isNext?(parser: AttributeParser): boolean;
  parse(parser: AttributeParser): T | Attribute;
  format(value: T, formatter: Formatter, attribute: Attribute): string;
}

/** An op stores a property as an attribute; its builder and accessors speak in plain values of type `T`. */
export interface PropertyKind<T = unknown, P extends Presence = "single"> {
  /** Completes "must be ...". */
  readonly description: string;
  readonly arity: P;
  /** Gives nothing for an attribute of the wrong kind. */
  decode(attribute: Attribute): T | undefined;
  /** Gives nothing for a value that is stored by leaving the property out. */
  encode(value: T, context: Context): Attribute | undefined;
  readonly syntax?: PropertySyntax<T>;
  readonly defaultValue?: T;
  /** Whether a new op stores the default, which then shows in the generic form. */
  readonly storesDefault?: boolean;
  /** Whether MLIR stores it as no attribute, so that a discardable attribute of the same name stays apart. */
  readonly isNative?: boolean;
  /** Whether MLIR requires the property although it has a default here, so that bytecode cannot leave it out. */
  readonly isAlwaysStored?: boolean;
}

/** A new kind of property. */
export function propertyKind<T>(kind: Omit<PropertyKind<T>, "arity">): PropertyKind<T> {
  return { ...kind, arity: "single" };
}

/** A property that has `value` unless it is given. */
export function withDefault<T>(kind: PropertyKind<T>, value: NoInfer<T>): PropertyKind<T, "defaulted"> {
  return { ...kind, arity: "defaulted", defaultValue: value, storesDefault: true };
}

/** The same, where MLIR has no default and requires the property. */
export function requiredWithDefault<T>(kind: PropertyKind<T>, value: NoInfer<T>): PropertyKind<T, "defaulted"> {
  return { ...withDefault(kind, value), isAlwaysStored: true };
}

/** A property that reads as `value` while it is absent. */
export function withImplicitDefault<T>(kind: PropertyKind<T>, value: NoInfer<T>): PropertyKind<T, "defaulted"> {
  const encode = (given: T, context: Context): Attribute | undefined =>
    given === value ? undefined : kind.encode(given, context);
  return { ...kind, arity: "defaulted", defaultValue: value, encode };
}

/** The values of `kind` that also pass `test`. */
export function confined<T>(kind: PropertyKind<T>, description: string, test: (value: T) => boolean): PropertyKind<T> {
  const decode = (attribute: Attribute): T | undefined => {
    const value = kind.decode(attribute);
    return value !== undefined && test(value) ? value : undefined;
  };
  return { ...kind, description, decode };
}

/** The attribute that stores `value`, which may be given as an attribute already. */
export function encodeProperty<T>(
  kind: PropertyKind<T, Presence>,
  value: T | Attribute,
  context: Context,
): Attribute | undefined {
  return value instanceof Attribute ? value : kind.encode(value, context);
}

/** A property that is read and written as the attribute itself. */
export function attributeOf<A extends Attribute>(
  description: string,
  kind: abstract new (...args: never[]) => A,
): PropertyKind<A> {
  return propertyKind({
    description,
    decode: (attribute) => (attribute instanceof kind ? attribute : undefined),
    encode: (value) => value,
  });
}

/** Any attribute. */
export const anyAttr: PropertyKind<Attribute> = attributeOf<Attribute>("an attribute", Attribute);
/** An attribute that has a type, such as a constant. Type rules may link to it. */
export const typedAttr: PropertyKind<Attribute> = confined(
  anyAttr,
  "an attribute with a type",
  ({ type }) => type !== undefined,
);
/** A dictionary. */
export const dictionaryAttr: PropertyKind<DictionaryAttr> = attributeOf("a dictionary", DictionaryAttr);

/** A flag that is set by being there. */
export const unitAttr: PropertyKind<boolean, "defaulted"> = {
  description: "a unit attribute",
  arity: "defaulted",
  defaultValue: false,
  decode: (attribute) => (attribute instanceof UnitAttr ? true : undefined),
  encode: (value, context) => (value ? context.unit : undefined),
};

/** A flag that MLIR keeps as a plain boolean, so that the generic form shows `= false` while it is not set. */
export const nativeFlag: PropertyKind<boolean, "defaulted"> = {
  ...unitAttr,
  description: "a unit attribute or a boolean",
  storesDefault: true,
  isNative: true,
  decode: (attribute) => unitAttr.decode(attribute) ?? boolAttr.decode(attribute),
  encode: (value, context) => (value ? context.unit : IntegerAttr.bool(context, false)),
};

/** An integer of one type, exact over its whole range. A format writes it without the type. */
export function bigIntegerAttr(
  name: string,
  typeIn: (context: Context) => IntegerType | IndexType,
): PropertyKind<bigint> {
  return propertyKind({
    description: `an ${name} attribute`,
    decode: (attribute) =>
      attribute instanceof IntegerAttr && attribute.type === typeIn(attribute.context) ? attribute.value : undefined,
    encode: (value, context) => IntegerAttr.get(typeIn(context), value),
    syntax: {
      isNext: (parser) => parser.atNumber(),
      parse: (parser) => parser.attribute(typeIn(parser.context)),
      format: (_, formatter, attribute) => attribute.formatWithoutType(formatter),
    },
  });
}

/** The same attributes as `kind`, seen as other plain values. */
function viewedAs<T, U>(kind: PropertyKind<T>, to: (value: T) => U, from: (value: U) => T): PropertyKind<U> {
  const { description, syntax } = kind;
  return propertyKind<U>({
    description,
    decode: (attribute) => {
      const value = kind.decode(attribute);
      return value === undefined ? undefined : to(value);
    },
    encode: (value, context) => kind.encode(from(value), context),
    syntax: syntax && {
      isNext: syntax.isNext,
      parse: (parser) => {
        const parsed = syntax.parse(parser);
        return parsed instanceof Attribute ? parsed : to(parsed);
      },
      format: (value, formatter, attribute) => syntax.format(from(value), formatter, attribute),
    },
  });
}

/** An integer of one type, as a number. */
export function integerAttr(name: string, typeIn: (context: Context) => IntegerType | IndexType): PropertyKind<number> {
  return viewedAs<bigint, number>(bigIntegerAttr(name, typeIn), Number, BigInt);
}

/** `4 : i32` */
export const i32Attr: PropertyKind<number> = integerAttr("i32", (context) => context.i32);
/** `4 : i64` */
export const i64Attr: PropertyKind<number> = integerAttr("i64", (context) => context.i64);
/** `4 : index` */
export const indexAttr: PropertyKind<number> = integerAttr("index", (context) => context.index);
/** `true` */
export const boolAttr: PropertyKind<boolean> = viewedAs<bigint, boolean>(
  bigIntegerAttr("i1", (context) => context.i1),
  Boolean,
  BigInt,
);

/** `"text"` */
export const stringAttr: PropertyKind<string> = propertyKind({
  description: "a string",
  decode: (attribute) => (attribute instanceof StringAttr ? attribute.value : undefined),
  encode: (value, context) => StringAttr.get(context, value),
  syntax: {
    isNext: (parser) => parser.at('"'),
    parse: (parser) => parser.string(),
    format: (_, formatter, attribute) => formatter.attribute(attribute),
  },
});

/** The name that an op defines: a string, which a format writes as `@name`. */
export const symbolNameAttr: PropertyKind<string> = {
  ...stringAttr,
  syntax: { isNext: (parser) => parser.at("@"), parse: (parser) => parser.symbolName(), format: symbolName },
};

/** `@name`, a reference to a symbol of the nearest table. */
export const flatSymbolRefAttr: PropertyKind<string> = {
  ...symbolNameAttr,
  description: "a symbol reference such as @name",
  decode: (attribute) =>
    attribute instanceof SymbolRefAttr && attribute.path.length === 1 ? attribute.path[0] : undefined,
  encode: (value, context) => SymbolRefAttr.get(context, value),
};

/** A type that passes `rule`. */
export function typeAttr<T extends Type>(rule: TypeRule<T>): PropertyKind<T> {
  return propertyKind<T>({
    description: rule.description,
    decode: (attribute) => (attribute instanceof TypeAttr && rule.test(attribute.value) ? attribute.value : undefined),
    encode: TypeAttr.get,
  });
}

/** `affine_map<...>` */
export const affineMapAttr: PropertyKind<AffineMap> = propertyKind({
  description: "an affine map",
  decode: (attribute) => (attribute instanceof AffineMapAttr ? attribute.value : undefined),
  encode: (value, context) => AffineMapAttr.get(context, value),
});

/** `[a, b]`, with elements of one kind. */
export function arrayAttr<T>(element: PropertyKind<T>): PropertyKind<readonly T[]> {
  return propertyKind<readonly T[]>({
    description: `an array, each element ${element.description}`,
    decode: (attribute) => {
      const values = attribute instanceof ArrayAttr ? attribute.elements.map(element.decode) : undefined;
      return values?.every((value): value is T => value !== undefined) ? values : undefined;
    },
    encode: (values, context) =>
      ArrayAttr.get(
        context,
        values.flatMap((value) => element.encode(value, context) ?? []),
      ),
  });
}

/** `array<iN: 1, 2>`, which a format writes as `[1, 2]`. */
export function denseArrayAttr(
  name: string,
  typeIn: (context: Context) => IntegerType,
): PropertyKind<readonly number[]> {
  return propertyKind<readonly number[]>({
    description: `an array<${name}: ...>`,
    decode: (attribute) =>
      attribute instanceof DenseArrayAttr && attribute.elementType === typeIn(attribute.context)
        ? attribute.numbers
        : undefined,
    encode: (values, context) => DenseArrayAttr.get(typeIn(context), values),
    syntax: {
      isNext: (parser) => parser.at("["),
      parse: (parser) => {
        const type = typeIn(parser.context);
        const element = (): number | bigint =>
          (type.width >= 32 ? parser.smallInteger() : undefined) ?? parser.integerOf(type);
        return DenseArrayAttr.get(type, parser.list("[]", element));
      },
      format: (values, _, attribute) =>
        `[${attribute instanceof DenseArrayAttr ? attribute.formatElements() : values}]`,
    },
  });
}

/** `array<i32: 1, 2>` */
export const i32ArrayAttr: PropertyKind<readonly number[]> = denseArrayAttr("i32", (context) => context.i32);
/** `array<i64: 1, 2>` */
export const i64ArrayAttr: PropertyKind<readonly number[]> = denseArrayAttr("i64", (context) => context.i64);
