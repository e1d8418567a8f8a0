import type { Block } from "../block.ts";
import { DictionaryAttr } from "../builtin/attributes.ts";
import type { OpInfo } from "../declare/op-info.ts";
import { Trait } from "../declare/traits.ts";
import { CompileError, opError } from "../diagnostics.ts";
import { UNKNOWN_LOCATION } from "../location.ts";
import type { Operation } from "../operation.ts";
import type { Region } from "../region.ts";
import type { Use, Value } from "../value.ts";
import { ByteWriter } from "./byte-writer.ts";
import { Has, Section, Since, VERSION } from "./format.ts";
import { propertyLayout, type StoredProperty, writeProperties } from "./properties.ts";
import { TableWriter } from "./write-tables.ts";

/** The numbers of the values and blocks within an op that is isolated from above. */
type Numbers = Map<Value | Block, number>;

/** Before properties had a section, they stood among the attributes. As in MLIR, the native ones, which are hints, are lost. */
function withProperties(op: Operation): DictionaryAttr {
  const { info } = op;
  if (!info.isRegistered && op.properties[0])
    throw new CompileError(opError(op, `has properties, which need version ${Since.properties} of the bytecode`));
  const inherent = info
    .inherentAttributes(op)
    .filter(([name]) => !info.properties[info.propertySlot(name)].rule.isNative);
  return DictionaryAttr.get(op.context, [...op.attributes.entries, ...inherent]);
}

class OpWriter {
  private readonly layouts = new Map<OpInfo, readonly StoredProperty[]>();
  private readonly scratch = new ByteWriter();

  constructor(private readonly tables: TableWriter) {}

  /** The number of the op's properties in the file, if it has any. */
  private properties(op: Operation): number | undefined {
    const { tables, scratch } = this;
    const { info } = op;
    scratch.length = 0;
    if (info.isRegistered) {
      let layout = this.layouts.get(info);
      if (!layout) this.layouts.set(info, (layout = propertyLayout(info, tables.version)));
      writeProperties(scratch, op, layout, (attribute) => tables.attribute(attribute));
    } else if (op.properties[0]) scratch.integer(tables.attribute(op.properties[0]));
    return scratch.length > 0 ? tables.properties(scratch.contents) : undefined;
  }

  /** The values of the op's regions are numbered from `next`, after all those that are in sight. */
  operation(out: ByteWriter, op: Operation, numbers: Numbers, next: number): void {
    const { tables } = this;
    const { results, operandUses, successorUses, regions } = op;
    const attributes = tables.version >= Since.properties ? op.attributes : withProperties(op);
    const properties = tables.version >= Since.properties ? this.properties(op) : undefined;
    const numberOf = ({ value }: Use | Use<Block>): number => {
      const number = numbers.get(value);
      if (number === undefined)
        throw new CompileError(opError(op, "uses something from outside what is being written"));
      return number;
    };
    out.integer(tables.opName(op.info));
    out.byte(
      (attributes.isEmpty ? 0 : Has.attributes) |
        (properties === undefined ? 0 : Has.properties) |
        (results.length && Has.results) |
        (operandUses.length && Has.operands) |
        (successorUses.length && Has.successors) |
        (regions.length && Has.regions),
    );
    out.integer(tables.attribute(op.loc));
    if (!attributes.isEmpty) out.integer(tables.attribute(attributes));
    if (properties !== undefined) out.integer(properties);
    if (results.length > 0) out.list(results.map(({ type }) => tables.type(type)));
    if (operandUses.length > 0) out.list(operandUses.map(numberOf));
    if (successorUses.length > 0) out.list(successorUses.map(numberOf));
    if (regions.length === 0) return;

    const isIsolated = op.hasTrait(Trait.IsolatedFromAbove);
    out.flagged(regions.length, isIsolated);
    const body = isIsolated && tables.version >= Since.regionSections ? new ByteWriter() : out;
    for (const region of regions) this.region(body, region, isIsolated ? new Map() : numbers, isIsolated ? 0 : next);
    if (body !== out) out.section(Section.ops, body);
  }

  private region(out: ByteWriter, { blocks }: Region, numbers: Numbers, start: number): void {
    out.integer(blocks.length);
    if (blocks.length === 0) return;
    let next = start;
    for (const [i, block] of blocks.entries()) {
      numbers.set(block, i);
      for (const argument of block.arguments) numbers.set(argument, next++);
      for (let op = block.first; op; op = op.next) for (const result of op.results) numbers.set(result, next++);
    }
    out.integer(next - start);
    for (const block of blocks) {
      const { ops } = block;
      out.flagged(ops.length, block.arguments.length > 0);
      if (block.arguments.length > 0) this.blockArguments(out, block);
      for (const op of ops) this.operation(out, op, numbers, next);
    }
  }

  private blockArguments(out: ByteWriter, block: Block): void {
    const { tables } = this;
    const isOptional = tables.version >= Since.optionalArgumentLocations;
    out.integer(block.arguments.length);
    for (const { type, loc } of block.arguments) {
      if (isOptional) out.flagged(tables.type(type), loc !== UNKNOWN_LOCATION);
      else out.integer(tables.type(type));
      if (!isOptional || loc !== UNKNOWN_LOCATION) out.integer(tables.attribute(loc));
    }
    // No use-list orders follow.
    if (tables.version >= Since.useListOrders) out.byte(0);
  }
}

/** A module, or another op that stands alone, as the bytecode that MLIR 22 writes, or in an older version of it. */
export function writeBytecode(op: Operation, { version = VERSION }: { readonly version?: number } = {}): Uint8Array {
  if (!Number.isInteger(version) || version < 0 || version > VERSION)
    throw new RangeError(`the version of bytecode must be from 0 to ${VERSION}, but is ${version}`);
  if (op.results.length > 0)
    throw new CompileError(opError(op, "has results, so it cannot be the top of a bytecode file"));
  const tables = new TableWriter(op.context, version);
  const ops = new ByteWriter();
  ops.flagged(1, false);
  new OpWriter(tables).operation(ops, op, new Map(), 0);
  return tables.finish(ops);
}
