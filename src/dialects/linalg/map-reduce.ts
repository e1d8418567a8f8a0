import { AffineMap, defineOp, i64ArrayAttr, singleBlock, variadic } from "../../ir/index.ts";
import { structuredBehavior, tensorResults } from "./common.ts";
import { checkDimensions, checkShape, dropping, parseOperands, printList, without } from "./dimension-lists.ts";
import { elementwiseModel } from "./elementwise.ts";
import { type PayloadOperands, parseBody, parsePayload, printWithBody } from "./payload-syntax.ts";
import { container, iteratorsFor, resultTypesFor, Structured } from "./structured.ts";
import { checkArguments } from "./verify.ts";

const inputsOnly: PayloadOperands = (elements) => elements.slice(0, -1);

export const MapOp = defineOp("linalg.map", {
  summary: "Sets each element of its output to a function of the same element of its inputs.",
  ...structuredBehavior,
  operands: { inputs: variadic(container), init: container },
  results: { result: tensorResults },
  regions: { mapper: singleBlock },
  complete: (parts) => ({ ...parts, result: parts.result ?? resultTypesFor([parts.init]) }),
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
  complete: (parts) => ({ ...parts, result: parts.result ?? resultTypesFor(parts.inits ?? []) }),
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
