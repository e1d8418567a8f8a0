import type { Attribute } from "../attribute.ts";
import type { DistinctAttr } from "../builtin/attributes.ts";
import type { Resource } from "../builtin/resources.ts";
import type { Context } from "../context.ts";
import { CompileError } from "../diagnostics.ts";
import { MAX_EXTRA_PARTS, MAX_NESTING } from "../limits.ts";
import { type Location, SourceFile } from "../location.ts";
import { AttributeParser } from "../text/attribute-parser.ts";
import type { Type } from "../type.ts";
import type { ByteReader } from "./byte-reader.ts";
import { EntryReader, type Referents } from "./entry-reader.ts";
import { PRODUCER } from "./format.ts";
import { readBuiltinAttribute } from "./read-attribute.ts";
import type { Entry, Tables } from "./read-tables.ts";
import { readBuiltinType } from "./read-type.ts";

/** Bytecode has a few levels that text does not count, such as an op's dictionary and the strings that name things. */
const MAX_DEPTH = MAX_NESTING + 3;

/** The measures of an entry, with all that it refers to. */
interface Extent {
  depth: number;
  parts: number;
}

interface Decoded<T> extends Readonly<Extent> {
  readonly value: T;
}

/** Decodes the attributes and types of a file, each once. */
export class Entries implements Referents {
  readonly strings: readonly string[];
  readonly resources: readonly Resource[];
  private readonly attributes: (Decoded<Attribute | Location> | undefined)[];
  private readonly types: (Decoded<Type> | undefined)[];
  private readonly files = new Map<string, SourceFile>();
  private readonly resourcesByName: Map<string, Resource>;
  /** We number distinct attributes throughout a file. MLIR starts afresh in the text of each entry. */
  private readonly distinctAttributes: Map<bigint, DistinctAttr> | undefined;
  /** The entries that are being decoded, outermost first. */
  private readonly open: Extent[] = [];

  constructor(
    readonly context: Context,
    private readonly tables: Tables,
  ) {
    this.strings = tables.strings;
    this.resources = tables.resources;
    this.attributes = tables.attributes.map(() => undefined);
    this.types = tables.types.map(() => undefined);
    this.resourcesByName = new Map(tables.resources.map((resource) => [resource.name, resource]));
    this.distinctAttributes = tables.producer === PRODUCER ? new Map() : undefined;
    // Now and not on first use, when the stack may be deep in regions.
    for (const i of this.types.keys()) this.type(i, tables.ops);
    for (const i of this.attributes.keys()) this.attribute(i, tables.ops);
  }

  attribute(index: number, from: ByteReader): Attribute | Location {
    const decoded = (this.attributes[index] ??= this.decode(
      from.pick(this.tables.attributes, "attribute", index),
      (dialect) =>
        dialect === "builtin" ? readBuiltinAttribute : this.context.dialect(dialect)?.bytecode?.readAttribute,
      (parser) => parser.attribute(),
    ));
    return this.use(decoded);
  }

  type(index: number, from: ByteReader): Type {
    const decoded = (this.types[index] ??= this.decode(
      from.pick(this.tables.types, "type", index),
      (dialect) => (dialect === "builtin" ? readBuiltinType : undefined),
      (parser) => parser.type(),
    ));
    return this.use(decoded);
  }

  sourceFile(name: string): SourceFile {
    let file = this.files.get(name);
    if (!file) this.files.set(name, (file = new SourceFile(name)));
    return file;
  }

  private use<T>({ value, depth, parts }: Decoded<T>): T {
    const outer = this.open.at(-1);
    if (!outer) return value;
    outer.depth = Math.max(outer.depth, depth + 1);
    outer.parts += parts;
    const { ops } = this.tables;
    if (outer.depth > MAX_DEPTH) this.refuseDepth();
    if (outer.parts > ops.data.length + MAX_EXTRA_PARTS)
      ops.refuse(`an attribute or type here has more than ${MAX_EXTRA_PARTS} parts, which is the limit`);
    return value;
  }

  private refuseDepth(): never {
    return this.tables.ops.refuse(
      `an attribute or type here contains itself, or is nested more than ${MAX_NESTING} deep, which is the limit`,
    );
  }

  private decode<T>(
    { dialect, isEncoded, contents }: Entry,
    decoderOf: (dialect: string) => ((reader: EntryReader) => T) | undefined,
    parse: (parser: AttributeParser) => T,
  ): Decoded<T> {
    const extent = { depth: 1, parts: 1 };
    if (this.open.push(extent) > MAX_DEPTH) this.refuseDepth();
    const reader: EntryReader = new EntryReader(this, contents);
    const read = isEncoded ? decoderOf(dialect) : (): T => this.parseText(reader, parse);
    if (!read) reader.refuse(`this bytecode uses the binary encoding of the dialect '${dialect}'; write it as text`);
    const value = read(reader);
    reader.finish("an attribute or type");
    this.open.pop();
    // A dialect's attributes are printed once each, under aliases.
    return { value, depth: extent.depth, parts: dialect === "builtin" ? extent.parts : 1 };
  }

  private parseText<T>(reader: EntryReader, parse: (parser: AttributeParser) => T): T {
    const text = new SourceFile(reader.file.name, reader.text());
    const parser = new AttributeParser(this.context, text, this.distinctAttributes, this.resourcesByName);
    try {
      const value = parse(parser);
      return parser.atEnd ? value : parser.expected("nothing more");
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      return reader.refuse(`in the attribute or type that ends at byte ${reader.end}: ${error.diagnostics[0].message}`);
    }
  }
}
