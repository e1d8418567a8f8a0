// What `cf.switch` and `llvm.switch` share: cases whose operands lie in one list, divided by `case_operand_segments`.
import {
  attributeOf,
  type Block,
  type BranchModel,
  count,
  DenseElementsAttr,
  IntegerType,
  i32ArrayAttr,
  type OpParser,
  type OpPrinter,
  optional,
  splitGroups,
  sumOf,
  type Type,
  typesOf,
  type Value,
  type ValueName,
  VectorType,
  type Verdict,
} from "../../ir/index.ts";

/** The properties that describe a switch's cases. */
export const caseProperties = {
  case_values: optional(attributeOf("dense integers", DenseElementsAttr)),
  case_operand_segments: i32ArrayAttr,
};

/** The parts of a switch. */
export interface SwitchCases {
  defaultOperands: readonly Value[];
  caseOperands: readonly Value[];
  case_operand_segments: readonly number[];
  readonly case_values: DenseElementsAttr | undefined;
  readonly caseDestinations: readonly Block[];
}

/** Where one case leads. */
export interface SwitchCase {
  /** The bits of the value, without a sign. */
  readonly value: bigint;
  readonly block: Block;
  readonly operands: readonly Value[];
}

/** The cases of a switch, one by one. */
export function casesOf({
  case_values,
  caseDestinations,
  caseOperands,
  case_operand_segments,
}: SwitchCases): SwitchCase[] {
  const groups = splitGroups(caseOperands, case_operand_segments);
  return caseDestinations.map((block, i) => ({ value: case_values?.bitsAt(i) ?? 0n, block, operands: groups[i] }));
}

function caseValues(type: Type, values: readonly bigint[]): DenseElementsAttr | undefined {
  return values.length > 0 ? DenseElementsAttr.fromBits(VectorType.get([values.length], type), values) : undefined;
}

/** The builder arguments for these cases of a switch on `type`. */
export function caseArguments(type: Type, cases: readonly SwitchCase[]): Omit<SwitchCases, "defaultOperands"> {
  return {
    case_values: caseValues(
      type,
      cases.map(({ value }) => value),
    ),
    caseDestinations: cases.map(({ block }) => block),
    caseOperands: cases.flatMap(({ operands }) => operands),
    case_operand_segments: cases.map(({ operands }) => operands.length),
  };
}

/** A switch as a branch whose first successor is the default. */
export function switchModel(op: SwitchCases): BranchModel {
  const groups = splitGroups(op.caseOperands, op.case_operand_segments);
  return {
    operandsFor: (index) => (index === 0 ? op.defaultOperands : groups[index - 1]),
    setOperandsFor(index, values) {
      if (index === 0) op.defaultOperands = values;
      else groups[index - 1] = [...values];
      op.caseOperands = groups.flat();
      op.case_operand_segments = groups.map((group) => group.length);
    },
  };
}

/** Checks that the values, operands and destinations of the cases agree in number, and the values with `type`. */
export function verifyCases(op: SwitchCases, type: Type): Verdict {
  const { case_values: values, case_operand_segments: segments } = op;
  const cases = op.caseDestinations.length;
  const valueCount = values?.type.elementCount ?? 0;
  if (valueCount !== cases) return `has ${count(valueCount, "case value")}, but ${count(cases, "case destination")}`;
  if (values && values.type.elementType !== type)
    return `switches on ${type}, but its case values are ${values.type.elementType}`;
  const divides = segments.every((size) => size >= 0) && sumOf(segments) === op.caseOperands.length;
  return divides && segments.length === cases
    ? undefined
    : "needs 'case_operand_segments' to divide the case operands among the cases";
}

/** `^bb1(%a : i32)` as it stands in the text. */
export interface ParsedTarget {
  readonly block: Block;
  readonly names: readonly ValueName[];
  readonly types: readonly Type[];
}

/** Reads `^bb1` or `^bb1(%a : i32)`. */
export function parseTarget(parser: OpParser): ParsedTarget {
  const block = parser.successor();
  if (!parser.accept("(")) return { block, names: [], types: [] };
  const names = parser.operands();
  const types = names.length > 0 && parser.accept(":") ? parser.types() : [];
  if (types.length !== names.length) parser.fail(`expected ':' and ${count(names.length, "type")}`);
  parser.expect(")");
  return { block, names, types };
}

/** Writes `^bb1` or `^bb1(%a : i32)`. */
export function printTarget(printer: OpPrinter, block: Block, operands: readonly Value[]): void {
  printer.print`${block}`;
  if (operands.length > 0) printer.print`(${operands} : ${typesOf(operands)})`;
}

/** Reads `42: ^bb1(%a : i32)` while `hasNext`. Gives a directive the values, destinations, operands, their types and the segments. */
export function parseCases(parser: OpParser, type: Type, hasNext: () => boolean): readonly unknown[] {
  if (!(type instanceof IntegerType)) parser.failOp(`needs an integer to switch on, not ${type}`);
  const values: bigint[] = [];
  const targets: ParsedTarget[] = [];
  while (hasNext()) {
    values.push(parser.bigInteger());
    parser.expect(":");
    targets.push(parseTarget(parser));
  }
  const [blocks, names] = [targets.map(({ block }) => block), targets.map(({ names }) => names)];
  return [
    caseValues(type, values),
    blocks,
    names.flat(),
    targets.flatMap(({ types }) => types),
    names.map(({ length }) => length),
  ];
}
