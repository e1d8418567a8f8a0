// The parser and printer of a type or attribute, from a format such as "`<` $size (`,` $space^)? `>`".
import type { ParameterKind } from "../../declare/parameter-kinds.ts";
import { didYouMean } from "../../suggestions.ts";
import type { KeyPart } from "../../uniqued.ts";
import type { AttributeParser } from "../attribute-parser.ts";
import type { Formatter } from "../formatter.ts";
import { Spacing } from "./spacing.ts";

type Kind = ParameterKind<KeyPart, "single" | "optional">;
type Values = Record<string, KeyPart>;

/** Parameters' kinds by name, in the order of the key. */
export type ParameterKinds = Readonly<Record<string, Kind>>;

/** A format, or one element of it. */
export interface ParametricSyntax {
  readonly isNext?: (parser: AttributeParser) => boolean;
  parse(parser: AttributeParser, into: Values): void;
  format(values: Readonly<Values>, formatter: Formatter): string;
}

function sequenceOf(elements: readonly ParametricSyntax[]): ParametricSyntax {
  return {
    isNext: elements[0]?.isNext,
    parse(parser, into) {
      for (const element of elements) element.parse(parser, into);
    },
    format: (values, formatter) => elements.map((element) => element.format(values, formatter)).join(""),
  };
}

function parseValue(parser: AttributeParser, name: string, kind: Kind): KeyPart {
  const start = parser.offset;
  const value = kind.canonical(kind.parse(parser));
  return value ?? parser.fail(`'${name}' must be ${kind.description}`, start);
}

class FormatCompiler {
  private readonly tokens: string[];
  private readonly spacing = new Spacing();
  private readonly unused: Set<string>;

  constructor(
    private readonly owner: string,
    private readonly kinds: ParameterKinds,
    format: string,
  ) {
    this.tokens = format.match(/`[^`]*`|struct\(params\)|\$\w+|\)\?|\S/g) ?? [];
    this.unused = new Set(Object.keys(kinds));
  }

  private fail(message: string): never {
    throw new Error(`the format of ${this.owner} ${message}`);
  }

  compile(): ParametricSyntax {
    const elements: ParametricSyntax[] = [];
    while (this.tokens.length > 0) elements.push(this.element(false));
    const [forgotten] = this.unused;
    return forgotten === undefined ? sequenceOf(elements) : this.fail(`leaves out '${forgotten}'`);
  }

  private element(isInGroup: boolean): ParametricSyntax {
    const token = this.tokens.shift() ?? this.fail("has an optional group with no ')?'");
    if (token.startsWith("`")) return this.literal(token.slice(1, -1));
    if (token.startsWith("$")) return this.parameter(token.slice(1), isInGroup);
    if (token === "(" && !isInGroup) return this.group();
    return token === "struct(params)" && !isInGroup ? this.struct() : this.fail(`cannot have '${token}' there`);
  }

  private literal(text: string): ParametricSyntax {
    if (text.trim() === "") {
      this.spacing.whitespace(text);
      return { parse: () => {}, format: () => text };
    }
    const spaced = this.spacing.literal(text);
    return { isNext: (parser) => parser.at(text), parse: (parser) => parser.expect(text), format: () => spaced };
  }

  private parameter(name: string, isInGroup: boolean): ParametricSyntax {
    if (!this.unused.delete(name)) this.fail(`mentions '$${name}', which is no parameter or has come before`);
    const kind = this.kinds[name];
    if ((kind.arity === "optional") !== isInGroup)
      this.fail(`needs '$${name}' ${isInGroup ? "to be optional, since it is in a group" : "in an optional group"}`);
    if (isInGroup && this.tokens.shift() !== "^") this.fail(`needs a '^' after '$${name}'`);
    const space = this.spacing.space();
    return {
      isNext: kind.isNext,
      parse(parser, into) {
        into[name] = parseValue(parser, name, kind);
      },
      format: (values, formatter) => space + kind.format(values[name], formatter),
    };
  }

  /** Literals around one optional parameter. */
  private group(): ParametricSyntax {
    const before = [...this.unused];
    const elements: ParametricSyntax[] = [];
    while (this.tokens[0] !== ")?") elements.push(this.element(true));
    this.tokens.shift();
    const anchors = before.filter((name) => !this.unused.has(name));
    if (anchors.length !== 1) this.fail("needs one parameter in each optional group");
    const body = sequenceOf(elements);
    const isNext = body.isNext ?? this.fail("needs a literal at the start of an optional group");
    return {
      parse: (parser, into) => isNext(parser) && body.parse(parser, into),
      format: (values, formatter) => (values[anchors[0]] === undefined ? "" : body.format(values, formatter)),
    };
  }

  /** `a = 1, b = 2`, read in any order, for all the parameters that have not come before. */
  private struct(): ParametricSyntax {
    const { kinds } = this;
    const names = [...this.unused];
    this.unused.clear();
    const space = this.spacing.space();
    const parseEntry = (parser: AttributeParser, into: Values): void => {
      const start = parser.offset;
      const name = parser.keyword("the name of a parameter");
      if (!names.includes(name))
        parser.fail(`${this.owner} has no parameter '${name}'${didYouMean(name, names)}`, start);
      if (into[name] !== undefined) parser.fail(`'${name}' is given twice`, start);
      parser.expect("=");
      into[name] = parseValue(parser, name, kinds[name]);
    };
    return {
      parse(parser, into) {
        if (parser.peekKeyword()) parser.commaSeparated(() => parseEntry(parser, into));
      },
      format(values, formatter) {
        const given = names.filter((name) => values[name] !== undefined);
        return space + given.map((name) => `${name} = ${kinds[name].format(values[name], formatter)}`).join(", ");
      },
    };
  }
}

/** `<a, b>`, or nothing where there are no parameters. */
function defaultFormat(kinds: ParameterKinds): string {
  const elements = Object.entries(kinds).map(([name, { arity }], i) => {
    const element = `${i > 0 ? "`,` " : ""}$${name}`;
    return arity === "optional" ? `(${element}^)?` : element;
  });
  return elements.length > 0 ? `\`<\` ${elements.join(" ")} \`>\`` : "";
}

/** Compiles a format. A mistake in one is a bug in the declaration, so it throws a plain error. */
export function compileParametricFormat(
  owner: string,
  kinds: ParameterKinds,
  format: string = defaultFormat(kinds),
): ParametricSyntax {
  return new FormatCompiler(owner, kinds, format).compile();
}
