// MLIR's bytecode has encodings for debug information and loop annotations: a code, then each field without its name.
import {
  Attribute,
  type DialectBytecode,
  type EntryField,
  type EntryReader,
  type EntryWriter,
  IntegerAttr,
  StringAttr,
} from "../../ir/index.ts";
import * as dwarf from "./dwarf.ts";
import { type FieldValue, RecordAttr, recordKind } from "./metadata.ts";

/** How one field is stored. A field that the text leaves out is `undefined`. */
interface Codec {
  read(reader: EntryReader): FieldValue | undefined;
  /** Gives nothing for a value that has no encoding; the record is then stored as text. */
  write(value: FieldValue | undefined, writer: EntryWriter): EntryField[] | undefined;
}

const byte = (isSet: boolean): Uint8Array => Uint8Array.of(Number(isSet));

function nameOf(reader: EntryReader, { names }: dwarf.NumberNames, number: number): string {
  return (
    names.get(number) ??
    reader.refuse(`the debug information here has the unknown code ${number}; write the file as text`)
  );
}

/** A number, which `spell` turns into text and `count` back. */
function numeric(
  spell: (number: number, reader: EntryReader) => FieldValue,
  count: (text: string) => number | undefined,
): Codec {
  return {
    read: (reader) => spell(reader.integer(), reader),
    write(value) {
      const text = value instanceof StringAttr ? value.value : value;
      const number = typeof text === "string" ? count(text) : undefined;
      return number === undefined ? undefined : [number];
    },
  };
}

/** The same, where text leaves out a field that is zero. */
function orZero(codec: Codec, zero: EntryField = 0): Codec {
  // The number zero is the byte 1, whose low bit says that no other byte follows.
  const zeroByte = zero === 0 ? 1 : 0;
  return {
    read(reader) {
      if (reader.data[reader.offset] !== zeroByte) return codec.read(reader);
      reader.byte();
      return undefined;
    },
    write: (value, writer) => (value === undefined ? [zero] : codec.write(value, writer)),
  };
}

const decimal = (text: string): number | undefined => (/^\d{1,15}$/.test(text) ? Number(text) : undefined);
const requiredNumber = numeric((number) => String(number), decimal);
const number = orZero(requiredNumber);

/** A number whose lowest bit says that it is there. */
const optionalNumber = orZero(
  numeric(
    (both) => String(Math.floor(both / 2)),
    (text) => (decimal(text) === undefined ? undefined : 2 * Number(text) + 1),
  ),
);

function named(names: dwarf.NumberNames): Codec {
  return numeric(
    (code, reader) => nameOf(reader, names, code),
    (text) => names.numberOf(text),
  );
}

/** `Definition`, or `"Definition|Optimized"` */
function flags(names: dwarf.NumberNames): Codec {
  const spell = (mask: number, reader: EntryReader): FieldValue => {
    const set = [...mask.toString(2)].reverse().flatMap((bit, i) => (bit === "1" ? nameOf(reader, names, i) : []));
    return set.length === 1 ? set[0] : StringAttr.get(reader.context, set.join("|"));
  };
  const count = (text: string): number | undefined =>
    text.split("|").reduce((mask, name) => mask + 2 ** (names.numberOf(name.trim()) ?? Number.NaN), 0) || undefined;
  return orZero(numeric(spell, count));
}

const requiredFlag: Codec = {
  read: (reader) => IntegerAttr.bool(reader.context, reader.byte() !== 0),
  write: (value) => (value instanceof IntegerAttr ? [byte(value.value !== 0n)] : undefined),
};
const flag = orZero(requiredFlag, byte(false));

const string: Codec = {
  read: (reader) => StringAttr.get(reader.context, reader.string()),
  write: (value, writer) => (value instanceof StringAttr ? [writer.string(value.value)] : undefined),
};

const required: Codec = {
  read: (reader) => reader.attribute(),
  write: (value, writer) => (value instanceof Attribute ? [writer.attribute(value)] : undefined),
};

const optional = orZero({
  read: (reader) => reader.optionalAttribute(),
  write: (value, writer) => (value instanceof Attribute ? [2 * writer.attribute(value) + 1] : undefined),
});

function readList<T>(reader: EntryReader, item: () => T): T[] {
  return reader.byte() === 0 ? [] : reader.list(item);
}

/** Each item is stored as if it could be absent. */
function readAttributes(reader: EntryReader): Attribute[] {
  return readList(reader, () => reader.optionalAttribute() ?? reader.fail("an item of a list is absent"));
}

const list = orZero(
  {
    read(reader) {
      const items = readAttributes(reader);
      return items.length > 0 ? items : undefined;
    },
    write: (value, writer) =>
      Array.isArray(value) ? [byte(true), value.map((item) => 2 * writer.attribute(item) + 1)] : undefined,
  },
  byte(false),
);

/** The text of an expression's steps, or of one step, which the record holds as its only field. */
function textOf(reader: EntryReader, attribute: Attribute, kind: string): string {
  const text = attribute instanceof RecordAttr && attribute.kind === kind ? (attribute.get("") ?? "") : undefined;
  return typeof text === "string" ? text : reader.fail(`expected a #${kind}, but found a ${attribute.kind}`);
}

