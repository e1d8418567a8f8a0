// What `func.func`, `llvm.func` and their kin share: a signature with attributes on its arguments and results.
import type { DictionaryAttr } from "../builtin/attributes.ts";
import { optional } from "../declare/arity.ts";
import type { Verdict } from "../declare/declaration.ts";
import { arrayAttr, dictionaryAttr } from "../declare/property-kinds.ts";
import { count } from "../diagnostics.ts";
import type { Operation } from "../operation.ts";
import type { Region } from "../region.ts";
import type { Type } from "../type.ts";
import { typesOf } from "../value.ts";
import { checkDialectAttributes, checkTypesMatch } from "../verifier.ts";
import type { OpParser, RegionArgument } from "./op-parser.ts";
import type { OpPrinter } from "./op-printer.ts";

/** The properties that hold a dictionary for each argument and each result. */
export const signatureAttributes = {
  arg_attrs: optional(arrayAttr(dictionaryAttr)),
  res_attrs: optional(arrayAttr(dictionaryAttr)),
};

/** A function's signature. A list of dictionaries is absent when they would all be empty. */
export interface FunctionSignature {
  readonly inputs: readonly Type[];
  readonly results: readonly Type[];
  readonly isVariadic?: boolean;
  readonly arg_attrs: readonly DictionaryAttr[] | undefined;
  readonly res_attrs: readonly DictionaryAttr[] | undefined;
}

/** The dictionaries, unless they are all empty. */
export function unlessAllEmpty(dictionaries: readonly DictionaryAttr[]): readonly DictionaryAttr[] | undefined {
  return dictionaries.every((dictionary) => dictionary.isEmpty) ? undefined : dictionaries;
}

/** Reads `(%a: i32 {attrs}, ...) -> (f32 {attrs})`, with or without the names. */
export function parseFunctionSignature(
  parser: OpParser,
  allowVariadic = false,
): FunctionSignature & { named: RegionArgument[] } {
  const named: RegionArgument[] = [];
  const [inputs, results]: Type[][] = [[], []];
  const [argAttrs, resAttrs]: DictionaryAttr[][] = [[], []];
  let isVariadic = false;
  parser.list("()", () => {
    if (isVariadic) parser.fail("'...' must come last");
    isVariadic = allowVariadic && parser.accept("...");
    if (isVariadic) return;
    const isNamed = parser.at("%");
    if (inputs.length > 0 && isNamed !== named.length > 0) parser.fail("either every argument has a name, or none has");
    const name = isNamed ? parser.newName() : undefined;
    const type = name ? parser.colonType() : parser.type();
    inputs.push(type);
    argAttrs.push(parser.attrDict());
    const loc = parser.trailingLocation();
    if (name) named.push({ name, type, loc });
  });
  if (parser.accept("->")) {
    if (!parser.at("(")) results.push(parser.type());
    else parser.list("()", () => [results.push(parser.type()), resAttrs.push(parser.attrDict())]);
  }
  return {
    named,
    inputs,
    results,
    isVariadic,
    arg_attrs: unlessAllEmpty(argAttrs),
    res_attrs: unlessAllEmpty(resAttrs),
  };
}

/** The function's body, if one is next. */
export function parseFunctionBody(parser: OpParser, named: readonly RegionArgument[]): Region | undefined {
  const start = parser.offset;
  const body = parser.at("{") ? parser.region(named) : undefined;
  return body?.isEmpty
    ? parser.fail("the body of a function cannot be empty; a declaration has no braces", start)
    : body;
}

/** Writes a signature, with the names of the arguments if there is a body. */
export function printFunctionSignature(printer: OpPrinter, signature: FunctionSignature, body?: Region): void {
  const { inputs, results, arg_attrs, res_attrs } = signature;
  const withAttributes = (type: Type, attributes: DictionaryAttr | undefined): void => {
    printer.print`${type}`;
    printer.entries(attributes?.entries ?? []);
  };
  printer.write("(");
  if (body?.first)
    printer.commaSeparated(body.first.arguments, (argument, i) => printer.argument(argument, arg_attrs?.[i].entries));
  else printer.commaSeparated(inputs, (type, i) => withAttributes(type, arg_attrs?.[i]));
  if (signature.isVariadic) printer.write(inputs.length > 0 ? ", ..." : "...");
  printer.write(")");
  if (!res_attrs || !unlessAllEmpty(res_attrs)) printer.optionalArrowTypes(results);
  else {
    printer.write(" -> (");
    printer.commaSeparated(results, (type, i) => withAttributes(type, res_attrs[i]));
    printer.write(")");
  }
}

/** Writes the body, if there is one. */
export function printFunctionBody(printer: OpPrinter, body: Region): void {
  if (body.isEmpty) return;
  printer.write(" ");
  printer.region(body, { omitEntryArguments: true });
}

function checkAttributes(
  op: Operation,
  on: "argument" | "result",
  types: readonly Type[],
  all: readonly DictionaryAttr[] | undefined,
): Verdict {
  if (all && all.length !== types.length) return `has ${count(types.length, on)}, but attributes for ${all.length}`;
  for (const [index, attributes] of all?.entries() ?? []) {
    const bare = attributes.entries.find(([name]) => !name.includes("."));
    if (bare) return `has the attribute '${bare[0]}' on ${on} #${index}, where a name needs a dialect's prefix`;
    const verdict = checkDialectAttributes(attributes, { on, op, index, type: types[index] });
    if (verdict) return verdict;
  }
  return undefined;
}

/** Checks the attributes of a function's arguments and results, and that its body takes those arguments. */
export function verifyFunction(
  op: Operation,
  { inputs, results, arg_attrs, res_attrs }: FunctionSignature,
  body: Region,
): Verdict {
  return (
    checkAttributes(op, "argument", inputs, arg_attrs) ??
    checkAttributes(op, "result", results, res_attrs) ??
    (body.first &&
      checkTypesMatch("declares", "argument", inputs, "its entry block takes", typesOf(body.first.arguments)))
  );
}
