import type { Attribute } from "../attribute.ts";
import { OpaqueAttr } from "../builtin/attributes.ts";
import { type Resource, ResourceNames } from "../builtin/resources.ts";
import { OpaqueType } from "../builtin/types.ts";
import type { Context } from "../context.ts";
import type { OpInfo } from "../declare/op-info.ts";
import { Location, LocationAttr } from "../location.ts";
import { InPlaceFormatter } from "../text/formatter.ts";
import { stringToBytes } from "../text/strings.ts";
import type { Type } from "../type.ts";
import { ByteWriter } from "./byte-writer.ts";
import type { EntryField } from "./dialect-bytecode.ts";
import { BLOB, MAGIC, PRODUCER, Section, Since } from "./format.ts";
import { encodeAttribute, encodeLocation, encodeType } from "./write-builtin.ts";

/** MLIR refuses a file whose data asks for more alignment than the memory that holds the file has. */
const MAX_ALIGNMENT = 4096;

/** Numbers things in the order in which they are first met. */
class Numbering<T> extends Map<T, number> {
  of(item: T): number {
    let number = this.get(item);
    if (number === undefined) this.set(item, (number = this.size));
    return number;
  }
}

/** Numbers in runs, each run after its dialect and its length. */
class Groups {
  private readonly runs: { dialect: number; items: number[] }[] = [];

  add(dialect: number, item: number): void {
    const last = this.runs.at(-1);
    if (last?.dialect === dialect) last.items.push(item);
    else this.runs.push({ dialect, items: [item] });
  }

  writeTo(out: ByteWriter): void {
    for (const { dialect, items } of this.runs) {
      out.integer(dialect);
      out.list(items);
    }
  }
}

/** The attributes, or the types, of a file. */
class EntryTable<T> {
  readonly numbers = new Numbering<T>();
  readonly sizes = new Groups();
  readonly data = new ByteWriter();
}

/** Gives a number to all that the ops of a file refer to, and then puts the file together. */
export class TableWriter {
  private readonly resourceNames = new ResourceNames();
  private readonly strings = new Numbering<string>();
  private readonly dialects = new Numbering<string>();
  private readonly opNames = new Numbering<OpInfo>();
  private readonly distincts = new Numbering<Attribute>();
  private readonly resources = new Numbering<Resource>();
  /** Each set of properties, as a string of its bytes. */
  private readonly propertySets = new Numbering<string>();
  private readonly propertyData = new ByteWriter();
  private readonly attributes = new EntryTable<Attribute | Location>();
  private readonly types = new EntryTable<Type>();
  private readonly formatter = new InPlaceFormatter(this);

  constructor(
    readonly context: Context,
    readonly version: number,
  ) {}

  string(text: string): number {
    return this.strings.of(text);
  }

  opName(info: OpInfo): number {
    return this.opNames.of(info);
  }

  resource(resource: Resource): number {
    return this.resources.of(resource);
  }

  /** The name of a resource that an entry's text mentions. */
  resourceName(resource: Resource): string {
    this.resource(resource);
    return this.resourceNames.nameOf(resource);
  }

  distinctNumber(attribute: Attribute): number {
    return this.distincts.of(attribute);
  }

  properties(bytes: Uint8Array): number {
    const known = this.propertySets.size;
    const number = this.propertySets.of(bytes.join());
    if (number === known) this.propertyData.blob(bytes);
    return number;
  }

  attribute(given: Attribute | Location): number {
    const item = given instanceof LocationAttr ? given.value : given;
    const { attributes } = this;
    const known = attributes.numbers.get(item);
    if (known !== undefined) return known;
    if (item instanceof Location) return this.add(attributes, item, "builtin", encodeLocation(item, this));
    const dialect = dialectOf(item);
    const fields = encodeAttribute(item, this) ?? this.context.dialect(dialect)?.bytecode?.encodeAttribute(item, this);
    return this.add(attributes, item, dialect, fields ?? item.format(this.formatter));
  }

  type(type: Type): number {
    const { types } = this;
    return (
      types.numbers.get(type) ??
      this.add(types, type, dialectOf(type), encodeType(type, this) ?? type.format(this.formatter))
    );
  }