/** Expressions are kept as text, and are written as that. */
const readOnly = (read: Codec["read"]): Codec => ({ read, write: () => undefined });

const step = readOnly((reader) => {
  const name = nameOf(reader, dwarf.OPERATIONS, reader.integer());
  const operands = readList(reader, () => reader.bigInteger());
  return operands.length > 0 ? `${name}(${operands.join(", ")})` : name;
});

const steps = readOnly((reader) => {
  const texts = readAttributes(reader).map((item) => textOf(reader, item, "llvm.di_expression_elem"));
  return texts.length > 0 ? `[${texts.join(", ")}]` : undefined;
});

/** In another record, an expression is the text `<...>`. */
const expression = orZero({
  read(reader) {
    const attribute = reader.optionalAttribute();
    return attribute && `<${textOf(reader, attribute, "llvm.di_expression")}>`;
  },
  write(value, writer) {
    if (typeof value !== "string" || !value.startsWith("<")) return undefined;
    return optional.write(
      recordKind("di_expression").get(writer.context, { "": value.slice(1, -1) || undefined }),
      writer,
    );
  },
});

const tag = orZero(named(dwarf.TAGS));
const [name, scope, file, line] = [optional, optional, optional, number];
const [sizeInBits, alignInBits] = [number, number];
const recursion = { recId: optional, isRecSelf: flag };
const allOptional = (fields: string): Record<string, Codec> =>
  Object.fromEntries(fields.split(" ").map((field) => [field, optional]));

/** The fields of each kind of record, in the order of the kinds' codes. */
const ENCODINGS = Object.entries<Record<string, Codec>>({
  di_basic_type: { tag, name: string, sizeInBits, encoding: orZero(named(dwarf.ENCODINGS)) },
  di_compile_unit: {
    id: required,
    sourceLanguage: named(dwarf.LANGUAGES),
    file: required,
    producer: optional,
    isOptimized: requiredFlag,
    emissionKind: named(dwarf.EMISSION_KINDS),
    nameTableKind: orZero(named(dwarf.NAME_TABLES)),
  },
  di_composite_type: {
    ...{ ...recursion, tag, name, file, line, scope, baseType: optional, flags: flags(dwarf.FLAGS) },
    ...{ sizeInBits, alignInBits, dataLocation: expression, rank: expression, allocated: expression },
    ...{ associated: expression, elements: list },
  },
  di_derived_type: {
    tag,
    name,
    baseType: optional,
    sizeInBits,
    alignInBits,
    offsetInBits: number,
    dwarfAddressSpace: optionalNumber,
    extraData: optional,
  },
  di_expression_elem: { "": step },
  di_expression: { "": steps },
  di_file: { "": string, in: string },
  di_global_variable: {
    scope,
    name,
    linkageName: optional,
    file: required,
    line: requiredNumber,
    type: required,
    isLocalToUnit: flag,
    isDefined: flag,
    alignInBits,
  },
  di_global_variable_expression: { var: required, expr: expression },
  di_imported_entity: { tag, scope: required, entity: required, file, line, name, elements: list },
  di_label: { scope: required, name, file, line },
  di_lexical_block: { scope: required, file, line, column: number },
  di_lexical_block_file: { scope: required, file, discriminator: requiredNumber },
  di_local_variable: {
    scope: required,
    name,
    file,
    line,
    arg: number,
    alignInBits,
    type: optional,
    flags: flags(dwarf.FLAGS),
  },
  di_namespace: { name, scope, exportSymbols: requiredFlag },
  di_subprogram: {
    ...{ ...recursion, ...allOptional("id compileUnit scope name linkageName file"), line, scopeLine: number },
    ...{ subprogramFlags: flags(dwarf.SUBPROGRAM_FLAGS), type: optional, retainedNodes: list, annotations: list },
  },
  di_subrange: allOptional("count lowerBound upperBound stride"),
  di_subroutine_type: { callingConvention: orZero(named(dwarf.CONVENTIONS)), types: list },
  loop_annotation: {
    ...allOptional("disableNonforced vectorize interleave unroll unrollAndJam licm distribute pipeline peeled"),
    ...allOptional("unswitch mustProgress isVectorized startLoc endLoc"),
    parallelAccesses: list,
  },
});

/** Reads and writes the records that have an encoding. */
export const bytecode: DialectBytecode = {
  readAttribute(reader) {
    const [kind, codecs] = reader.pick(ENCODINGS, "kind of LLVM attribute");
    const fields = Object.entries(codecs).map(([field, codec]) => [field, codec.read(reader)]);
    return recordKind(kind).get(reader.context, Object.fromEntries(fields));
  },
  encodeAttribute(record, writer) {
    const code = ENCODINGS.findIndex(([kind]) => record.kind === `llvm.${kind}`);
    if (code < 0 || !(record instanceof RecordAttr)) return undefined;
    const codecs = ENCODINGS[code][1];
    if (record.fields.some(([field]) => !Object.hasOwn(codecs, field))) return undefined;
    const fields = Object.entries(codecs).map(([field, codec]) => codec.write(record.get(field), writer));
    return fields.every((field) => field !== undefined) ? [code, ...fields.flat()] : undefined;
  },
};
