// What a parameter of a declared type or attribute can be.
import { Attribute } from "../attribute.ts";
import { DYNAMIC, formatExtent } from "../builtin/layout.ts";
import type { Shape } from "../builtin/shaped-types.ts";
import type { AttributeParser } from "../text/attribute-parser.ts";
import type { Formatter } from "../text/formatter.ts";
import { parseDimensions } from "../text/parse-type.ts";
import { quote } from "../text/strings.ts";
import { Type } from "../type.ts";
import type { KeyPart } from "../uniqued.ts";
import type { Enumeration } from "./enums.ts";
import type { TypeRule } from "./type-rules.ts";

/** The values of one parameter, and their syntax. Wrap it in `optional` for a parameter that may be absent. */
export interface ParameterKind<T extends KeyPart = KeyPart, A extends "single" | "optional" = "single"> {
  /** Completes "must be ...". */
  readonly description: string;
  readonly arity: A;
  /** The one form of `value` that goes into the key, or nothing if the parameter cannot have that value. */
  canonical(value: T): T | undefined;
  /** Whether the text goes on with such a value. Needed only at the start of an optional group. */
  isNext?(parser: AttributeParser): boolean;
  parse(parser: AttributeParser): T;
  format(value: T, formatter: Formatter): string;
}

function kind<T extends KeyPart>(
  description: string,
  test: (value: T) => boolean,
  syntax: Pick<ParameterKind<T>, "isNext" | "parse" | "format">,
): ParameterKind<T> {
  return { description, arity: "single", canonical: (value) => (test(value) ? value : undefined), ...syntax };
}

const atNumber = (parser: AttributeParser): boolean => parser.atNumber();
const NUMBER = { isNext: atNumber, parse: (parser: AttributeParser): number => parser.integer(), format: String };

/** An integer that a JavaScript number holds exactly. */
export const integerParameter: ParameterKind<number> = kind<number>("an integer", Number.isSafeInteger, NUMBER);

/** An integer from 0 to 2^32 - 1. */
export const uint32Parameter: ParameterKind<number> = kind<number>(
  "an integer from 0 to 2^32 - 1",
  (value) => value === value >>> 0,
  NUMBER,
);

/** An integer from 0 to 2^64 - 1, as a `bigint`. */
export const uint64Parameter: ParameterKind<bigint> = kind<bigint>(
  "an integer from 0 to 2^64 - 1",
  (value) => typeof value === "bigint" && value === BigInt.asUintN(64, value),
  { isNext: atNumber, parse: (parser) => parser.bigInteger(), format: String },
);

/** `true` or `false` */
export const booleanParameter: ParameterKind<boolean> = kind<boolean>(
  "true or false",
  (value) => typeof value === "boolean",
  {
    isNext: (parser) => parser.at("true") || parser.at("false"),
    parse: (parser) => (parser.acceptOneOf(["true", "false"]) ?? parser.expected("true or false", true)) === "true",
    format: String,
  },
);

/** `"text"` */
export const stringParameter: ParameterKind<string> = kind<string>("a string", (value) => typeof value === "string", {
  isNext: (parser) => parser.at('"'),
  parse: (parser) => parser.string(),
  format: (value) => quote(value),
});

/** Any attribute. */
export const attributeParameter: ParameterKind<Attribute> = kind<Attribute>(
  "an attribute",
  (value) => value instanceof Attribute,
  { parse: (parser) => parser.attribute(), format: (value, formatter) => formatter.attribute(value) },
);

/** `4x?x`, with an `x` after each extent, for an element type to follow with no space between. */
export const shapeParameter: ParameterKind<Shape> = kind<Shape>(
  "a shape",
  (shape) => shape.every((extent) => extent === DYNAMIC || (Number.isSafeInteger(extent) && extent >= 0)),
  {
    parse: (parser) => parseDimensions(parser),
    format: (shape) => shape.map((extent) => `${formatExtent(extent)}x`).join(""),
  },
);

/** A type that passes `rule`. */
export function typeParameter<T extends Type>(rule: TypeRule<T>): ParameterKind<T> {
  return kind<T>(rule.description, (type) => type instanceof Type && rule.test(type), {
    isNext: (parser) => parser.atType(),
    parse: (parser) => parser.typeThatIs(rule),
    format: (type, formatter) => formatter.type(type),
  });
}

/** A case of an enumeration, or the flags of a bitmask. */
export function enumParameter<T extends KeyPart>(cases: Enumeration<T>): ParameterKind<T> {
  return { ...cases, arity: "single", canonical: (value) => cases.fromNumber(cases.toNumber(value)) };
}

/** `[a, b]`, with elements of one kind. */
export function arrayParameter<T extends KeyPart>(element: ParameterKind<T>): ParameterKind<readonly T[]> {
  return {
    description: `a list, each element ${element.description}`,
    arity: "single",
    canonical(values) {
      const elements = values.map((value) => element.canonical(value));
      return elements.every((value): value is T => value !== undefined) ? elements : undefined;
    },
    isNext: (parser) => parser.at("["),
    parse: (parser) => parser.list("[]", () => element.parse(parser)),
    format: (values, formatter) => `[${values.map((value) => element.format(value, formatter)).join(", ")}]`,
  };
}
