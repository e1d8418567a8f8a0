import { Block } from "../block.ts";
import { DictionaryAttr } from "../builtin/attributes.ts";
import type { Context } from "../context.ts";
import type { OpInfo } from "../declare/op-info.ts";
import { MAX_NESTING } from "../limits.ts";
import { SourceFile, UNKNOWN_LOCATION } from "../location.ts";
import { NONE, Operation, type Properties } from "../operation.ts";
import { Region } from "../region.ts";
import { finishModule, type ParseOptions } from "../text/parse.ts";
import { unknownOpMessage } from "../text/unknown-names.ts";
import { Value } from "../value.ts";
import { ByteReader } from "./byte-reader.ts";
import { EntryReader } from "./entry-reader.ts";
import { Has, Section, Since } from "./format.ts";
import { propertyLayout, readGenericProperties, readProperties, type StoredProperty } from "./properties.ts";
import { Entries } from "./read-entries.ts";
import { readTables, type Tables } from "./read-tables.ts";

/** The ops of one name. */
interface OpKind {
  readonly info: OpInfo;
  readonly wasRegistered: boolean;
  readonly layout: readonly StoredProperty[];
  /** The properties that such ops have had so far, by their number in the file. */
  readonly properties: Map<number, Properties>;
}

/** A region that is being read. */
interface Scope {
  /** The values in sight, by number: those of the regions around this one, then its own. One used early has a stand-in. */
  readonly values: (Value | undefined)[];
  readonly blocks: readonly Block[];
  readonly depth: number;
  /** The number of the next value that the region defines. */
  next: number;
}

/** The order of a value's uses does not change what a program means. */
function skipUseListOrders(reader: ByteReader, valueCount: number): void {
  const skipOrder = (): void => {
    if (valueCount > 1) reader.integer();
    reader.list(() => reader.integer(), reader.flagged()[0]);
  };
  reader.list(skipOrder, valueCount > 1 ? reader.integer() : 1);
}

class OpReader {
  private readonly kinds: readonly OpKind[];
  private readonly entries: Entries;
  /** How many more blocks and values the regions may announce: each takes at least a byte. */
  private allowance: number;

  constructor(
    private readonly context: Context,
    private readonly tables: Tables,
  ) {
    this.kinds = tables.opNames.map(({ name, wasRegistered }) => {
      const info = context.genericOp(name) ?? tables.ops.refuse(unknownOpMessage(context, name));
      return { info, wasRegistered, layout: propertyLayout(info, tables.version), properties: new Map() };
    });
    this.entries = new Entries(context, tables);
    this.allowance = tables.ops.remaining;
  }

  /** The top level, which is a block that defines no values. */
  file(): Region {
    const reader = new EntryReader(this.entries, this.tables.ops);
    const block = new Block();
    this.block(reader, block, { values: [], blocks: [], depth: 0, next: 0 });
    reader.finish("the last op");
    return new Region(block);
  }

  private announced(reader: ByteReader): number {
    const amount = reader.integer();
    this.allowance -= amount;
    return this.allowance < 0 ? reader.fail("a region announces more than the file can hold") : amount;
  }

  private region(reader: EntryReader, values: (Value | undefined)[], depth: number): Region {
    const region = new Region();
    const blocks = Array.from({ length: this.announced(reader) }, () => new Block());
    if (blocks.length === 0) return region;
    const start = values.length;
    for (let left = this.announced(reader); left > 0; left--) values.push(undefined);
    const scope = { values, blocks, depth, next: start };
    for (const block of blocks) {
      region.insert(block);
      this.block(reader, block, scope);
    }
    if (scope.next < values.length) reader.fail("a region defines fewer values than it announces");
    values.length = start;
    return region;
  }

  private block(reader: EntryReader, block: Block, scope: Scope): void {
    const { version } = this.tables;
    const [opCount, hasArguments] = reader.flagged();
    if (hasArguments) {
      const added = reader.list(() => {
        const [type, hasLocation] =
          version >= Since.optionalArgumentLocations ? reader.flagged() : [reader.integer(), true];
        return block.addArgument(reader.type(type), hasLocation ? reader.location() : UNKNOWN_LOCATION);
      });
      this.define(reader, added, scope);
      if (version >= Since.useListOrders && reader.byte() !== 0) skipUseListOrders(reader, added.length);
    }
    for (let i = 0; i < opCount; i++) block.insert(this.operation(reader, scope));
  }

