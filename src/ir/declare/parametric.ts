import { Attribute } from "../attribute.ts";
import type { Context } from "../context.ts";
import type { AttributeParser } from "../text/attribute-parser.ts";
import { compileParametricFormat, type ParameterKinds } from "../text/format/parametric-syntax.ts";
import type { Formatter } from "../text/formatter.ts";
import { Type } from "../type.ts";
import type { Key, KeyPart, Uniqued } from "../uniqued.ts";
import { type PropertyKind, propertyKind } from "./property-kinds.ts";

/** Parameter values by name. */
export type Parameters = { readonly [name: string]: KeyPart };

type ValueOf<Kind> = Kind extends { parse(parser: AttributeParser): infer T extends KeyPart } ? T : never;
type Optional = { readonly arity: "optional" };

/** The values of parameters of these kinds. */
export type ParametersOf<Kinds> = {
  readonly [K in keyof Kinds as Kinds[K] extends Optional ? never : K]: ValueOf<Kinds[K]>;
} & { readonly [K in keyof Kinds as Kinds[K] extends Optional ? K : never]?: ValueOf<Kinds[K]> };

interface Hooks<P, Instance> {
  /** One sentence for the reference. */
  readonly summary?: string;
  /** Says what is wrong with the parameters, if anything. */
  verify?(parameters: P): string | undefined;
  /** Runs once for each instance. */
  initialize?(instance: Instance, context: Context): void;
}

/** Declares a dialect's type or attribute by the kinds of its parameters, from which all the rest follows. */
export interface ParametricDeclaration<Kinds, Base>
  extends Hooks<NoInfer<ParametersOf<Kinds>>, NoInfer<Base & ParametersOf<Kinds>>> {
  /** In the order of the key. */
  readonly parameters: Kinds;
  /** What follows the name: literals, `$name`, optional groups and `struct(params)`. By default, `<a, b>`. */
  readonly format?: string;
}

/** Declares a type or attribute whose syntax no format describes. Its parameters are the fields of `P`. */
export interface HandWrittenDeclaration<P, Base> extends Hooks<P, Base & P> {
  /** The parameters' names, in the order of the key. */
  readonly parameters: readonly (keyof P & string)[];
  /** Reads what follows the name. */
  parse(parser: AttributeParser): P;
  /** Spells what follows the name. */
  format(parameters: P, formatter: Formatter): string;
}

/** What the parser needs of a dialect's type or attribute. */
export interface ParsedKind<Instance> {
  readonly kind: string;
  readonly summary?: string;
  /** Reads what follows the name. */
  parse(parser: AttributeParser): Instance;
}

/** The class of a declared type or attribute: use it with `instanceof`. Instances have their parameters as fields. */
export interface ParametricClass<P, Instance> extends ParsedKind<Instance> {
  new (context: Context, key: Key): Instance;
  /** The instance with these parameters. Throws if they are not valid. */
  get(context: Context, parameters: P): Instance;
  /** Spells what follows an instance's name. */
  formatBody(instance: Instance, formatter: Formatter): string;
}

/** A declaration with its static types forgotten. */
type Declaration = ParametricDeclaration<ParameterKinds, Uniqued> | HandWrittenDeclaration<Parameters, Uniqued>;

/** What the two forms of declaration come down to. */
interface Model extends Pick<HandWrittenDeclaration<Parameters, Uniqued>, "parameters" | "parse" | "format"> {
  /** The key, or what is wrong with a value. */
  keyOf(parameters: Parameters): Key | string;
}

function modelOf(owner: string, declaration: Declaration): Model {
  if ("parse" in declaration)
    return { ...declaration, keyOf: (values) => declaration.parameters.map((name) => values[name]) };
  const kinds = Object.entries(declaration.parameters);
  const syntax = compileParametricFormat(owner, declaration.parameters, declaration.format);
  return {
    parameters: kinds.map(([name]) => name),
    format: syntax.format,
    parse(parser) {
      const values = {};
      syntax.parse(parser, values);
      return values;
    },
    keyOf(values) {
      const key = kinds.map(([name, kind]) => (values[name] === undefined ? undefined : kind.canonical(values[name])));
      const unfit = kinds.find(
        ([name, { arity }], i) => key[i] === undefined && (arity === "single" || values[name] !== undefined),
      );
      return unfit ? `needs '${unfit[0]}' to be ${unfit[1].description}` : key;
    },
  };
}

