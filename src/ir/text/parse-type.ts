import { isFloatName } from "../builtin/float-format.ts";
import { DYNAMIC } from "../builtin/layout.ts";
import {
  MemRefType,
  type Shape,
  TensorType,
  UnrankedMemRefType,
  UnrankedTensorType,
  VectorType,
} from "../builtin/shaped-types.ts";
import { ComplexType, FloatType, FunctionType, IntegerType, OpaqueType, TupleType } from "../builtin/types.ts";
import {
  type Container,
  complexPart,
  elementFault,
  isLayout,
  memRefFault,
  SCALABLE_FAULT,
  vectorShapeFault,
} from "../builtin/well-formed.ts";
import { MAX_RANK } from "../limits.ts";
import type { Type } from "../type.ts";
import type { AttributeParser } from "./attribute-parser.ts";
import { parseDialectSymbol } from "./parse-dialect-symbol.ts";

const INTEGER_TYPE = /^([su]?)i(\d+)$/;

/** The `x` after a dimension, which runs straight into what follows it. */
export function parseTimes(parser: AttributeParser): void {
  if (parser.text[parser.offset] !== "x") parser.expected("'x'");
  parser.advanceTo(parser.offset + 1);
}

/** `4x?x`, up to the element type. */
export function parseDimensions(parser: AttributeParser): number[] {
  const shape: number[] = [];
  while (parser.atDigit() || parser.at("?")) {
    const start = parser.offset;
    const extent = parser.accept("?") ? DYNAMIC : Number(parser.digits());
    if (extent > Number.MAX_SAFE_INTEGER) parser.fail("this dimension is too large: the limit is 2^53 - 1", start);
    if (shape.push(extent) > MAX_RANK)
      parser.fail(`this type has more than ${MAX_RANK} dimensions, which is the limit`, start);
    parseTimes(parser);
  }
  return shape;
}

/** Dimensions, or nothing for `*x`. */
function parseOptionalShape(parser: AttributeParser): Shape | undefined {
  if (!parser.accept("*")) return parseDimensions(parser);
  parseTimes(parser);
  return undefined;
}

function parseElementType(parser: AttributeParser, container: Container): Type {
  const start = parser.offset;
  const type = parser.type();
  const fault = elementFault(container, type);
  return fault ? parser.fail(fault, start) : type;
}

function parseMemRef(parser: AttributeParser): Type {
  const start = parser.offset;
  const shape = parseOptionalShape(parser);
  const elementType = parseElementType(parser, "memref");
  const suffixes = parser.accept(",") ? parser.commaSeparated(() => parser.attribute()) : [];
  const layout = isLayout(suffixes[0]) ? suffixes[0] : undefined;
  const [space, extra] = suffixes.slice(layout ? 1 : 0);
  if (extra || isLayout(space))
    parser.fail("a memref has at most one layout, and then at most one memory space", start);
  const fault = memRefFault(shape, layout, space);
  if (fault) parser.fail(fault, start);
  return shape ? MemRefType.get(shape, elementType, layout, space) : UnrankedMemRefType.get(elementType, space);
}

function parseVector(parser: AttributeParser): Type {
  const start = parser.offset;
  const shape = parseDimensions(parser);
  if (parser.at("[")) parser.fail(SCALABLE_FAULT);
  const fault = vectorShapeFault(shape);
  return fault ? parser.fail(fault, start) : VectorType.get(shape, parseElementType(parser, "vector"));
}

function parseTensor(parser: AttributeParser): Type {
  const shape = parseOptionalShape(parser);
  const elementType = parseElementType(parser, "tensor");
  if (!shape) return UnrankedTensorType.get(elementType);
  return TensorType.get(shape, elementType, parser.accept(",") ? parser.attribute() : undefined);
}

/** What reads the inside of `name<...>`. */
const CONTAINERS = new Map<string | undefined, (parser: AttributeParser) => Type>([
  ["memref", parseMemRef],
  ["vector", parseVector],
  ["tensor", parseTensor],
  ["complex", (parser) => ComplexType.get(parser.typeThatIs(complexPart))],
  ["tuple", (parser) => TupleType.get(parser.context, parser.at(">") ? [] : parser.types())],
]);

function scalarNamed(parser: AttributeParser, name: string): Type | undefined {
  const { context } = parser;
  if (name === "index" || name === "none") return context[name];
  if (isFloatName(name)) return FloatType.get(context, name);
  const [, sign, width] = INTEGER_TYPE.exec(name) ?? [];
  if (width === undefined) return undefined;
  if (Number(width) > IntegerType.MAX_WIDTH) parser.fail(`an integer type has at most ${IntegerType.MAX_WIDTH} bits`);
  return IntegerType.get(context, Number(width), sign === "" ? "signless" : sign === "s" ? "signed" : "unsigned");
}

/** Whether a type is next. */
export function startsType(parser: AttributeParser): boolean {
  const name = parser.peekKeyword();
  return name === undefined
    ? parser.at("(") || parser.at("!")
    : CONTAINERS.has(name) || scalarNamed(parser, name) !== undefined;
}

function parseUnknownType(parser: AttributeParser): Type {
  const { context } = parser;
  if (parser.at("!")) {
    return parseDialectSymbol(parser, "!", parser.typeAliases, "types", (dialect, body) =>
      OpaqueType.get(context, dialect, body),
    );
  }
  if (parser.at("(")) {
    const inputs = parser.list("()", () => parser.type());
    parser.expect("->");
    return FunctionType.get(context, inputs, parser.resultTypes());
  }
  const name = parser.peekKeyword() ?? "";
  const container = CONTAINERS.get(name);
  const scalar = container ? undefined : scalarNamed(parser, name);
  if (container ?? scalar) parser.keyword();
  return scalar ?? (container ? parser.enclosed("<>", () => container(parser)) : parser.expected("a type"));
}

const TYPE_NAME = /!?[A-Za-z_][\w$.-]*/y;

/** Where the next type ends, if a glance can tell. */
function guessEnd(parser: AttributeParser): number {
  TYPE_NAME.lastIndex = parser.offset;
  if (!TYPE_NAME.test(parser.text)) return -1;
  const end = TYPE_NAME.lastIndex;
  return parser.text[end] === "<" ? parser.endOfAngles(end) : end;
}

/** Reads a type. */
export function parseType(parser: AttributeParser): Type {
  const end = guessEnd(parser);
  const spelling = parser.text.slice(parser.offset, Math.max(end, 0));
  const known = parser.knownTypes.get(spelling);
  if (known) {
    parser.advanceTo(end);
    return known;
  }
  const type = parser.nested(() => parseUnknownType(parser));
  if (parser.previousEnd === end && parser.context.signatures.isShared) parser.knownTypes.set(spelling, type);
  return type;
}
