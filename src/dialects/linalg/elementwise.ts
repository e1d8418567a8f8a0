// The named ops that work on operands of any rank, element by element.
import { AffineMap, defineOp, type OpDefinition, optional, type Region } from "../../ir/index.ts";
import {
  arityOf,
  ElementwiseKindAttr,
  indexingMapsAttr,
  SCALAR_FUNCTIONS,
  type ScalarFn,
  TypeFnAttr,
} from "./attributes.ts";
import { applying, passThrough } from "./bodies.ts";
import { type InsAndOuts, insAndOuts, parseIndexingMaps, printIndexingMaps, structuredBehavior } from "./common.ts";
import { checkOperandCounts, parseNamed, printNamed } from "./named-syntax.ts";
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
  ...insAndOuts,
  ...structuredBehavior,
  verify(fill) {
    const fault = checkOperandCounts(fill, 1);
    if (fault) return fault;
    const [{ type }, wanted] = [fill.inputs[0], scalarTypeOf(fill.outputs[0])];
    return type === wanted && !isContainer(type) ? undefined : `needs a value of type ${wanted}, but has ${type}`;
  },
  parse: (parser) => parseNamed(parser, 1, passThrough),
  print: (fill, printer) => printNamed(fill, printer),
});
Structured.implement(FillOp, elementwiseModel);

export const CopyOp = defineOp("linalg.copy", {
  summary: "Copies each element to its output, converting it to the output's element type.",
  ...insAndOuts,
  ...structuredBehavior,
  properties: { cast: optional(TypeFnAttr) },
  verify: (copy) => checkOperandCounts(copy, 1),
  parse: (parser) => parseNamed(parser, 1, (s, [element]) => s.cast(element), true),
  print: (copy, printer) => printNamed(copy, printer),
});
Structured.implement(CopyOp, elementwiseModel);

function identityMaps({ inputs, outputs }: InsAndOuts): AffineMap[] {
  return [...inputs, ...outputs].map(() => AffineMap.identity(shapeOf(outputs[0]).length));
}

export const ElementwiseOp = defineOp("linalg.elementwise", {
  summary: "Applies a function to each element, with indexing maps that may transpose or broadcast its inputs.",
  ...insAndOuts,
  ...structuredBehavior,
  properties: { kind: ElementwiseKindAttr, indexing_maps: optional(indexingMapsAttr) },
  verify: (elementwise) => checkOperandCounts(elementwise, arityOf(elementwise.kind)),
  parse(parser) {
    parser.expect("kind", "=");
    const { offset } = parser;
    const kind =
      ElementwiseKindAttr.decode(parser.attribute()) ?? parser.fail("expected a #linalg.elementwise_kind", offset);
    const maps = parseIndexingMaps(parser);
    const parts = parseNamed(parser, arityOf(kind), applying(kind));
    return { ...parts, kind, indexing_maps: maps ?? identityMaps(parts) };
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

function defineFunctionOp(fn: ScalarFn): OpDefinition {
  const definition = defineOp(`linalg.${fn.replace(/_signed$/, "")}`, {
    summary: `Computes '${fn}' element by element.`,
    ...insAndOuts,
    ...structuredBehavior,
    verify: (named) => checkOperandCounts(named, arityOf(fn)),
    parse: (parser) => parseNamed(parser, arityOf(fn), applying(fn)),
    print: (named, printer) => printNamed(named, printer),
  });
  Structured.implement(definition, elementwiseModel);
  return definition;
}

/** `linalg.exp`, `linalg.add` and so on. The unsigned extremes have no op of their own. */
export const functionOps: readonly OpDefinition[] = SCALAR_FUNCTIONS.filter(
  (fn) => fn !== "max_unsigned" && fn !== "min_unsigned",
).map(defineFunctionOp);
