// The named ops that work on operands of any rank, element by element.
import { AffineMap, Builder, defineOp, optional, type Region } from "../../ir/index.ts";
import { arityOf, ElementwiseKindAttr, indexingMapsAttr, type ScalarFn, TypeFnAttr } from "./attributes.ts";
import { applying, passThrough } from "./bodies.ts";
import { type InsAndOuts, insAndOuts, parseIndexingMaps, printIndexingMaps, structuredBehavior } from "./common.ts";
import { completeNamed, givenProperty, namedDeclaration, verifyNamed } from "./named.ts";
import { checkOperandCounts, type NamedForm, parseNamed, printNamed } from "./named-syntax.ts";
import {
  elementwiseMaps,
  isContainer,
  parallelLoops,
  Structured,
  type StructuredModel,
  scalarTypeOf,
  shapeOf,
} from "./structured.ts";

/** Visits all operands in step. */
export function elementwiseModel({ inputs, outputs, region }: InsAndOuts & { region: Region }): StructuredModel {
  const maps = elementwiseMaps(inputs, outputs);
  return { inputs, outputs, maps, iterators: parallelLoops(maps[0].dimCount), body: region.entry };
}

export const FillOp = defineOp("linalg.fill", {
  summary: "Sets every element of its output to one value.",
  ...namedDeclaration("linalg.fill", { inputCount: 1, body: passThrough }),
  verify(fill) {
    const fault = checkOperandCounts(fill, 1);
    if (fault) return fault;
    const [{ type }, wanted] = [fill.inputs[0], scalarTypeOf(fill.outputs[0])];
    return type === wanted && !isContainer(type) ? undefined : `needs a value of type ${wanted}, but has ${type}`;
  },
});
Structured.implement(FillOp, elementwiseModel);

export const CopyOp = defineOp("linalg.copy", {
  summary: "Copies each element to its output, converting it to the output's element type.",
  ...namedDeclaration("linalg.copy", { inputCount: 1, body: (s, [element]) => s.cast(element), takesCast: true }),
  properties: { cast: optional(TypeFnAttr) },
});
Structured.implement(CopyOp, elementwiseModel);

function identityMaps({ inputs = [], outputs = [] }: Partial<InsAndOuts>): AffineMap[] {
  return [...inputs, ...outputs].map(() => AffineMap.identity(shapeOf(outputs[0]).length));
}

/** What an op that applies `fn` takes and computes. */
export function formOf(fn: ScalarFn): NamedForm {
  return { inputCount: arityOf(fn), body: applying(fn) };
}

export const ElementwiseOp = defineOp("linalg.elementwise", {
  summary: "Applies a function to each element, with indexing maps that may transpose or broadcast its inputs.",
  ...insAndOuts,
  ...structuredBehavior,
  properties: { kind: ElementwiseKindAttr, indexing_maps: optional(indexingMapsAttr) },
  verify: (elementwise) => checkOperandCounts(elementwise, arityOf(elementwise.kind)),
  verifyRegions: ({ op, kind }) => verifyNamed(op, formOf(kind)),
  complete(parts, context, loc) {
    const kind = givenProperty(ElementwiseKindAttr, parts.kind);
    if (!kind) return parts;
    const whole = completeNamed("linalg.elementwise", new Builder(context, undefined, loc), parts, formOf(kind));
    return { ...whole, indexing_maps: parts.indexing_maps ?? identityMaps(parts) };
  },
  parse(parser) {
    parser.expect("kind", "=");
    const { offset } = parser;
    const kind =
      ElementwiseKindAttr.decode(parser.attribute()) ?? parser.fail("expected a #linalg.elementwise_kind", offset);
    const maps = parseIndexingMaps(parser);
    const parts = parseNamed(parser, formOf(kind));
    return { ...parts, kind, indexing_maps: maps };
  },
  print(elementwise, printer) {
    const { op, kind, indexing_maps } = elementwise;
    printer.print` kind=${ElementwiseKindAttr.encode(kind, op.context)}`;
    if (indexing_maps) printIndexingMaps(printer, op, indexing_maps, identityMaps(elementwise));
    printNamed(elementwise, printer, ["kind", "indexing_maps"]);
  },
});
Structured.implement(ElementwiseOp, (elementwise) => ({
  ...elementwiseModel(elementwise),
  maps: elementwise.indexing_maps ?? identityMaps(elementwise),
}));