  private add<T>(
    { numbers, sizes, data }: EntryTable<T>,
    item: T,
    dialect: string,
    contents: readonly EntryField[] | string,
  ): number {
    const start = data.length;
    if (typeof contents === "string") data.text(contents);
    else for (const field of contents) writeField(data, field);
    sizes.add(this.dialects.of(dialect), 2 * (data.length - start) + Number(typeof contents !== "string"));
    return numbers.of(item);
  }

  private writeEntries(file: ByteWriter): void {
    const [sizes, data] = [new ByteWriter(), new ByteWriter()];
    const tables = [this.attributes, this.types];
    for (const table of tables) sizes.integer(table.numbers.size);
    for (const table of tables) {
      table.sizes.writeTo(sizes);
      data.bytes(table.data.contents);
    }
    file.section(Section.entrySizes, sizes);
    file.section(Section.entries, data);
  }

  private writeResources(file: ByteWriter): void {
    if (this.resources.size === 0) return;
    const [sizes, blobs] = [new ByteWriter(), new ByteWriter()];
    const externalGroups = 0;
    for (const number of [externalGroups, this.dialects.of("builtin"), this.resources.size]) sizes.integer(number);
    let strictest = 1;
    for (const resource of this.resources.keys()) {
      const start = blobs.length;
      if (resource.data) {
        const alignment = Math.min(resource.data.alignment, MAX_ALIGNMENT);
        blobs.integer(alignment);
        blobs.integer(resource.data.bytes.length);
        blobs.align(alignment);
        blobs.bytes(resource.data.bytes);
        strictest = Math.max(strictest, alignment);
      }
      sizes.integer(this.string(this.resourceName(resource)));
      sizes.integer(blobs.length - start);
      sizes.byte(BLOB);
    }
    file.section(Section.resourceSizes, sizes);
    file.section(Section.resources, blobs, strictest);
  }

  private writeNames(file: ByteWriter): void {
    const { version } = this;
    const opNames = new Groups();
    for (const { name, isRegistered } of this.opNames.keys()) {
      const [dialect] = name.split(".");
      const suffix = this.string(name.slice(dialect.length + 1));
      opNames.add(this.dialects.of(dialect), version >= Since.properties ? 2 * suffix + Number(isRegistered) : suffix);
    }
    const out = new ByteWriter();
    out.integer(this.dialects.size);
    for (const dialect of this.dialects.keys()) {
      if (version >= Since.dialectVersions) out.flagged(this.string(dialect), false);
      else out.integer(this.string(dialect));
    }
    if (version >= Since.opNameCount) out.integer(this.opNames.size);
    opNames.writeTo(out);
    file.section(Section.dialects, out);
  }

  private writeStrings(file: ByteWriter): void {
    const strings = [...this.strings.keys()].map((text) => stringToBytes(`${text}\0`));
    const out = new ByteWriter();
    out.list(strings.map((bytes) => bytes.length).reverse());
    for (const bytes of strings) out.bytes(bytes);
    file.section(Section.strings, out);
  }

  /** The whole file. Resources add to the names of dialects, and both add to the strings, hence the order. */
  finish(ops: ByteWriter): Uint8Array {
    const file = new ByteWriter();
    file.bytes(MAGIC);
    file.integer(this.version);
    file.text(PRODUCER);
    this.writeEntries(file);
    file.section(Section.ops, ops);
    this.writeResources(file);
    this.writeNames(file);
    const properties = new ByteWriter();
    properties.integer(this.propertySets.size);
    properties.bytes(this.propertyData.contents);
    if (this.version >= Since.properties) file.section(Section.properties, properties);
    // Last, since every file needs them: one that is cut between two sections is then seen to be.
    this.writeStrings(file);
    return file.contents.slice();
  }
}

function dialectOf(item: Attribute | Type): string {
  return item instanceof OpaqueAttr || item instanceof OpaqueType ? item.dialect : item.kind.split(".")[0];
}

function writeField(out: ByteWriter, field: EntryField): void {
  if (typeof field === "number") out.integer(field);
  else if (typeof field === "bigint") out.signed(field);
  else if (field instanceof Uint8Array) out.bytes(field);
  else {
    out.integer(field.length);
    for (const element of field) writeField(out, element);
  }
}