  private define(reader: ByteReader, defined: readonly Value[], scope: Scope): void {
    for (const value of defined) {
      if (scope.next >= scope.values.length) reader.fail("a region defines more values than it announces");
      scope.values[scope.next]?.replaceAllUsesWith(value);
      scope.values[scope.next++] = value;
    }
  }

  private operand(reader: ByteReader, { values }: Scope): Value {
    const number = reader.integer();
    return reader.pick(values, "value", number) ?? (values[number] = new Value(this.context.none, undefined, 0));
  }

  private properties(from: ByteReader, { info, wasRegistered, layout, properties }: OpKind): Properties {
    const number = from.integer();
    const known = properties.get(number);
    if (known) return known;
    if (wasRegistered && !info.isRegistered)
      from.refuse(
        `the properties of '${info.name}' cannot be read from bytecode without its dialect; write the file as text, with 'mlir-opt --mlir-print-op-generic'`,
      );
    const reader = new EntryReader(this.entries, from.pick(this.tables.properties, "set of properties", number));
    const read = wasRegistered ? readProperties(reader, info, layout) : readGenericProperties(reader, info);
    properties.set(number, read);
    return read;
  }

  private regions(outer: EntryReader, scope: Scope): Region[] {
    // One more than in text, where the outermost module may go without saying.
    if (scope.depth > MAX_NESTING)
      outer.refuse(`the regions here are nested more than ${MAX_NESTING} deep, which is the limit`);
    const [count, isIsolated] = outer.flagged();
    let reader = outer;
    if (isIsolated && this.tables.version >= Since.regionSections) {
      const [id, contents] = outer.section();
      if (id !== Section.ops) contents.fail(`section ${id} does not belong here`);
      reader = new EntryReader(this.entries, contents);
    }
    const regions = reader.list(() => this.region(reader, isIsolated ? [] : scope.values, scope.depth + 1), count);
    if (reader !== outer) reader.finish("the regions of an op");
    return regions;
  }

  private operation(reader: EntryReader, scope: Scope): Operation {
    const { context } = this;
    const kind = reader.pick(this.kinds, "op name");
    const { info } = kind;
    const parts = reader.byte();
    const loc = reader.location();
    let attributes = parts & Has.attributes ? reader.attributeOf(DictionaryAttr) : context.emptyDictionary;
    let properties = parts & Has.properties ? this.properties(reader, kind) : info.defaultProperties(context);
    if (!attributes.isEmpty) {
      // Older versions, and writers that lack the op's declaration, keep properties among the attributes.
      const extracted = [...properties];
      attributes = info.extractProperties(attributes, extracted);
      properties = extracted;
    }
    const types = parts & Has.results ? reader.list(() => reader.type()) : NONE;
    const operands = parts & Has.operands ? reader.list(() => this.operand(reader, scope)) : NONE;
    const successors = parts & Has.successors ? reader.list(() => reader.pick(scope.blocks, "block")) : NONE;
    if (parts & Has.useListOrders) skipUseListOrders(reader, types.length);
    const regions = parts & Has.regions ? this.regions(reader, scope) : NONE;
    const op = new Operation(info, loc, operands, types, properties, attributes, regions, successors);
    this.define(reader, op.results, scope);
    return op;
  }
}

/** Reads a file of MLIR bytecode into a `builtin.module`, which shares no memory with `bytes`. */
export function readBytecode(context: Context, bytes: Uint8Array, options: ParseOptions = {}): Operation {
  const file = new SourceFile(options.fileName ?? "<bytecode>");
  // A plain view, because the `slice` of a Node.js buffer does not copy.
  const data = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  const body = new OpReader(context, readTables(new ByteReader(file, data))).file();
  return finishModule(context, file, body, options);
}
