// The structured ops whose maps follow from a list of dimensions, and `linalg.map`, which shares their syntax.
import {
  AffineMap,
  type DictionaryAttr,
  defineOp,
  formatExtent,
  i64ArrayAttr,
  type Operation,
  type OpParser,
  type OpPrinter,
  type Region,
  type Shape,
  sameElements,
  singleBlock,
  type Type,
  type Value,
  type Verdict,
  variadic,
} from "../../ir/index.ts";
import { passThrough } from "./bodies.ts";
import {
  type InsAndOuts,
  mergeAttributes,
  parseInsAndOuts,
  printInsAndOuts,
  resultTypesFor,
  structuredBehavior,
  tensorResults,
} from "./common.ts";
import { elementwiseModel } from "./elementwise.ts";
import { checkOperandCounts } from "./named-syntax.ts";
import { type PayloadOperands, parseBody, parsePayload, printWithBody } from "./payload-syntax.ts";
import { impliedRegion } from "./scalars.ts";
import { container, iteratorsFor, parallelLoops, Structured, type StructuredModel, shapeOf } from "./structured.ts";
import { checkArguments } from "./verify.ts";

interface ParsedOperands extends InsAndOuts {
  readonly list: readonly number[];
  readonly attributes: DictionaryAttr;
  readonly result: readonly Type[];
}

/** `ins(...) outs(...) keyword = [0, 1] {attributes}` */
function parseOperands(parser: OpParser, keyword?: string): ParsedOperands {
  const { inputs, outputs, attributes } = parseInsAndOuts(parser);
  if (keyword) parser.expect(keyword, "=");
  const list = keyword ? parser.list("[]", () => parser.integer()) : [];
  const result = resultTypesFor(outputs);
  return { inputs, outputs, list, result, attributes: mergeAttributes(attributes, parser.attrDict()) };
}

function printList(printer: OpPrinter, op: Operation, keyword: string, list: readonly number[]): void {
  printer.print` ${keyword} = [${list}] `;
  printer.attrDict(op, [keyword]);
}

function checkShape(role: string, operands: readonly Value[], wanted: Shape): Verdict {
  const odd = operands.find((operand) => !sameElements(shapeOf(operand), wanted));
  return odd && `needs ${role} of shape [${wanted.map(formatExtent).join(", ")}], but has ${odd.type}`;
}

function checkDimensions(dimensions: readonly number[], rank: number): Verdict {
  const outside = dimensions.find((dim) => dim < 0 || dim >= rank);
  if (outside !== undefined) return `names dimension ${outside}, which a shape of rank ${rank} does not have`;
  return new Set(dimensions).size === dimensions.length ? undefined : "names a dimension twice";
}

function without<T>(list: readonly T[], positions: readonly number[]): T[] {
  return list.filter((_, i) => !positions.includes(i));
}

function dropping(rank: number, dimensions: readonly number[]): AffineMap {
  const identity = AffineMap.identity(rank);
  return identity.withResults(without(identity.results, dimensions));
}

const inputsOnly: PayloadOperands = (elements) => elements.slice(0, -1);

export const MapOp = defineOp("linalg.map", {
  summary: "Sets each element of its output to a function of the same element of its inputs.",
  ...structuredBehavior,
  operands: { inputs: variadic(container), init: container },
  results: { result: tensorResults },
  regions: { mapper: singleBlock },
  resultNames: () => "mapped",
  argumentNames: ({ inputs }) => [...inputs.map(() => "in"), "init"],
  verify: ({ op, inputs, init, mapper }) =>
    checkShape("inputs", inputs, init.type.shape) ?? checkArguments(op, mapper.entry),
  parse(parser) {
    const payload = parsePayload(parser);
    const parts = parseOperands(parser);
    if (parts.outputs.length !== 1) parser.failOp(`needs 1 output, but has ${parts.outputs.length}`);
    return { ...parts, init: parts.outputs[0], mapper: parseBody(parser, payload, parts, inputsOnly) };
  },
  print: ({ op, inputs, init, mapper }, printer) =>
    printWithBody(printer, { inputs, outputs: [init] }, mapper, inputsOnly, () => printer.attrDict(op)),
});
Structured.implement(MapOp, ({ inputs, init, mapper }) =>
  elementwiseModel({ inputs, outputs: [init], region: mapper }),
);

const initFirst: PayloadOperands = (elements) => [...elements.slice(-1), ...elements.slice(0, -1)];

