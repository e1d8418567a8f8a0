// An op's properties are stored without their names, in an order that follows from its declaration: the attributes
// sorted by name, then the native properties as bare numbers, then the sizes of the operand groups.
import type { Attribute } from "../attribute.ts";
import { DictionaryAttr, IntegerAttr } from "../builtin/attributes.ts";
import type { OpInfo, PropertyField } from "../declare/op-info.ts";
import { i32ArrayAttr } from "../declare/property-kinds.ts";
import { CompileError, opError } from "../diagnostics.ts";
import type { Operation } from "../operation.ts";
import type { ByteReader } from "./byte-reader.ts";
import type { ByteWriter } from "./byte-writer.ts";
import type { EntryReader } from "./entry-reader.ts";
import { Since } from "./format.ts";

const Storage = { attribute: 0, native: 1, segments: 2 } as const;

/** A property, and how bytecode holds it. */
export interface StoredProperty extends PropertyField {
  readonly storage: number;
  readonly isOptional: boolean;
}

/** How the properties of an op are stored in one version of the format. */
export function propertyLayout(info: OpInfo, version: number): StoredProperty[] {
  const stored = info.properties.map((field): StoredProperty => {
    const { isNative, arity, isAlwaysStored } = field.rule;
    const isPacked = field.position === info.segmentSlot && version >= Since.packedSegmentSizes;
    const storage = isPacked ? Storage.segments : isNative ? Storage.native : Storage.attribute;
    return { ...field, storage, isOptional: arity !== "single" && !isAlwaysStored };
  });
  const inStorage = (storage: number): StoredProperty[] => stored.filter((field) => field.storage === storage);
  const attributes = inStorage(Storage.attribute).sort((a, b) => (a.name < b.name ? -1 : 1));
  return [...attributes, ...inStorage(Storage.native), ...inStorage(Storage.segments)];
}

/** All the sizes; or, if most are zero, each of the others with its position in the low bits. */
function readSegments(reader: ByteReader, groupCount: number): number[] {
  const sizes = new Array<number>(groupCount).fill(0);
  const [length, isSparse] = reader.flagged();
  const positions = isSparse && length > 0 ? 2 ** reader.integer() : 1;
  for (const [i, number] of reader.list(() => reader.integer(), length).entries()) {
    const [position, size] = isSparse ? [number % positions, Math.floor(number / positions)] : [i, number];
    if (position >= groupCount || size >= 2 ** 31) reader.fail("the sizes of an op's operand groups are out of range");
    sizes[position] = size;
  }
  return sizes;
}

/** A flag is a byte, and anything else a number. The property's default says which it is, and of what type. */
function readNative(reader: EntryReader, { name, rule }: PropertyField): Attribute | undefined {
  if (typeof rule.defaultValue === "boolean") return rule.encode(reader.byte() !== 0, reader.context);
  const usual = rule.encode(rule.defaultValue, reader.context);
  if (usual instanceof IntegerAttr) return IntegerAttr.get(usual.type, reader.bigInteger());
  throw new TypeError(`the native property '${name}' needs a flag or an integer as its default`);
}

/** Reads the properties of an op whose writer knew its declaration. */
export function readProperties(
  reader: EntryReader,
  info: OpInfo,
  layout: readonly StoredProperty[],
): (Attribute | undefined)[] {
  const properties = [...info.defaultProperties(reader.context)];
  for (const field of layout) {
    const { position, storage, isOptional } = field;
    if (storage === Storage.segments)
      properties[position] = i32ArrayAttr.encode(readSegments(reader, info.operands.fields.length), reader.context);
    else if (storage === Storage.native) properties[position] = readNative(reader, field);
    else properties[position] = (isOptional ? reader.optionalAttribute() : reader.attribute()) ?? properties[position];
  }
  reader.finish(`the properties of '${info.name}'`);
  return properties;
}

/** Reads the properties of an op whose writer did not: they are the attribute that the generic form shows. */
export function readGenericProperties(reader: EntryReader, info: OpInfo): (Attribute | undefined)[] {
  if (!info.isRegistered) return [reader.attribute()];
  const properties = [...info.defaultProperties(reader.context)];
  info.extractProperties(reader.attributeOf(DictionaryAttr), properties, true);
  return properties;
}

/** Writes the properties of a registered op. `numberOf` gives an attribute its place in the file. */
export function writeProperties(
  out: ByteWriter,
  op: Operation,
  layout: readonly StoredProperty[],
  numberOf: (attribute: Attribute) => number,
): void {
  for (const { name, position, rule, storage, isOptional } of layout) {
    const value = op.properties[position];
    if (storage === Storage.attribute && isOptional) {
      out.flagged(value ? numberOf(value) : 0, value !== undefined);
      continue;
    }
    const stored = value ?? (rule.arity === "defaulted" ? rule.encode(rule.defaultValue, op.context) : undefined);
    const sizes = storage === Storage.segments ? op.info.segments(op) : undefined;
    if (sizes) {
      out.flagged(sizes.length, false);
      for (const size of sizes) out.integer(size);
    } else if (stored && storage === Storage.native && typeof rule.defaultValue === "boolean")
      out.byte(Number(rule.decode(stored)));
    else if (stored instanceof IntegerAttr && storage === Storage.native) out.bigInteger(stored.unsigned);
    else if (stored && storage === Storage.attribute) out.integer(numberOf(stored));
    else throw new CompileError(opError(op, `cannot be written as bytecode without a valid '${name}'`));
  }
}