/** The members of every instance, which no parameter may hide. */
const RESERVED = /^(kind|id|context|key|hash|equals|initialize|format\w*|text|toString|aliasStem|get[A-Z]\w*)$/;

function defineClass(
  base: abstract new (context: Context, key: Key) => Uniqued,
  sigil: string,
  name: string,
  declaration: Declaration,
): ParametricClass<Parameters, Uniqued> {
  const model = modelOf(sigil + name, declaration);
  const reserved = model.parameters.find((parameter) => RESERVED.test(parameter));
  if (reserved) throw new Error(`${sigil}${name} cannot have a parameter named '${reserved}'`);
  // The parameters become fields at run time, where the type checker cannot follow.
  const typed = (instance: Uniqued): Uniqued & Parameters => instance as Uniqued & Parameters;

  const instanceFor = (context: Context, parameters: Parameters, refuse: (message: string) => never): Uniqued => {
    const key = model.keyOf(parameters);
    if (typeof key === "string") return refuse(`${sigil}${name} ${key}`);
    const fault = declaration.verify?.(parameters);
    return fault ? refuse(`${sigil}${name} ${fault}`) : context.unique(Declared, key);
  };

  class Declared extends base {
    static readonly kind = name;
    static readonly summary = declaration.summary;
    readonly kind = name;

    static get(context: Context, parameters: Parameters): Uniqued {
      return instanceFor(context, parameters, (message) => {
        throw new TypeError(message);
      });
    }

    static parse(parser: AttributeParser): Uniqued {
      const start = parser.offset;
      return instanceFor(parser.context, model.parse(parser), (message) => parser.fail(message, start));
    }

    static formatBody(instance: Uniqued, formatter: Formatter): string {
      return model.format(typed(instance), formatter);
    }

    override initialize(context: Context): void {
      Object.assign(this, Object.fromEntries(model.parameters.map((parameter, i) => [parameter, this.key[i]])));
      declaration.initialize?.(typed(this), context);
    }

    format(formatter: Formatter): string {
      const body = model.format(typed(this), formatter);
      // Only angle brackets may follow `dialect.name`; any other body is written `dialect<name body>`.
      return sigil + (/^(<.*>)?$/s.test(body) ? name + body : `${name.replace(".", "<")}${body}>`);
    }
  }
  return Declared;
}

type Named<Base, Name> = Base & { readonly kind: Name };

/** Declares the type `!name<...>`. List it in its dialect's `types`. */
export function defineType<Kinds extends ParameterKinds, const Name extends string = string>(
  name: Name,
  declaration: ParametricDeclaration<Kinds, Named<Type, Name>>,
): ParametricClass<ParametersOf<Kinds>, Named<Type, Name> & ParametersOf<Kinds>>;
export function defineType<P extends Parameters, const Name extends string = string>(
  name: Name,
  declaration: HandWrittenDeclaration<P, Named<Type, Name>>,
): ParametricClass<P, Named<Type, Name> & P>;
export function defineType(name: string, declaration: Declaration): ParametricClass<Parameters, Uniqued> {
  return defineClass(Type, "!", name, declaration);
}

/** Declares the attribute `#name<...>`. List it in its dialect's `attributes`. */
export function defineAttribute<Kinds extends ParameterKinds, const Name extends string = string>(
  name: Name,
  declaration: ParametricDeclaration<Kinds, Named<Attribute, Name>>,
): ParametricClass<ParametersOf<Kinds>, Named<Attribute, Name> & ParametersOf<Kinds>>;
export function defineAttribute<P extends Parameters, const Name extends string = string>(
  name: Name,
  declaration: HandWrittenDeclaration<P, Named<Attribute, Name>>,
): ParametricClass<P, Named<Attribute, Name> & P>;
export function defineAttribute(name: string, declaration: Declaration): ParametricClass<Parameters, Uniqued> {
  return defineClass(Attribute, "#", name, declaration);
}

/** A property that holds a declared attribute. A format leaves out the attribute's name, as in `<nsw>`. */
export function dialectAttr<P, A extends Attribute>(kind: ParametricClass<P, A>): PropertyKind<A> {
  return propertyKind<A>({
    description: `a #${kind.kind}`,
    decode: (attribute) => (attribute instanceof kind ? attribute : undefined),
    encode: (value) => value,
    syntax: {
      isNext: (parser) => parser.at("<") || parser.at("#"),
      parse: (parser) => (parser.at("#") ? parser.attribute() : kind.parse(parser)),
      format: (value, formatter) => kind.formatBody(value, formatter),
    },
  });
}
