import type { Attribute } from "../attribute.ts";
import {
  AffineMapAttr,
  ArrayAttr,
  DistinctAttr,
  IntegerAttr,
  IntegerSetAttr,
  OpaqueAttr,
  StringAttr,
  SymbolRefAttr,
  TypeAttr,
} from "../builtin/attributes.ts";
import { scalarFromBits } from "../builtin/dense.ts";
import { DYNAMIC, StridedLayoutAttr } from "../builtin/layout.ts";
import { isScalarType } from "../builtin/types.ts";
import { MAX_NESTING } from "../limits.ts";
import { LocationAttr } from "../location.ts";
import type { Type } from "../type.ts";
import type { AttributeParser } from "./attribute-parser.ts";
import { parseAffineMap, parseIntegerSet } from "./parse-affine.ts";
import { parseDenseArray, parseDenseElements, parseDenseResource, parseSparseElements } from "./parse-dense.ts";
import { parseDialectSymbol } from "./parse-dialect-symbol.ts";
import { parseLocation } from "./parse-location.ts";
import { parseLiteral, scalarFromLiteral } from "./parse-number.ts";

function trailingType(parser: AttributeParser, given: Type | undefined): Type | undefined {
  return given ?? (parser.accept(":") ? parser.type() : undefined);
}

function parseNumber(parser: AttributeParser, given: Type | undefined): Attribute {
  const literal = parseLiteral(parser);
  const type = trailingType(parser, given) ?? (literal.text.includes(".") ? parser.context.f64 : parser.context.i64);
  if (!isScalarType(type)) return parser.fail(`a number cannot have the type ${type}`, literal.offset);
  return scalarFromBits(type, scalarFromLiteral(parser, literal, type));
}

function parseSymbolRef(parser: AttributeParser): Attribute {
  const root = parser.symbolName();
  const nested: string[] = [];
  while (parser.accept("::")) {
    if (nested.push(parser.symbolName()) > MAX_NESTING)
      parser.fail(`this symbol is nested more than ${MAX_NESTING} deep, which is the limit`);
  }
  return SymbolRefAttr.get(parser.context, root, ...nested);
}

function parseStridedLayout(parser: AttributeParser): Attribute {
  const extent = (): number => (parser.accept("?") ? DYNAMIC : parser.integer());
  const strides = parser.list("[]", extent);
  if (!parser.accept(",")) return StridedLayoutAttr.get(parser.context, strides);
  parser.expect("offset", ":");
  return StridedLayoutAttr.get(parser.context, strides, extent());
}

function parseDistinct(parser: AttributeParser): Attribute {
  const start = parser.offset;
  const number = parser.enclosed("[]", () => (parser.atDigit() ? parser.bigInteger() : parser.expected("a number")));
  const referenced = parser.enclosed("<>", () => (parser.at(">") ? parser.context.unit : parser.attribute()));
  const distinct = parser.distinctAttributes.get(number) ?? DistinctAttr.create(referenced);
  if (distinct.referenced !== referenced)
    parser.fail(`distinct[${number}] already holds ${distinct.referenced}`, start);
  parser.distinctAttributes.set(number, distinct);
  return distinct;
}

type KeywordParser = (parser: AttributeParser, type: Type | undefined) => Attribute;

/** What reads the rest of an attribute that starts with a keyword. */
const KEYWORDS = new Map<string | undefined, KeywordParser>([
  ["true", ({ context }) => IntegerAttr.bool(context, true)],
  ["false", ({ context }) => IntegerAttr.bool(context, false)],
  ["unit", ({ context }) => context.unit],
  [
    "affine_map",
    (parser) =>
      AffineMapAttr.get(
        parser.context,
        parser.enclosed("<>", () => parseAffineMap(parser)),
      ),
  ],
  [
    "affine_set",
    (parser) =>
      IntegerSetAttr.get(
        parser.context,
        parser.enclosed("<>", () => parseIntegerSet(parser)),
      ),
  ],
  ["strided", (parser) => parser.enclosed("<>", () => parseStridedLayout(parser))],
  ["array", (parser) => parser.enclosed("<>", () => parseDenseArray(parser))],
  ["distinct", parseDistinct],
  ["dense", parseDenseElements],
  ["dense_resource", parseDenseResource],
  ["sparse", parseSparseElements],
  [
    "loc",
    (parser) =>
      LocationAttr.get(
        parser.context,
        parser.enclosed("()", () => parseLocation(parser)),
      ),
  ],
]);

/** Whether an attribute is next. */
export function startsAttribute(parser: AttributeParser): boolean {
  return (
    parser.atNumber() ||
    /["@#[{]/.test(parser.text.charAt(parser.offset)) ||
    KEYWORDS.has(parser.peekKeyword()) ||
    parser.atType()
  );
}

/** Reads an attribute. If its `type` is given, the text leaves it out. */
export function parseAttribute(parser: AttributeParser, type: Type | undefined): Attribute {
  const { context } = parser;
  if (parser.atNumber()) return parseNumber(parser, type);
  switch (parser.text[parser.offset]) {
    case '"':
      return StringAttr.get(context, parser.string(), trailingType(parser, type));
    case "@":
      return parseSymbolRef(parser);
    case "[":
      return ArrayAttr.get(
        context,
        parser.list("[]", () => parser.attribute()),
      );
    case "{":
      return parser.dictionary();
    case "#":
      return parseDialectSymbol(parser, "#", parser.attributeAliases, "attributes", (dialect, body) =>
        OpaqueAttr.get(context, dialect, body, trailingType(parser, type)),
      );
  }
  const parseRest = KEYWORDS.get(parser.peekKeyword());
  if (!parseRest) return parser.atType() ? TypeAttr.get(parser.type()) : parser.expected("an attribute");
  parser.keyword();
  return parseRest(parser, type);
}
