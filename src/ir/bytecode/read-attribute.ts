import type { Attribute } from "../attribute.ts";
import {
  ArrayAttr,
  DictionaryAttr,
  DistinctAttr,
  type NamedAttribute,
  StringAttr,
  SymbolRefAttr,
  TypeAttr,
  wrapInteger,
} from "../builtin/attributes.ts";
import { DenseArrayAttr, DenseElementsAttr, denseScalarType, scalarFromBits } from "../builtin/dense.ts";
import { DenseStringsAttr } from "../builtin/dense-strings.ts";
import { DenseResourceAttr } from "../builtin/resources.ts";
import { ShapedType } from "../builtin/shaped-types.ts";
import { SparseElementsAttr } from "../builtin/sparse.ts";
import { byteWidth, FloatType, isScalarType } from "../builtin/types.ts";
import { denseArrayElement } from "../builtin/well-formed.ts";
import {
  CallSiteLocation,
  FileLocation,
  fuseLocations,
  type Location,
  locationRange,
  NameLocation,
  UNKNOWN_LOCATION,
} from "../location.ts";
import { bytesToHex } from "../text/strings.ts";
import type { Type } from "../type.ts";
import type { EntryReader } from "./entry-reader.ts";
import { ATTRIBUTE_CODES, type AttributeCode } from "./format.ts";

const scalar = { description: "the type of a number", test: isScalarType };
const shaped = { description: "a shaped type", test: (type: Type): type is ShapedType => type instanceof ShapedType };
const staticallyShaped = {
  description: "a type with a static shape",
  test: (type: Type): type is ShapedType => shaped.test(type) && type.hasStaticShape,
};

const readName = (reader: EntryReader): string => reader.attributeOf(StringAttr).value;
const readLocations = (reader: EntryReader): Location[] => reader.list(() => reader.location());

/** One byte, one signed word, or a list of words with the lowest first, as the width demands. */
function readScalar(reader: EntryReader): Attribute {
  const type = reader.typeThatIs(scalar);
  if (type.width <= 64) return scalarFromBits(type, type.width <= 8 ? BigInt(reader.byte()) : reader.signed());
  const words = reader.list(() => BigInt.asUintN(64, reader.signed()).toString(16).padStart(16, "0"));
  if (words.length > Math.ceil(type.width / 64)) reader.fail(`a number does not fit in ${type}`);
  return scalarFromBits(type, BigInt(`0x0${words.reverse().join("")}`));
}

function readDictionary(reader: EntryReader): Attribute {
  const entries = reader.list((): NamedAttribute => [readName(reader), reader.attribute()]);
  const dictionary = DictionaryAttr.get(reader.context, entries);
  if (dictionary.entries.length < entries.length || dictionary.get(""))
    reader.fail("a name in a dictionary is empty, or is there twice");
  return dictionary;
}

function readSymbolRef(reader: EntryReader): Attribute {
  const root = readName(reader);
  const nested = reader.list(() => reader.attributeOf(SymbolRefAttr).path);
  if (nested.some((path) => path.length > 1)) reader.fail("a part of a symbol reference has parts of its own");
  return reader.context.unique(SymbolRefAttr, [root, ...nested.flat()]);
}

function readDenseArray(reader: EntryReader): Attribute {
  const type = reader.typeThatIs(denseArrayElement);
  const [size, length, data] = [byteWidth(type), reader.integer(), reader.part(reader.integer())];
  const values = data.list(() => {
    const bits = BigInt(`0x0${bytesToHex(data.bytes(size).toReversed())}`);
    return type instanceof FloatType ? bits : wrapInteger(type, bits);
  }, length);
  data.finish("the elements of an array");
  return DenseArrayAttr.get(type, values);
}

function readDenseElements(reader: EntryReader): Attribute {
  const type = reader.typeThatIs(staticallyShaped);
  if (!denseScalarType(type.elementType)) reader.fail(`a number cannot be an element of ${type}`);
  const bytes = reader.bytes(reader.integer()).slice();
  return DenseElementsAttr.fromPackedBytes(type, bytes) ?? reader.fail(`${bytes.length} bytes do not fill ${type}`);
}

function readDenseStrings(reader: EntryReader): Attribute {
  const type = reader.typeThatIs(staticallyShaped);
  if (denseScalarType(type.elementType)) reader.fail(`a string cannot be an element of ${type}`);
  const isSplat = reader.integer() !== 0;
  return DenseStringsAttr.get(
    type,
    reader.list(() => reader.string(), isSplat ? 1 : type.elementCount),
  );
}

function readSparseElements(reader: EntryReader): Attribute {
  const type = reader.typeThatIs(staticallyShaped);
  const indices = reader.attributeOf(DenseElementsAttr);
  const values = denseScalarType(type.elementType)
    ? reader.attributeOf(DenseElementsAttr)
    : reader.attributeOf(DenseStringsAttr);
  const sparse = SparseElementsAttr.checked(type, indices, values);
  return typeof sparse === "string" ? reader.fail(sparse) : sparse;
}

/** Of the start's line and column and the end's, a range leaves out those that are zero or repeat the start. */
function readRange(reader: EntryReader): Location {
  const file = reader.referents.sourceFile(readName(reader));
  const [line = 0, column = 0, ...end] = reader.list(() => reader.integer());
  if (end.length > 2) reader.fail("a range in a file has more than four numbers");
  return locationRange(new FileLocation(file, line, column), end.at(-2) ?? line, end.at(-1) ?? column);
}

const READERS: Record<AttributeCode, (reader: EntryReader) => Attribute | Location> = {
  array: (reader) =>
    ArrayAttr.get(
      reader.context,
      reader.list(() => reader.attribute()),
    ),
  dictionary: readDictionary,
  string: (reader) => StringAttr.get(reader.context, reader.string()),
  typedString: (reader) => StringAttr.get(reader.context, reader.string(), reader.type()),
  flatSymbolRef: (reader) => SymbolRefAttr.get(reader.context, readName(reader)),
  symbolRef: readSymbolRef,
  type: (reader) => TypeAttr.get(reader.type()),
  unit: ({ context }) => context.unit,
  integer: readScalar,
  float: readScalar,
  callSite: (reader) => new CallSiteLocation(reader.location(), reader.location()),
  position: (reader) =>
    new FileLocation(reader.referents.sourceFile(readName(reader)), reader.integer(), reader.integer()),
  fused: (reader) => fuseLocations(readLocations(reader)),
  fusedWithMetadata: (reader) => fuseLocations(readLocations(reader), reader.attribute()),
  name: (reader) => new NameLocation(readName(reader), reader.location()),
  unknown: () => UNKNOWN_LOCATION,
  denseResource: (reader) =>
    DenseResourceAttr.get(reader.typeThatIs(shaped), reader.pick(reader.referents.resources, "resource")),
  denseArray: readDenseArray,
  denseElements: readDenseElements,
  denseStrings: readDenseStrings,
  sparseElements: readSparseElements,
  distinct: (reader) => DistinctAttr.create(reader.attribute()),
  range: readRange,
};

/** Decodes a builtin attribute or a location. */
export function readBuiltinAttribute(reader: EntryReader): Attribute | Location {
  return READERS[reader.pick(ATTRIBUTE_CODES, "kind of attribute")](reader);
}
