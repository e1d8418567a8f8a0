// A named op is written without its body: `linalg.matvec {attributes} ins(...) outs(...)`.
import {
  byName,
  count,
  type DictionaryAttr,
  noteAt,
  type Operation,
  type OpParser,
  type OpPrinter,
  type Region,
  SEGMENT_SIZES,
  type Type,
  typesOf,
} from "../../ir/index.ts";
import { TypeFnAttr } from "./attributes.ts";
import { type InsAndOuts, mergeAttributes, parseInsAndOuts, printInsAndOuts } from "./common.ts";
import { type Meaning, parseImpliedRegion } from "./scalars.ts";

/** What is wrong, if a named op does not have `inputCount` inputs and one output. */
export function checkOperandCounts({ inputs, outputs }: InsAndOuts, inputCount: number): string | undefined {
  if (inputs.length !== inputCount) return `needs ${count(inputCount, "input")}, but has ${inputs.length}`;
  return outputs.length === 1 ? undefined : `needs 1 output, but has ${outputs.length}`;
}

/** The parts that all named ops have. */
export interface NamedParts extends InsAndOuts {
  readonly attributes: DictionaryAttr;
  readonly result_tensors: readonly Type[];
  readonly region: Region;
}

/** What a named op takes and computes. */
export interface NamedForm extends Meaning {
  readonly inputCount: number;
  /** Whether the op heeds a `cast` attribute. */
  readonly takesCast?: boolean;
}

/** Reads a named op, and builds its body. */
export function parseNamed(parser: OpParser, { inputCount, body, takesCast }: NamedForm): NamedParts {
  const { inputs, outputs, attributes: leading } = parseInsAndOuts(parser);
  const attributes = mergeAttributes(leading, parser.attrDict());
  const result_tensors = parser.optionalArrowTypes();
  const fault = checkOperandCounts({ inputs, outputs }, inputCount);
  // The operands may span lines, and MLIR misses one where they have all ended.
  if (fault)
    parser.fail(
      `the op before this place ${fault}`,
      parser.offset,
      noteAt(parser.locate(parser.opOffset), "it starts here"),
    );
  const cast = takesCast ? attributes.get("cast") : undefined;
  const region = parseImpliedRegion(parser, [...inputs, ...outputs], { body, cast: cast && TypeFnAttr.decode(cast) });
  return { inputs, outputs, attributes, result_tensors, region };
}

/** Attributes that have syntax of their own, or that MLIR only keeps as a cache. */
const UNLISTED = [SEGMENT_SIZES, "linalg.memoized_indexing_maps"];

/** Writes a named op, without the properties in `elided`. */
export function printNamed(
  named: InsAndOuts & { readonly op: Operation },
  printer: OpPrinter,
  elided: readonly string[] = [],
): void {
  const { op } = named;
  const entries = [...op.info.inherentAttributes(op), ...op.attributes.entries].sort(byName);
  printer.entries(entries.filter(([name]) => !UNLISTED.includes(name) && !elided.includes(name)));
  printInsAndOuts(printer, named);
  printer.optionalArrowTypes(typesOf(op.results));
}
