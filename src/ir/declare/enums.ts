import type { Attribute } from "../attribute.ts";
import { IntegerAttr } from "../builtin/attributes.ts";
import { IntegerType } from "../builtin/types.ts";
import type { Context } from "../context.ts";
import { didYouMean } from "../suggestions.ts";
import type { AttributeParser } from "../text/attribute-parser.ts";
import { keywordOrString } from "../text/strings.ts";
import { defineAttribute, type ParsedKind } from "./parametric.ts";
import { type PropertyKind, propertyKind } from "./property-kinds.ts";

/** Names for numbers. In code, `T` is a case's name, or for a bitmask the list of the flags that are set. */
export interface Enumeration<T> {
  readonly description: string;
  toNumber(value: T): bigint;
  /** Gives nothing for a number that has no meaning. */
  fromNumber(number: bigint): T | undefined;
  /** Whether the text goes on with one of the names. */
  isNext(parser: AttributeParser): boolean;
  parse(parser: AttributeParser): T;
  format(value: T): string;
}

/** The plain value of an enumeration. */
export type EnumValue<E> = E extends Enumeration<infer T> ? T : never;

/** Names in the order of their numbers, from zero; or each name with its number. */
type Cases<Name extends string> = readonly Name[] | Readonly<Record<Name, number | bigint>>;

class NameTable<Name extends string> {
  readonly entries: readonly (readonly [Name, bigint])[];
  private byName: Map<string | undefined, readonly [Name, bigint]> | undefined = undefined;

  constructor(
    private readonly description: string,
    cases: Cases<Name>,
  ) {
    const pairs = Array.isArray(cases) ? cases.map((name, i) => [name, i]) : Object.entries(cases);
    this.entries = pairs.map(([name, number]) => [name, BigInt(number)]);
  }

  find(name: string | undefined): readonly [Name, bigint] | undefined {
    return (this.byName ??= new Map(this.entries.map((entry) => [entry[0], entry]))).get(name);
  }

  numberOf(name: Name): bigint {
    const entry = this.find(name);
    if (!entry) throw new TypeError(`'${name}' is not ${this.description}`);
    return entry[1];
  }

  parse(parser: AttributeParser): Name {
    const start = parser.offset;
    const name = parser.at('"') ? parser.string() : parser.keyword(this.description);
    const entry = this.find(name);
    if (entry) return entry[0];
    const names = this.entries.map(([known]) => known);
    const hint = didYouMean(name, names) || `; the choices are ${names.join(", ")}`;
    return parser.fail(`'${name}' is not ${this.description}${hint}`, start);
  }
}

/** Answers from memory after the first time. Bigint arithmetic allocates, and a program uses few combinations of flags. */
function remembering<T>(compute: (mask: bigint) => T): (mask: bigint) => T {
  const known = new Map<number | bigint, T>();
  return (mask) => {
    const key = mask <= Number.MAX_SAFE_INTEGER ? Number(mask) : mask;
    let answer = known.get(key);
    if (answer === undefined) known.set(key, (answer = compute(mask)));
    return answer;
  };
}

/** One of several cases. `description` completes "must be ...". */
export function enumeration<const Name extends string>(description: string, cases: Cases<Name>): Enumeration<Name> {
  const table = new NameTable(description, cases);
  return {
    description,
    toNumber: (name) => table.numberOf(name),
    fromNumber: remembering((number) => table.entries.find((entry) => entry[1] === number)?.[0]),
    isNext: (parser) => table.find(parser.peekKeyword()) !== undefined,
    parse: (parser) => table.parse(parser),
    format: keywordOrString,
  };
}

