import type { OpInfo, PropertyField } from "../../declare/op-info.ts";
import type { Directive } from "./directive.ts";

/** Some of an op's operands, results, regions or successors. */
export interface Parts {
  readonly list: "operands" | "results" | "regions" | "successors";
  readonly name: string;
  readonly arity: "single" | "optional" | "variadic";
}

/** An element that stands for a part of the op. */
export type Variable =
  | { readonly kind: "parts"; readonly parts: Parts }
  | { readonly kind: "types"; readonly parts: Parts }
  | { readonly kind: "property"; readonly field: PropertyField; readonly isQualified: boolean };

/** One piece of a format. */
export type Element =
  | Variable
  | { readonly kind: "literal"; readonly text: string }
  | { readonly kind: "whitespace"; readonly text: string }
  | { readonly kind: "attr-dict"; readonly withKeyword: boolean }
  | { readonly kind: "functional-type"; readonly inputs: Parts; readonly results: Parts }
  | {
      readonly kind: "custom";
      readonly directive: Directive;
      readonly arguments: readonly { variable: Variable; isReference: boolean }[];
    }
  | {
      readonly kind: "group";
      readonly anchor: Element;
      readonly present: readonly Element[];
      readonly absent: readonly Element[];
    }
  | { readonly kind: "oilist"; readonly clauses: readonly (readonly Element[])[] };

/** The name that stands for all of an op's operands or results at once. */
export const ALL = "*";

/** The variables in an element, at any depth. */
export function variablesIn(element: Element): Variable[] {
  switch (element.kind) {
    case "parts":
    case "types":
    case "property":
      return [element];
    case "custom":
      return element.arguments.flatMap(({ variable, isReference }) => (isReference ? [] : [variable]));
    case "group":
      return [...element.present, ...element.absent].flatMap(variablesIn);
    case "oilist":
      return element.clauses.flat().flatMap(variablesIn);
    default:
      return [];
  }
}

class FormatReader {
  private readonly tokens: string[];
  private next = 0;
  private anchor: Element | undefined = undefined;

  constructor(
    private readonly info: OpInfo,
    format: string,
  ) {
    this.tokens = format.match(/`[^`]*`|\$?[\w-]+|\S/g) ?? [];
  }

  private fail(message: string): never {
    throw new Error(`the format of '${this.info.name}' ${message}`);
  }

  private accept(token: string): boolean {
    if (this.tokens[this.next] !== token) return false;
    this.next++;
    return true;
  }

  private expect(token: string): void {
    if (!this.accept(token)) this.fail(`needs '${token}' before '${this.tokens[this.next] ?? "its end"}'`);
  }

  private parenthesized<T>(inside: () => T): T {
    this.expect("(");
    const result = inside();
    this.expect(")");
    return result;
  }

  sequence(): Element[] {
    const elements: Element[] = [];
    while (this.next < this.tokens.length && !")|".includes(this.tokens[this.next])) {
      elements.push(this.element());
      if (this.accept("^")) this.anchor = elements.at(-1);
    }
    return elements;
  }

  private element(): Element {
    const token = this.tokens[this.next];
    if (token === "(") return this.group();
    if (token.startsWith("`")) {
      const text = this.tokens[this.next++].slice(1, -1).replace("\\n", "\n");
      return { kind: text.trim() === "" ? "whitespace" : "literal", text };
    }
    if (this.accept("attr-dict") || this.accept("attr-dict-with-keyword"))
      return { kind: "attr-dict", withKeyword: token !== "attr-dict" };
    if (this.accept("functional-type")) {
      return this.parenthesized(() => {
        const inputs = this.parts();
        this.expect(",");
        return { kind: "functional-type", inputs, results: this.parts() };
      });
    }
    if (this.accept("oilist"))
      return { kind: "oilist", clauses: this.parenthesized(() => this.separated("|", () => this.sequence())) };
    return this.accept("custom") ? this.custom() : this.variable();
  }

  private separated<T>(separator: string, item: () => T): T[] {
    const items = [item()];
    while (this.accept(separator)) items.push(item());
    return items;
  }

  private group(): Element {
    const outer = this.anchor;
    this.anchor = undefined;
    const first = this.parenthesized(() => this.sequence());
    const isInverted = this.anchor === undefined;
    const second = this.accept(":") ? this.parenthesized(() => this.sequence()) : [];
    this.expect("?");
    const anchor = this.anchor ?? this.fail("has an optional group with no '^'");
    this.anchor = outer;
    return { kind: "group", anchor, present: isInverted ? second : first, absent: isInverted ? first : second };
  }

  private custom(): Element {
    this.expect("<");
    const name = this.tokens[this.next++];
    this.expect(">");
    const directive =
      this.info.declaration.directives?.[name] ?? this.fail(`uses custom<${name}>, which is not among its directives`);
    const argument = (): { variable: Variable; isReference: boolean } => {
      const isReference = this.accept("ref");
      return { variable: isReference ? this.parenthesized(() => this.variable()) : this.variable(), isReference };
    };
    return { kind: "custom", directive, arguments: this.parenthesized(() => this.separated(",", argument)) };
  }

  private variable(): Variable {
    if (this.accept("type")) return { kind: "types", parts: this.parenthesized(() => this.parts()) };
    if (this.accept("qualified")) {
      const inner = this.parenthesized(() => this.variable());
      return inner.kind === "property" ? { ...inner, isQualified: true } : inner;
    }
    const field = this.info.properties.find(({ name }) => this.accept(`$${name}`));
    return field ? { kind: "property", field, isQualified: false } : { kind: "parts", parts: this.parts() };
  }

  private parts(): Parts {
    const token = this.tokens[this.next++];
    for (const list of ["operands", "results", "regions", "successors"] as const) {
      const { fields } = this.info[list];
      const field = token === list && fields.length === 1 ? fields[0] : fields.find(({ name }) => token === `$${name}`);
      if (field) return { list, name: field.name, arity: field.rule.arity };
      if (token === "results" && this.info.declaration.sizedResultGroups) this.fail("must name each group of results");
      if (token === list) return { list, name: ALL, arity: "variadic" };
    }
    return this.fail(`mentions '${token}', which the op does not have`);
  }
}

/** Reads a format string. A mistake in one is a bug in the declaration, so it throws a plain error. */
export function readFormat(info: OpInfo, format: string): Element[] {
  return new FormatReader(info, format).sequence();
}
