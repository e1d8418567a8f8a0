// The sections of a file that are plain tables, into which its attributes, types and ops point.
import { Resource } from "../builtin/resources.ts";
import { bytesToString } from "../text/strings.ts";
import type { ByteReader } from "./byte-reader.ts";
import { BLOB, MAGIC, Section, Since, VERSION } from "./format.ts";

/** The name of an op, and whether the file's writer knew its declaration. */
export interface OpName {
  readonly name: string;
  readonly wasRegistered: boolean;
}

/** An attribute or type that has not been decoded yet. */
export interface Entry {
  readonly dialect: string;
  /** Whether it is in its dialect's own encoding, and not text. */
  readonly isEncoded: boolean;
  readonly contents: ByteReader;
}

/** A file, taken apart. */
export interface Tables {
  readonly version: number;
  readonly producer: string;
  readonly strings: readonly string[];
  readonly opNames: readonly OpName[];
  readonly attributes: readonly Entry[];
  readonly types: readonly Entry[];
  readonly resources: readonly Resource[];
  readonly properties: readonly ByteReader[];
  readonly ops: ByteReader;
}

function readSections(file: ByteReader): Map<number, ByteReader> {
  const sections = new Map<number, ByteReader>();
  while (file.remaining > 0) {
    const [id, contents] = file.section();
    if (id > Section.properties || sections.has(id)) contents.fail(`section ${id} does not belong here`);
    sections.set(id, contents);
  }
  return sections;
}

/** The lengths come first, in reverse, and each counts a closing zero byte. */
function readStrings(section: ByteReader): string[] {
  const lengths = section.list(() => section.integer()).reverse();
  const strings = lengths.map((length) => bytesToString(section.bytes(length).subarray(0, -1)));
  section.finish("the strings");
  return strings;
}

function readDialects(section: ByteReader, strings: readonly string[], version: number): string[] {
  return section.list(() => {
    const [name, hasVersion] = version >= Since.dialectVersions ? section.flagged() : [section.integer(), false];
    if (hasVersion) section.section();
    return section.pick(strings, "string", name);
  });
}

/** The rest of a section, which is lists of items, each list after its dialect. */
function readGroups<T>(section: ByteReader, dialects: readonly string[], item: (dialect: string) => T): T[] {
  const groups: T[][] = [];
  while (section.remaining > 0) {
    const dialect = section.pick(dialects, "dialect");
    groups.push(section.list(() => item(dialect)));
  }
  return groups.flat();
}

function readResources(
  sizes: ByteReader,
  data: ByteReader,
  strings: readonly string[],
  dialects: readonly string[],
): Resource[] {
  const readResource = (dialect?: string): Resource => {
    const resource = new Resource(sizes.pick(strings, "string"));
    const contents = data.part(sizes.integer());
    if (sizes.byte() === BLOB && dialect === "builtin" && contents.remaining > 0) {
      const [alignment, length] = [contents.integer(), contents.integer()];
      contents.align(alignment);
      resource.data = { alignment, bytes: contents.bytes(length).slice() };
    }
    return resource;
  };
  // External resources come first, in named groups. They are notes for other tools.
  sizes.list(() => [sizes.integer(), sizes.list(readResource)]);
  return readGroups(sizes, dialects, readResource);
}

/** Checks the header of a file, and reads its tables. */
export function readTables(file: ByteReader): Tables {
  file.bytes(MAGIC.length);
  const version = file.integer();
  if (version > VERSION) {
    file.refuse(
      `this bytecode has version ${version}, but the newest known here is ${VERSION}; write it as text, or with 'mlir-opt --emit-bytecode-version=${VERSION}'`,
    );
  }
  const producer = file.text();
  const sections = readSections(file);
  const section = (name: keyof typeof Section): ByteReader =>
    sections.get(Section[name]) ??
    file.refuse(`this bytecode is cut short or damaged: it lacks section ${Section[name]}`);

  const strings = readStrings(section("strings"));
  const names = section("dialects");
  const dialects = readDialects(names, strings, version);
  if (version >= Since.opNameCount) names.integer();
  const opNames = readGroups(names, dialects, (dialect): OpName => {
    const [index, wasRegistered] = version >= Since.properties ? names.flagged() : [names.integer(), false];
    const suffix = names.pick(strings, "string", index);
    return { name: suffix === "" ? dialect : `${dialect}.${suffix}`, wasRegistered };
  });

  const [sizes, data] = [section("entrySizes"), section("entries")];
  const [attributeCount, typeCount] = [sizes.integer(), sizes.integer()];
  const entries = readGroups(sizes, dialects, (dialect): Entry => {
    const [size, isEncoded] = sizes.flagged();
    return { dialect, isEncoded, contents: data.part(size) };
  });
  if (entries.length !== attributeCount + typeCount) sizes.fail("the number of attributes and types is wrong");

  const hasResources = sections.has(Section.resources) || sections.has(Section.resourceSizes);
  const properties = version >= Since.properties ? section("properties") : undefined;
  return {
    version,
    producer,
    strings,
    opNames,
    attributes: entries.slice(0, attributeCount),
    types: entries.slice(attributeCount),
    resources: hasResources ? readResources(section("resourceSizes"), section("resources"), strings, dialects) : [],
    properties: properties?.list(() => properties.part(properties.integer())) ?? [],
    ops: section("ops"),
  };
}
