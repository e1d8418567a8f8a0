import { Attribute } from "../../attribute.ts";
import type { UntypedArguments } from "../../declare/build.ts";
import type { OpInfo } from "../../declare/op-info.ts";
import type { Type } from "../../type.ts";
import { functionType, type OpParser } from "../op-parser.ts";
import { startsAttribute } from "../parse-attribute.ts";
import type { ValueName } from "../scopes.ts";
import { isFlag } from "./compile-printer.ts";
import type { Element, Parts, Variable } from "./elements.ts";
import { ParsedParts } from "./parsed-parts.ts";

type Step = (parser: OpParser, parsed: ParsedParts) => void;
type Lookahead = (parser: OpParser) => boolean;

const FIRST_CHARACTER = { operands: "%", results: "%", regions: "{", successors: "^" } as const;

/** How to tell that an element is next, if it can be told. */
function lookahead(element: Element | undefined): Lookahead | undefined {
  switch (element?.kind) {
    case "literal":
    case "parts": {
      const token = element.kind === "literal" ? element.text : FIRST_CHARACTER[element.parts.list];
      return (parser) => parser.at(token);
    }
    case "types":
      return (parser) => parser.atType();
    case "property":
      return (element.isQualified ? undefined : element.field.rule.syntax?.isNext) ?? startsAttribute;
    default:
      return undefined;
  }
}

function firstOf(elements: readonly Element[]): Element | undefined {
  return elements.find((element) => element.kind !== "whitespace");
}

function repeated<T>(
  { arity }: Parts,
  isNext: Lookahead | undefined,
  one: (parser: OpParser) => T,
): (parser: OpParser) => T[] {
  if (arity === "single") return (parser) => [one(parser)];
  if (arity === "optional") return (parser) => (isNext?.(parser) ? [one(parser)] : []);
  return (parser) => (isNext?.(parser) ? parser.commaSeparated(() => one(parser)) : []);
}

function reader(info: OpInfo, variable: Variable): (parser: OpParser) => unknown {
  const isNext = lookahead(variable);
  if (variable.kind === "property") {
    const { rule } = variable.field;
    const read =
      (variable.isQualified ? undefined : rule.syntax?.parse) ?? ((parser: OpParser): unknown => parser.attribute());
    return rule.arity === "single" || !rule.syntax?.isNext
      ? read
      : (parser) => (isNext?.(parser) ? read(parser) : undefined);
  }
  const { parts } = variable;
  if (variable.kind === "types") return repeated(parts, isNext, (parser) => parser.type());
  if (parts.list === "regions")
    return repeated(parts, isNext, (parser) => parser.region([], info.declaration.implicitTerminator));
  if (parts.list === "successors") return repeated(parts, isNext, (parser) => parser.successor());
  return repeated(parts, isNext, (parser) => parser.operand());
}

/** A format is a string, so what a directive gives for a variable is typed by the table on `Directive`, and cast here. */
function storing(variable: Variable): (parsed: ParsedParts, value: unknown) => void {
  if (variable.kind !== "property") {
    const { parts } = variable;
    if (variable.kind === "types") return (parsed, value) => parsed.setTypes(parts, value as Type[]);
    if (parts.list === "operands") return (parsed, value) => parsed.setOperands(parts, value as ValueName[]);
  }
  const { name } = variable.kind === "property" ? variable.field : variable.parts;
  return (parsed, value) => {
    parsed.byName[name] = value;
  };
}

function recall(parsed: ParsedParts, variable: Variable): unknown {
  if (variable.kind === "types") return parsed.writtenTypes(variable.parts.name) ?? [];
  if (variable.kind === "parts")
    return variable.parts.list === "operands" ? parsed.getOperands(variable.parts) : parsed.byName[variable.parts.name];
  const { name, rule } = variable.field;
  const value = parsed.byName[name];
  return value instanceof Attribute ? rule.decode(value) : (value ?? rule.defaultValue);
}

function compileGroup(info: OpInfo, { present, absent }: Extract<Element, { kind: "group" }>): Step {
  const [whenPresent, whenAbsent] = [compileSequence(info, present, true), compileSequence(info, absent)];
  const isPresent = lookahead(firstOf(present));
  const isAbsent = lookahead(firstOf(absent));
  if (isAbsent && (!isPresent || firstOf(absent)?.kind === "literal")) {
    return (parser, parsed) => (isAbsent(parser) ? whenAbsent : whenPresent)(parser, parsed);
  }
  if (!isPresent)
    throw new Error(`the format of '${info.name}' has an optional group that starts with nothing recognisable`);
  return (parser, parsed) => (isPresent(parser) ? whenPresent : whenAbsent)(parser, parsed);
}

function compileElement(info: OpInfo, element: Element): Step {
  switch (element.kind) {
    case "whitespace":
      return () => {};
    case "literal": {
      const { text } = element;
      return (parser) => parser.expect(text);
    }
    case "attr-dict":
      return (parser, parsed) => {
        if (element.withKeyword) parsed.byName.attributes = parser.attrDictWithKeyword();
        else if (parser.at("{")) parsed.byName.attributes = parser.dictionary();
      };
    case "functional-type":
      return (parser, parsed) => {
        const { inputs, results } = parser.typeThatIs(functionType);
        parsed.setTypes(element.inputs, inputs);
        if (element.results.arity === "single" && results.length !== 1)
          parser.failOp(`has one result, but its type has ${results.length}`);
        parsed.setTypes(element.results, results);
      };
    case "custom": {
      const references = element.arguments.filter((argument) => argument.isReference);
      const stores = element.arguments.flatMap(({ variable, isReference }) => (isReference ? [] : storing(variable)));
      return (parser, parsed) => {
        const given = references.map(({ variable }) => recall(parsed, variable));
        const values: readonly unknown[] = Reflect.apply(element.directive.parse, element.directive, [
          parser,
          ...given,
        ]);
        for (let i = 0; i < stores.length; i++) stores[i](parsed, values[i]);
      };
    }
    case "group":
      return compileGroup(info, element);
    case "oilist": {
      const clauses = element.clauses.map((clause) => ({
        isNext: lookahead(clause[0]),
        parse: compileSequence(info, clause, true),
      }));
      return (parser, parsed) => {
        const pending = [...clauses];
        const next = (): number => pending.findIndex((clause) => clause.isNext?.(parser));
        for (let i = next(); i >= 0; i = next()) pending.splice(i, 1)[0].parse(parser, parsed);
      };
    }
    default: {
      const [read, store] = [reader(info, element), storing(element)];
      return (parser, parsed) => store(parsed, read(parser));
    }
  }
}

function compileSequence(info: OpInfo, elements: readonly Element[], isOptional = false): Step {
  const visible = elements.filter((element) => element.kind !== "whitespace");
  const steps = visible.map((element): Step => {
    if (!(isOptional && isFlag(element))) return compileElement(info, element);
    const store = storing(element);
    return (_, parsed) => store(parsed, true);
  });
  return (parser, parsed) => {
    for (let i = 0; i < steps.length; i++) steps[i](parser, parsed);
  };
}

/** The function that reads what follows an op's name. */
export function compileParser(info: OpInfo, elements: readonly Element[]): (parser: OpParser) => UntypedArguments {
  const parse = compileSequence(info, elements);
  return (parser) => {
    const parsed = new ParsedParts(info, parser);
    parse(parser, parsed);
    return parsed.finish();
  };
}