export const ReduceOp = defineOp("linalg.reduce", {
  summary: "Folds its inputs into its outputs along some dimensions.",
  ...structuredBehavior,
  operands: { inputs: variadic(container), inits: variadic(container) },
  equalOperandGroups: true,
  results: { result: tensorResults },
  properties: { dimensions: i64ArrayAttr },
  regions: { combiner: singleBlock },
  resultNames: () => "reduced",
  argumentNames: ({ inputs, inits }) => [...inputs.map(() => "in"), ...inits.map(() => "init")],
  verify({ op, inputs, inits, dimensions, combiner }) {
    if (inputs.length === 0) return "needs at least one input";
    if (dimensions.some((dim, i) => dim <= dimensions[i - 1])) return "needs its dimensions in rising order";
    const { shape } = inputs[0].type;
    return (
      checkShape("inputs", inputs, shape) ??
      checkDimensions(dimensions, shape.length) ??
      checkShape("outputs", inits, without(shape, dimensions)) ??
      checkArguments(op, combiner.entry)
    );
  },
  parse(parser) {
    const payload = parsePayload(parser);
    const parts = parseOperands(parser, "dimensions");
    if (parts.inputs.length !== parts.outputs.length) parser.failOp("needs as many outputs as inputs");
    const combiner = parseBody(parser, payload, parts, initFirst);
    return { ...parts, inits: parts.outputs, dimensions: parts.list, combiner };
  },
  print: ({ op, inputs, inits, dimensions, combiner }, printer) =>
    printWithBody(printer, { inputs, outputs: inits }, combiner, initFirst, () =>
      printList(printer, op, "dimensions", dimensions),
    ),
});
Structured.implement(ReduceOp, ({ inputs, inits, dimensions, combiner }) => {
  const { rank } = inputs[0].type;
  const reduced = dropping(rank, dimensions);
  const maps = [...inputs.map(() => AffineMap.identity(rank)), ...inits.map(() => reduced)];
  return { inputs, outputs: inits, maps, iterators: iteratorsFor(reduced), body: combiner.entry };
});

/** What the ops that only move elements from `input` to `init` have in common. */
const movingParts = {
  ...structuredBehavior,
  operands: { input: container, init: container },
  results: { result: tensorResults },
  regions: { region: singleBlock },
};

interface Moving {
  readonly input: Value;
  readonly init: Value;
  readonly region: Region;
}

function parseMoving(
  parser: OpParser,
  keyword: string,
): Moving & { attributes: DictionaryAttr; result: readonly Type[] } {
  const parts = parseOperands(parser, keyword);
  const fault = checkOperandCounts(parts, 1);
  if (fault) parser.failOp(fault);
  const [input, init] = [parts.inputs[0], parts.outputs[0]];
  const attributes = parts.attributes.with(keyword, i64ArrayAttr.encode(parts.list, parser.context));
  return { input, init, attributes, result: parts.result, region: impliedRegion(parser, [input, init], passThrough) };
}

function movingModel({ input, init, region }: Moving, source: AffineMap): StructuredModel {
  const maps = [source, AffineMap.identity(source.dimCount)];
  return { inputs: [input], outputs: [init], maps, iterators: parallelLoops(source.dimCount), body: region.entry };
}

export const TransposeOp = defineOp("linalg.transpose", {
  summary: "Copies its input with the dimensions in another order.",
  ...movingParts,
  properties: { permutation: i64ArrayAttr },
  resultNames: () => "transposed",
  verify({ input, init, permutation }) {
    const { shape } = input.type;
    if (permutation.length !== shape.length) return `needs a permutation of ${shape.length} dimensions`;
    const permuted = permutation.map((dim) => shape[dim]);
    return checkDimensions(permutation, shape.length) ?? checkShape("an output", [init], permuted);
  },
  parse: (parser) => parseMoving(parser, "permutation"),
  print({ op, input, init, permutation }, printer) {
    printInsAndOuts(printer, { inputs: [input], outputs: [init] });
    printList(printer, op, "permutation", permutation);
  },
});
Structured.implement(TransposeOp, (transpose) => {
  const inverse = transpose.permutation.map((_, dim, permutation) => permutation.indexOf(dim));
  return movingModel(transpose, AffineMap.ofDims(inverse.length, inverse));
});

export const BroadcastOp = defineOp("linalg.broadcast", {
  summary: "Repeats its input along the dimensions that its output adds.",
  ...movingParts,
  properties: { dimensions: i64ArrayAttr },
  resultNames: () => "broadcasted",
  verify: ({ input, init, dimensions }) =>
    checkDimensions(dimensions, init.type.rank) ??
    checkShape("an input", [input], without(init.type.shape, dimensions)),
  parse: (parser) => parseMoving(parser, "dimensions"),
  print({ op, input, init, dimensions }, printer) {
    printInsAndOuts(printer, { inputs: [input], outputs: [init] });
    printList(printer, op, "dimensions", dimensions);
  },
});
Structured.implement(BroadcastOp, (broadcast) =>
  movingModel(broadcast, dropping(broadcast.init.type.rank, broadcast.dimensions)),
);
