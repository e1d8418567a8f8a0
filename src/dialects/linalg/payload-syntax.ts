// The body of `linalg.map` and `linalg.reduce`: written out, or as the name of its only op, as in `{ arith.addf }`.
import {
  type Block,
  byName,
  type DictionaryAttr,
  Operation,
  type OpInfo,
  type OpParser,
  type OpPrinter,
  type Region,
  sameElements,
  type Value,
} from "../../ir/index.ts";
import { type InsAndOuts, printInsAndOuts } from "./common.ts";
import { YieldOp } from "./generic.ts";
import { impliedBuilder } from "./scalars.ts";
import { scalarTypeOf } from "./structured.ts";

/** Gives the operands of the only op of a short body, from the body's arguments. */
export type PayloadOperands = (elements: readonly Value[]) => readonly Value[];

/** The op that a short body names. */
export interface Payload {
  readonly info: OpInfo;
  readonly attributes: DictionaryAttr;
}

/** `{ arith.addf {attributes} }`, if that is next. */
export function parsePayload(parser: OpParser): Payload | undefined {
  if (!parser.accept("{")) return undefined;
  const { offset } = parser;
  const name = parser.keyword("the name of an op");
  const info = parser.context.lookupOp(name) ?? parser.fail(`there is no op '${name}'`, offset);
  const attributes = parser.attrDict();
  parser.expect("}");
  return { info, attributes };
}

/** Builds the body from its payload, if there was one, and otherwise reads `(%in: f32, %init: f32) { ... }`. */
export function parseBody(
  parser: OpParser,
  payload: Payload | undefined,
  { inputs, outputs }: InsAndOuts,
  operandsFrom: PayloadOperands,
): Region {
  if (!payload) return parser.region(parser.at("(") ? parser.list("()", () => parser.argument()) : []);
  const b = impliedBuilder(parser);
  const types = [...inputs, ...outputs].map(scalarTypeOf);
  const properties = [...payload.info.defaultProperties(b.context)];
  const attributes = payload.info.extractProperties(payload.attributes, properties);
  return b.region(types, (elements) => {
    const op = new Operation(payload.info, b.loc, operandsFrom(elements), types.slice(-1), properties, attributes);
    b.create(YieldOp, { values: b.insert(op).results });
  });
}

/** The op that a short body would name, if that says all there is to say. */
function payloadOf({ first, last, arguments: elements }: Block, operandsFrom: PayloadOperands): Operation | undefined {
  if (!first || !last || first.next !== last || first.regions.length > 0 || first.results.length !== 1)
    return undefined;
  const isShort = sameElements(first.operands, operandsFrom(elements)) && sameElements(last.operands, first.results);
  return isShort && first.operandUses.length > 0 ? first : undefined;
}

/** Writes the payload or the body, around the operands and whatever `printAttributes` writes. */
export function printWithBody(
  printer: OpPrinter,
  operands: InsAndOuts,
  body: Region,
  operandsFrom: PayloadOperands,
  printAttributes: () => void,
): void {
  const payload = payloadOf(body.entry, operandsFrom);
  if (payload) {
    const { info } = payload;
    const isPlainMath = (name: string): boolean =>
      name === "fastmath" && info.isAtDefault(payload, info.propertySlot(name));
    const properties = info.isRegistered ? info.inherentAttributes(payload).filter(([name]) => !isPlainMath(name)) : [];
    printer.print` { ${payload.name}`;
    printer.entries([...properties, ...payload.attributes.entries].sort(byName));
    printer.write(" }");
  }
  printInsAndOuts(printer, operands);
  printAttributes();
  if (payload) return;
  printer.indented(() => {
    printer.newline();
    printer.write("(");
    printer.commaSeparated(body.entry.arguments, (argument) => printer.argument(argument));
    printer.write(") ");
    printer.region(body, { omitEntryArguments: true });
  });
}
