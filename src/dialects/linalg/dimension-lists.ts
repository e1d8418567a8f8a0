// The syntax and rules of the structured ops whose maps follow from a list of dimensions.

import {
  AffineMap,
  type DictionaryAttr,
  formatExtent,
  type Operation,
  type OpParser,
  type OpPrinter,
  type Shape,
  sameElements,
  type Type,
  type Value,
  type Verdict,
} from "../../ir/index.ts";
import { type InsAndOuts, mergeAttributes, parseInsAndOuts } from "./common.ts";
import { resultTypesFor, shapeOf } from "./structured.ts";

interface ParsedOperands extends InsAndOuts {
  readonly list: readonly number[];
  readonly attributes: DictionaryAttr;
  readonly result: readonly Type[];
}

/** `ins(...) outs(...) keyword = [0, 1] {attributes}` */
export function parseOperands(parser: OpParser, keyword?: string): ParsedOperands {
  const { inputs, outputs, attributes } = parseInsAndOuts(parser);
  if (keyword) parser.expect(keyword, "=");
  const list = keyword ? parser.list("[]", () => parser.integer()) : [];
  const result = resultTypesFor(outputs);
  return { inputs, outputs, list, result, attributes: mergeAttributes(attributes, parser.attrDict()) };
}

/** ` keyword = [0, 1] {attributes}` */
export function printList(printer: OpPrinter, op: Operation, keyword: string, list: readonly number[]): void {
  printer.print` ${keyword} = [${list}] `;
  printer.attrDict(op, [keyword]);
}

/** What is wrong, if one of `operands` does not have the `wanted` shape. */
export function checkShape(role: string, operands: readonly Value[], wanted: Shape): Verdict {
  const odd = operands.find((operand) => !sameElements(shapeOf(operand), wanted));
  return odd && `needs ${role} of shape [${wanted.map(formatExtent).join(", ")}], but has ${odd.type}`;
}

/** What is wrong, if `dimensions` are not distinct dimensions of a shape of that rank. */
export function checkDimensions(dimensions: readonly number[], rank: number): Verdict {
  const outside = dimensions.find((dim) => dim < 0 || dim >= rank);
  if (outside !== undefined) return `names dimension ${outside}, which a shape of rank ${rank} does not have`;
  return new Set(dimensions).size === dimensions.length ? undefined : "names a dimension twice";
}

/** `list` without the entries at `positions`. */
export function without<T>(list: readonly T[], positions: readonly number[]): T[] {
  return list.filter((_, i) => !positions.includes(i));
}

/** The map that leaves out `dimensions`. */
export function dropping(rank: number, dimensions: readonly number[]): AffineMap {
  const identity = AffineMap.identity(rank);
  return identity.withResults(without(identity.results, dimensions));
}
