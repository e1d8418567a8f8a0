// The parts of a declaration, and the pieces of syntax, that structured ops share.
import {
  type AffineMap,
  AffineMapAttr,
  ArrayAttr,
  anyType,
  DictionaryAttr,
  type Effect,
  MemRefType,
  type Operation,
  type OpParser,
  type OpPrinter,
  singleBlock,
  Trait,
  typesOf,
  type Value,
  variadic,
} from "../../ir/index.ts";
import { rankedTensor } from "../tensor/index.ts";
import { container, Structured } from "./structured.ts";
import { verifyStructured } from "./verify.ts";

function effects({ op }: { readonly op: Operation }): Effect[] {
  const model = Structured.of(op);
  return op.operands.flatMap((value, i): Effect[] => {
    if (!model || !value.is(MemRefType)) return [];
    const reads: Effect[] = model.body.arguments[i].hasUses ? [{ kind: "read", value }] : [];
    return i < model.inputs.length ? reads : [...reads, { kind: "write", value }];
  });
}

/** What every structured op declares. */
export const structuredBehavior = { traits: Trait.RecursiveEffects, effects, verifyRegions: verifyStructured };

/** An op on tensors gives its outputs as results; one on memrefs has none. */
export const tensorResults = variadic(rankedTensor);

/** The parts of an op with any number of inputs and outputs. */
export const insAndOuts = {
  operands: { inputs: variadic(anyType), outputs: variadic(container) },
  results: { result_tensors: tensorResults },
  regions: { region: singleBlock },
};

/** The operands of a structured op. */
export interface InsAndOuts {
  readonly inputs: readonly Value[];
  readonly outputs: readonly Value[];
}

/** The entries of all the dictionaries; of two with one name, the later wins. */
export function mergeAttributes(first: DictionaryAttr, second: DictionaryAttr): DictionaryAttr {
  return second.isEmpty ? first : DictionaryAttr.get(first.context, [...first.entries, ...second.entries]);
}

/** `<{properties}> {attributes} ins(%a, %b : type, type) outs(%c : type)`, each part being optional. */
export function parseInsAndOuts(parser: OpParser): InsAndOuts & { readonly attributes: DictionaryAttr } {
  const properties = parser.at("<") ? parser.enclosed("<>", () => parser.dictionary()) : parser.context.emptyDictionary;
  const attributes = mergeAttributes(parser.attrDict(), properties);
  const group = (keyword: string): Value[] =>
    parser.accept(keyword) ? parser.enclosed("()", () => parser.typedValues()) : [];
  return { attributes, inputs: group("ins"), outputs: group("outs") };
}

/** ` ins(%a, %b : type, type) outs(%c : type)` */
export function printInsAndOuts(printer: OpPrinter, { inputs, outputs }: InsAndOuts): void {
  if (inputs.length > 0) printer.print` ins(${inputs} : ${typesOf(inputs)})`;
  if (outputs.length > 0) printer.print` outs(${outputs} : ${typesOf(outputs)})`;
}

/** `indexing_maps = [...]`, if that is next. */
export function parseIndexingMaps(parser: OpParser): ArrayAttr | undefined {
  if (!parser.accept("indexing_maps")) return undefined;
  parser.expect("=");
  const { offset } = parser;
  const maps = parser.attribute();
  return maps instanceof ArrayAttr ? maps : parser.fail("expected a list of affine maps", offset);
}

/** ` indexing_maps = [...]`, unless they are the `usual` ones. */
export function printIndexingMaps(
  printer: OpPrinter,
  op: Operation,
  maps: readonly AffineMap[],
  usual?: readonly AffineMap[],
): void {
  if (usual?.length === maps.length && maps.every((map, i) => map.equals(usual[i]))) return;
  printer.print` indexing_maps = [${maps.map((map) => AffineMapAttr.get(op.context, map))}]`;
}
