import {
  ArrayAttr,
  anyType,
  arrayAttr,
  checkTypesMatch,
  confined,
  count,
  defineOp,
  i64Attr,
  index,
  type NamedAttribute,
  optional,
  SEGMENT_SIZES,
  StringAttr,
  stringAttr,
  Trait,
  typesOf,
  variadic,
} from "../../ir/index.ts";
import { parseIteratorTraits } from "../iterator-traits.ts";
import { IteratorTypeAttr, indexingMapsAttr } from "./attributes.ts";
import { insAndOuts, mergeAttributes, parseInsAndOuts, printInsAndOuts, structuredBehavior } from "./common.ts";
import { resultTypesFor, Structured, scalarTypeOf } from "./structured.ts";

const OUTSIDE_BODY = "must be directly inside the body of a linalg op";

export const YieldOp = defineOp("linalg.yield", {
  summary: "Ends the body of a structured op with the new element of each output.",
  operands: { values: variadic(anyType) },
  traits: Trait.Pure | Trait.ReturnLike,
  format: "($values^)? attr-dict (`:` type($values)^)?",
  verify({ op, values }) {
    const outputs = Structured.of(op.parentOp)?.outputs;
    if (!outputs) return OUTSIDE_BODY;
    return checkTypesMatch("yields", "value", typesOf(values), "the outputs need", outputs.map(scalarTypeOf));
  },
});

export const IndexOp = defineOp("linalg.index", {
  summary: "Gives the counter of one of the loops of the structured op around it.",
  properties: { dim: confined(i64Attr, "an i64 that is not negative", (dim) => dim >= 0) },
  results: { result: index },
  traits: Trait.Pure,
  format: "$dim attr-dict `:` type($result)",
  verify({ op, dim }) {
    const loops = Structured.of(op.parentOp)?.iterators.length;
    if (loops === undefined) return OUTSIDE_BODY;
    return dim < loops ? undefined : `asks for loop ${dim}, but the op around it has ${count(loops, "loop")}`;
  },
});

export const GenericOp = defineOp("linalg.generic", {
  summary: "Runs a body on the elements that affine maps pick from each operand, for each point of a loop nest.",
  ...insAndOuts,
  ...structuredBehavior,
  properties: {
    indexing_maps: indexingMapsAttr,
    iterator_types: arrayAttr(IteratorTypeAttr),
    doc: optional(stringAttr),
    library_call: optional(stringAttr),
  },
  complete: (parts) => ({ ...parts, result_tensors: parts.result_tensors ?? resultTypesFor(parts.outputs ?? []) }),
  argumentNames: ({ inputs, outputs }) => [...inputs.map(() => "in"), ...outputs.map(() => "out")],
  parse(parser) {
    const traits = parseIteratorTraits(parser, IteratorTypeAttr);
    const { inputs, outputs, attributes } = parseInsAndOuts(parser);
    const hasMore = parser.accept("attrs");
    if (hasMore) parser.expect("=");
    return {
      inputs,
      outputs,
      attributes: mergeAttributes(traits, hasMore ? mergeAttributes(attributes, parser.dictionary()) : attributes),
      region: parser.region(),
      result_tensors: parser.optionalArrowTypes(),
    };
  },
  print(generic, printer) {
    const { op } = generic;
    const names = generic.iterator_types.map((name) => StringAttr.get(op.context, name));
    const spell = ([name, value]: NamedAttribute): NamedAttribute => [
      name,
      name === "iterator_types" ? ArrayAttr.get(op.context, names) : value,
    ];
    printer.entries(
      op.info.inherentAttributes(op).flatMap((entry) => (entry[0] === SEGMENT_SIZES ? [] : [spell(entry)])),
    );
    printInsAndOuts(printer, generic);
    printer.entries(op.attributes.entries, " attrs = ");
    printer.write(" ");
    printer.region(generic.region);
    printer.optionalArrowTypes(typesOf(op.results));
  },
});

Structured.implement(GenericOp, ({ inputs, outputs, indexing_maps, iterator_types, region }) => ({
  inputs,
  outputs,
  maps: indexing_maps,
  iterators: iterator_types,
  body: region.entry,
}));
