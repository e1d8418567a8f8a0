import { type AttributeParser, type Context, type ParsedKind, parseTimes, quote, type Type } from "../../ir/index.ts";
import { argumentType, memberOfAggregate, returnType } from "./type-rules.ts";
import {
  KEYWORD_TYPES,
  LLVMArrayType,
  LLVMFunctionType,
  LLVMKeywordType,
  LLVMPointerType,
  LLVMStructType,
  LLVMTargetExtType,
} from "./types.ts";

type TypeParser = (parser: AttributeParser) => Type;

/** A type inside another, where `!llvm.` may be left out. */
function nestedType(parser: AttributeParser, rule: { test(type: Type): boolean; description: string }): Type {
  const start = parser.offset;
  const word = parser.peekKeyword() ?? "";
  const parse = PARSERS.get(word);
  const type = parse && parser.accept(word) ? parser.nested(() => parse(parser)) : parser.type();
  return rule.test(type) ? type : parser.fail(`expected ${rule.description}, but found ${type}`, start);
}

function naturalNumber(parser: AttributeParser, what: string, limit = Number.MAX_SAFE_INTEGER): number {
  const start = parser.offset;
  const value = parser.atDigit() ? Number(parser.digits()) : parser.expected(what);
  return value <= limit ? value : parser.fail(`${what} can be at most ${limit}`, start);
}

function parsePointer(parser: AttributeParser): Type {
  const addressSpace = (): number => naturalNumber(parser, "an address space", LLVMPointerType.MAX_ADDRESS_SPACE);
  return LLVMPointerType.get(parser.context, parser.at("<") ? parser.enclosed("<>", addressSpace) : 0);
}

function parseArray(parser: AttributeParser): Type {
  const length = naturalNumber(parser, "the length of an array");
  parseTimes(parser);
  return LLVMArrayType.get(nestedType(parser, memberOfAggregate), length);
}

const structsByName = new WeakMap<Context, Map<string, Type>>();

function parseStruct(parser: AttributeParser): Type {
  const { context, offset } = parser;
  const name = parser.at('"') ? parser.string() : undefined;
  if (name !== undefined && !parser.accept(",")) parser.fail("a struct cannot hold itself, so it needs a body", offset);
  const isOpaque = name !== undefined && parser.accept("opaque");
  const isPacked = !isOpaque && parser.accept("packed");
  const body = isOpaque ? undefined : parser.list("()", () => nestedType(parser, memberOfAggregate));
  if (name === undefined) return LLVMStructType.get(context, body ?? [], isPacked);

  const type = LLVMStructType.named(context, name, body, isPacked);
  const known = structsByName.get(context) ?? new Map<string, Type>();
  if ((known.get(name) ?? type) !== type) parser.fail(`${quote(name)} already names ${known.get(name)}`, offset);
  structsByName.set(context, known.set(name, type));
  return type;
}

function parseFunction(parser: AttributeParser): Type {
  const result = nestedType(parser, returnType);
  const inputs: Type[] = [];
  let isVariadic = false;
  parser.list("()", () => {
    if (isVariadic) parser.fail("'...' must come last");
    isVariadic = parser.accept("...");
    if (!isVariadic) inputs.push(nestedType(parser, argumentType));
  });
  return LLVMFunctionType.get(result, inputs, isVariadic);
}

function parseTarget(parser: AttributeParser): Type {
  const name = parser.string();
  const types: Type[] = [];
  const numbers: number[] = [];
  while (parser.accept(",")) {
    if (parser.atDigit() || numbers.length > 0) numbers.push(parser.integer());
    else types.push(parser.type());
  }
  return LLVMTargetExtType.get(parser.context, name, types, numbers);
}

function inAngles(parse: TypeParser): TypeParser {
  return (parser) => parser.enclosed("<>", () => parse(parser));
}

const PARSERS: ReadonlyMap<string, TypeParser> = new Map([
  ["ptr", parsePointer],
  ["array", inAngles(parseArray)],
  ["struct", inAngles(parseStruct)],
  ["func", inAngles(parseFunction)],
  ["target", inAngles(parseTarget)],
  ...KEYWORD_TYPES.map((name): [string, TypeParser] => [name, ({ context }) => LLVMKeywordType.get(context, name)]),
]);

/** How to read each of the dialect's types. */
export const typeKinds: readonly ParsedKind<Type>[] = [...PARSERS].map(([name, parse]) => ({
  kind: `llvm.${name}`,
  parse,
}));
