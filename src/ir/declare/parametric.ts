import { Attribute } from "../attribute.ts";
import type { Context } from "../context.ts";
import type { AttributeParser } from "../text/attribute-parser.ts";
import type { Formatter } from "../text/formatter.ts";
import { Type } from "../type.ts";
import type { Key, KeyPart, Uniqued } from "../uniqued.ts";
import { type PropertyKind, propertyKind } from "./property-kinds.ts";

/** Parameter values by name. */
export type Parameters = { readonly [name: string]: KeyPart };

/** Declares a dialect's type or attribute, whose parameters are the fields of `P`. */
export interface ParametricDeclaration<P extends Parameters, Instance> {
  /** The parameters' names, in the order of the key. */
  readonly parameters: readonly (keyof P & string)[];
  /** Reads what follows the name. */
  parse(parser: AttributeParser): P;
  /** Spells what follows the name. */
  format(parameters: P, formatter: Formatter): string;
  /** Says what is wrong with the parameters, if anything. */
  verify?(parameters: P): string | undefined;
  /** Runs once for each instance. */
  initialize?(instance: Instance, context: Context): void;
}

/** What the parser needs of a dialect's type or attribute. */
export interface ParsedKind<Instance> {
  readonly kind: string;
  /** Reads what follows the name. */
  parse(parser: AttributeParser): Instance;
}

/** The class of a declared type or attribute: use it with `instanceof`. Instances have their parameters as fields. */
export interface ParametricClass<P extends Parameters, Instance> extends ParsedKind<Instance> {
  new (context: Context, key: Key): Instance;
  /** The instance with these parameters. Throws if they are not valid. */
  get(context: Context, parameters: P): Instance;
  /** Spells what follows an instance's name. */
  formatBody(instance: Instance, formatter: Formatter): string;
}

function defineClass<P extends Parameters, Base extends Uniqued>(
  base: abstract new (context: Context, key: Key) => Uniqued,
  sigil: string,
  name: string,
  declaration: ParametricDeclaration<P, Base & P>,
): ParametricClass<P, Base & P> {
  // The parameters become fields at run time, where the type checker cannot follow.
  const typed = (instance: Declared): Base & P => instance as unknown as Base & P;

  class Declared extends base {
    static readonly kind = name;
    readonly kind = name;

    static get(context: Context, parameters: P): Base & P {
      const fault = declaration.verify?.(parameters);
      if (fault) throw new TypeError(`${sigil}${name} ${fault}`);
      return typed(
        context.unique(
          Declared,
          declaration.parameters.map((parameter) => parameters[parameter]),
        ),
      );
    }

    static parse(parser: AttributeParser): Base & P {
      const start = parser.offset;
      const parameters = declaration.parse(parser);
      const fault = declaration.verify?.(parameters);
      return fault ? parser.fail(`${sigil}${name} ${fault}`, start) : Declared.get(parser.context, parameters);
    }

    static formatBody(instance: Base & P, formatter: Formatter): string {
      return declaration.format(instance, formatter);
    }

    override initialize(context: Context): void {
      Object.assign(this, Object.fromEntries(declaration.parameters.map((parameter, i) => [parameter, this.key[i]])));
      declaration.initialize?.(typed(this), context);
    }

    format(formatter: Formatter): string {
      const body = declaration.format(typed(this), formatter);
      // Only angle brackets may follow `dialect.name`; any other body is written `dialect<name body>`.
      return sigil + (body.startsWith(" ") ? `${name.replace(".", "<")}${body}>` : name + body);
    }
  }
  return Declared as unknown as ParametricClass<P, Base & P>;
}

/** Declares the type `!name<...>`. List it in its dialect's `types`. */
export function defineType<P extends Parameters, const Name extends string = string>(
  name: Name,
  declaration: ParametricDeclaration<P, Type & { readonly kind: Name } & P>,
): ParametricClass<P, Type & { readonly kind: Name } & P> {
  return defineClass<P, Type & { readonly kind: Name }>(Type, "!", name, declaration);
}

/** Declares the attribute `#name<...>`. List it in its dialect's `attributes`. */
export function defineAttribute<P extends Parameters, const Name extends string = string>(
  name: Name,
  declaration: ParametricDeclaration<P, Attribute & { readonly kind: Name } & P>,
): ParametricClass<P, Attribute & { readonly kind: Name } & P> {
  return defineClass<P, Attribute & { readonly kind: Name }>(Attribute, "#", name, declaration);
}

/** A property that holds a declared attribute. A format leaves out the attribute's name, as in `<nsw>`. */
export function dialectAttr<P extends Parameters, A extends Attribute>(kind: ParametricClass<P, A>): PropertyKind<A> {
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