/** Any combination of flags. A case may be zero, for none, or several bits, for a group; decoded lists hold single flags. */
export function bitmask<const Name extends string>(
  description: string,
  cases: Readonly<Record<Name, number | bigint>>,
  separator = "|",
): Enumeration<readonly Name[]> {
  const table = new NameTable(description, cases);
  const flags = table.entries.filter(([, bits]) => bits !== 0n && (bits & (bits - 1n)) === 0n);
  const groups = table.entries.filter((entry) => entry[1] !== 0n && !flags.includes(entry));
  const toNumber = (names: readonly Name[]): bigint => names.reduce((mask, name) => mask | table.numberOf(name), 0n);
  const flagsOf = (mask: bigint): Name[] => flags.flatMap(([name, bit]) => (mask & bit ? [name] : []));
  const spell = remembering((mask) => {
    if (mask === 0n) return table.entries.find(([, bits]) => bits === 0n)?.[0] ?? "";
    const whole = groups.flatMap(([name, bits]) => ((mask & bits) === bits ? [name] : []));
    return [...whole, ...flagsOf(mask & ~toNumber(whole))].join(separator);
  });
  return {
    description,
    toNumber,
    fromNumber: remembering((mask) => (toNumber(flagsOf(mask)) === mask ? flagsOf(mask) : undefined)),
    isNext: (parser) => table.find(parser.peekKeyword()) !== undefined,
    parse: (parser) => {
      const names = [table.parse(parser)];
      while (parser.accept(separator.trim())) names.push(table.parse(parser));
      return flagsOf(toNumber(names));
    },
    format: (names) => spell(toNumber(names)),
  };
}

/** A property that is stored as an integer, and that a format writes by name. */
export function integerEnumAttr<T>(cases: Enumeration<T>, width = 64): PropertyKind<T> {
  const typeIn = (context: Context): IntegerType =>
    width === 64 ? context.i64 : width === 32 ? context.i32 : IntegerType.get(context, width);
  return propertyKind<T>({
    description: cases.description,
    decode: (attribute) =>
      attribute instanceof IntegerAttr && attribute.type === typeIn(attribute.context)
        ? cases.fromNumber(attribute.unsigned)
        : undefined,
    encode: (value, context) => IntegerAttr.get(typeIn(context), cases.toNumber(value)),
    syntax: cases,
  });
}

/** The attribute `#name<case>`: a property kind, and an entry for its dialect's `attributes`. */
export interface EnumAttribute<T> extends PropertyKind<T>, ParsedKind<Attribute> {
  readonly cases: Enumeration<T>;
  encode(value: T, context: Context): Attribute;
}

/** Declares the attribute `#name<case>`, which a format writes as `<case>`. A bare one has no brackets around its case. */
export function defineEnumAttribute<T>(name: string, cases: Enumeration<T>, style?: "bare"): EnumAttribute<T> {
  // The verifier decodes every property of every op, so each instance is decoded once.
  const decoded = new WeakMap<Attribute, T>();
  const [open, close] = style ? [" ", ""] : ["<", ">"];
  const body = (value: T | undefined): string => open + (value === undefined ? "" : cases.format(value)) + close;
  const parseBody = (parser: AttributeParser): T =>
    style ? cases.parse(parser) : parser.enclosed("<>", () => cases.parse(parser));
  const kind = defineAttribute<{ value: bigint }>(name, {
    parameters: ["value"],
    parse: (parser) => ({ value: cases.toNumber(parseBody(parser)) }),
    format: ({ value }) => body(cases.fromNumber(value)),
    initialize: (instance) => {
      const value = cases.fromNumber(instance.value);
      if (value !== undefined) decoded.set(instance, value);
    },
  });
  return {
    kind: name,
    parse: kind.parse,
    cases,
    description: `a #${name}`,
    arity: "single",
    decode: (attribute) => decoded.get(attribute),
    encode: (value, context) => kind.get(context, { value: cases.toNumber(value) }),
    syntax: style
      ? cases
      : {
          isNext: (parser) => parser.at("<") || parser.at("#"),
          parse: (parser) => (parser.at("#") ? parser.attribute() : kind.parse(parser)),
          format: body,
        },
  };
}
