// `linalg.transpose` and `linalg.broadcast`, which only move elements.

import {
  AffineMap,
  Builder,
  type Context,
  type DictionaryAttr,
  defineOp,
  i64ArrayAttr,
  type Location,
  type Operation,
  type OpParser,
  type Region,
  singleBlock,
  type Type,
  type Value,
} from "../../ir/index.ts";
import { passThrough } from "./bodies.ts";
import { printInsAndOuts, structuredBehavior, tensorResults } from "./common.ts";
import { checkDimensions, checkShape, dropping, parseOperands, printList, without } from "./dimension-lists.ts";
import { defaultBody, verifyNamed } from "./named.ts";
import { checkOperandCounts } from "./named-syntax.ts";
import { parseImpliedRegion } from "./scalars.ts";
import { container, parallelLoops, resultTypesFor, Structured, type StructuredModel } from "./structured.ts";

const MOVING = { body: passThrough };

/** What the ops that only move elements from `input` to `init` have in common. */
const movingParts = (name: string) => ({
  ...structuredBehavior,
  verifyRegions: ({ op }: { readonly op: Operation }) => verifyNamed(op, MOVING),
  complete<Parts extends MovingArguments>(parts: Parts, context: Context, loc: Location): Parts {
    const { input, init, result = resultTypesFor([init]) } = parts;
    const b = new Builder(context, undefined, loc);
    return { ...parts, result, region: parts.region ?? defaultBody(name, b, [input, init], MOVING) };
  },
  operands: { input: container, init: container },
  results: { result: tensorResults },
  regions: { region: singleBlock },
});

type MovingArguments = Omit<Moving, "region"> & { readonly region?: Region; readonly result?: readonly Type[] };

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
  return { input, init, attributes, result: parts.result, region: parseImpliedRegion(parser, [input, init], MOVING) };
}

function movingModel({ input, init, region }: Moving, source: AffineMap): StructuredModel {
  const maps = [source, AffineMap.identity(source.dimCount)];
  return { inputs: [input], outputs: [init], maps, iterators: parallelLoops(source.dimCount), body: region.entry };
}

export const TransposeOp = defineOp("linalg.transpose", {
  summary: "Copies its input with the dimensions in another order.",
  ...movingParts("linalg.transpose"),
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
  ...movingParts("linalg.broadcast"),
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
