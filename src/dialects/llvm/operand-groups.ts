// A list of lists of operands is stored flat, with the size of each group in a property.
import {
  arrayAttr,
  i32ArrayAttr,
  type OpParser,
  type OpPrinter,
  optional,
  quote,
  requiredWithDefault,
  splitGroups,
  stringAttr,
  sumOf,
  type Type,
  typesOf,
  type Value,
  type ValueName,
  type Verdict,
  variadic,
} from "../../ir/index.ts";
import { llvmType } from "./type-rules.ts";

/** Checks that `sizes` accounts for exactly `total` operands. */
function checkGroups(name: string, sizes: readonly number[], total: number): Verdict {
  const fits = sizes.every((size) => size >= 0) && sumOf(sizes) === total;
  return fits ? undefined : `needs '${name}' to add up to ${total}`;
}

/** Operands that are not resolved yet, with their types. */
interface TypedNames {
  readonly names: ValueName[];
  readonly types: Type[];
}

/** Reads `(%a, %b : i32, f32)` or `()`, adds the operands to `into`, and gives their number. */
function parseGroup(parser: OpParser, into: TypedNames): number {
  return parser.enclosed("()", () => {
    const names = parser.operands();
    if (names.length > 0) parser.expect(":");
    const types = names.length > 0 ? parser.types() : [];
    if (types.length !== names.length) parser.failOp("needs one type for each operand here");
    for (const name of names) into.names.push(name);
    for (const type of types) into.types.push(type);
    return names.length;
  });
}

/** The operands of an op with operand bundles. */
export const bundleOperands = { op_bundle_operands: variadic(llvmType) };
/** The properties of an op with operand bundles. */
export const bundleProperties = {
  op_bundle_sizes: requiredWithDefault(i32ArrayAttr, []),
  op_bundle_tags: optional(arrayAttr(stringAttr)),
};

/** An op's operand bundles, as it stores them. */
export interface Bundles {
  readonly op_bundle_operands: readonly Value[];
  readonly op_bundle_sizes: readonly number[];
  readonly op_bundle_tags: readonly string[] | undefined;
}

/** Reads `["tag"(%a : i32), ...]`, if that is next. */
export function parseBundles(parser: OpParser): Bundles {
  const operands: TypedNames = { names: [], types: [] };
  const tags: string[] = [];
  const bundle = (): number => {
    tags.push(parser.string());
    return parseGroup(parser, operands);
  };
  return {
    op_bundle_sizes: parser.at("[") ? parser.list("[]", bundle) : [],
    op_bundle_operands: parser.resolveAll(operands.names, operands.types),
    op_bundle_tags: tags.length > 0 ? tags : undefined,
  };
}

/** Writes the bundles, if there are any. */
export function printBundles(printer: OpPrinter, bundles: Bundles): void {
  if (bundles.op_bundle_sizes.length === 0) return;
  printer.write(" [");
  printer.commaSeparated(splitGroups(bundles.op_bundle_operands, bundles.op_bundle_sizes), (operands, i) => {
    printer.write(quote(bundles.op_bundle_tags?.[i] ?? ""));
    if (operands.length > 0) printer.print`(${operands} : ${typesOf(operands)})`;
    else printer.write("()");
  });
  printer.write("]");
}

/** Checks that the parts of the bundles agree. */
export function checkBundles({ op_bundle_operands, op_bundle_sizes, op_bundle_tags = [] }: Bundles): Verdict {
  if (op_bundle_tags.length !== op_bundle_sizes.length) return "needs one tag for each operand bundle";
  return checkGroups("op_bundle_sizes", op_bundle_sizes, op_bundle_operands.length);
}
