// The encodings of builtin attributes, locations and types. Those that have none are stored as text.

import { AffineMap } from "../affine/map.ts";
import type { Attribute } from "../attribute.ts";
import {
  AffineMapAttr,
  ArrayAttr,
  DictionaryAttr,
  FloatAttr,
  IntegerAttr,
  StringAttr,
  SymbolRefAttr,
  TypeAttr,
  UnitAttr,
} from "../builtin/attributes.ts";
import { bitsOf, DenseArrayAttr, DenseElementsAttr, type ScalarAttr } from "../builtin/dense.ts";
import { DenseStringsAttr } from "../builtin/dense-strings.ts";
import { ElementsAttr } from "../builtin/elements.ts";
import { DenseResourceAttr } from "../builtin/resources.ts";
import { MemRefType, ShapedType, TensorType, UnrankedMemRefType, UnrankedTensorType } from "../builtin/shaped-types.ts";
import { SparseElementsAttr } from "../builtin/sparse.ts";
import {
  byteWidth,
  ComplexType,
  FloatType,
  FunctionType,
  IndexType,
  IntegerType,
  NoneType,
  TupleType,
} from "../builtin/types.ts";
import {
  CallSiteLocation,
  FileLocation,
  FusedLocation,
  type Location,
  NameLocation,
  RangeLocation,
} from "../location.ts";
import type { Type } from "../type.ts";
import { ByteWriter } from "./byte-writer.ts";
import type { EntryField } from "./dialect-bytecode.ts";
import { ATTRIBUTE_CODES, type AttributeCode, SIGNEDNESS, TYPE_CODES, type TypeCode } from "./format.ts";
import type { TableWriter } from "./write-tables.ts";

const attributeEntry = (code: AttributeCode, ...fields: EntryField[]): EntryField[] => [
  ATTRIBUTE_CODES.indexOf(code),
  ...fields,
];
const typeEntry = (code: TypeCode, ...fields: EntryField[]): EntryField[] => [TYPE_CODES.indexOf(code), ...fields];

function nameNumber(name: string, tables: TableWriter): number {
  return tables.attribute(StringAttr.get(tables.context, name));
}

function scalarField(scalar: ScalarAttr): EntryField {
  const bits = bitsOf(scalar);
  if (scalar.type.width <= 64) return scalar.type.width <= 8 ? Uint8Array.of(Number(bits)) : bits;
  const digits = bits.toString(16);
  const word = (end: number): bigint => BigInt(`0x${digits.slice(Math.max(0, end - 16), end)}`);
  return Array.from({ length: Math.ceil(digits.length / 16) }, (_, i) => word(digits.length - 16 * i));
}

function encodeDenseArray({ elementType, values }: DenseArrayAttr, tables: TableWriter): EntryField[] {
  const data = new ByteWriter();
  for (const value of values) data.fixed(BigInt.asUintN(elementType.width, value), byteWidth(elementType));
  return attributeEntry("denseArray", tables.type(elementType), values.length, data.length, data.contents);
}

function encodeElements(elements: ElementsAttr, tables: TableWriter): EntryField[] | undefined {
  const type = tables.type(elements.type);
  if (elements instanceof DenseElementsAttr) {
    const { packedBytes } = elements;
    return attributeEntry("denseElements", type, packedBytes.length, packedBytes);
  }
  if (elements instanceof DenseStringsAttr)
    return attributeEntry("denseStrings", type, Number(elements.isSplat)).concat(
      elements.strings.map((text) => tables.string(text)),
    );
  if (elements instanceof SparseElementsAttr)
    return attributeEntry(
      "sparseElements",
      type,
      tables.attribute(elements.indices),
      tables.attribute(elements.values),
    );
  return elements instanceof DenseResourceAttr
    ? attributeEntry("denseResource", type, tables.resource(elements.resource))
    : undefined;
}

/** The fields of an attribute. A distinct one is left to text, where its number ties it to its uses in other text. */
export function encodeAttribute(attribute: Attribute, tables: TableWriter): EntryField[] | undefined {
  if (attribute instanceof StringAttr) {
    const text = tables.string(attribute.value);
    return attribute.type
      ? attributeEntry("typedString", text, tables.type(attribute.type))
      : attributeEntry("string", text);
  }
  if (attribute instanceof IntegerAttr || attribute instanceof FloatAttr)
    return attributeEntry(
      attribute instanceof FloatAttr ? "float" : "integer",
      tables.type(attribute.type),
      scalarField(attribute),
    );
  if (attribute instanceof ArrayAttr)
    return attributeEntry(
      "array",
      attribute.elements.map((element) => tables.attribute(element)),
    );
  if (attribute instanceof DictionaryAttr) {
    const pairs = attribute.entries.flatMap(([name, value]) => [nameNumber(name, tables), tables.attribute(value)]);
    return attributeEntry("dictionary", attribute.entries.length).concat(pairs);
  }
  if (attribute instanceof SymbolRefAttr) {
    const root = nameNumber(attribute.path[0], tables);
    const nested = attribute.path.slice(1).map((name) => tables.attribute(SymbolRefAttr.get(tables.context, name)));
    return nested.length > 0 ? attributeEntry("symbolRef", root, nested) : attributeEntry("flatSymbolRef", root);
  }
  if (attribute instanceof TypeAttr) return attributeEntry("type", tables.type(attribute.value));
  if (attribute instanceof UnitAttr) return attributeEntry("unit");
  if (attribute instanceof DenseArrayAttr && attribute.elementType.width > 0)
    return encodeDenseArray(attribute, tables);
  return attribute instanceof ElementsAttr ? encodeElements(attribute, tables) : undefined;
}

/** The fields of a location. */
export function encodeLocation(location: Location, tables: TableWriter): EntryField[] {
  if (location instanceof FileLocation)
    return attributeEntry("position", nameNumber(location.file.name, tables), location.line, location.column);
  if (location instanceof RangeLocation) {
    const { position, endLine, endColumn } = location;
    return attributeEntry("range", nameNumber(position.file.name, tables), [
      position.line,
      position.column,
      endLine,
      endColumn,
    ]);
  }
  if (location instanceof NameLocation)
    return attributeEntry("name", nameNumber(location.name, tables), tables.attribute(location.child));
  if (location instanceof CallSiteLocation)
    return attributeEntry("callSite", tables.attribute(location.callee), tables.attribute(location.caller));
  if (!(location instanceof FusedLocation)) return attributeEntry("unknown");
  const parts = location.parts.map((part) => tables.attribute(part));
  return location.metadata
    ? attributeEntry("fusedWithMetadata", parts, tables.attribute(location.metadata))
    : attributeEntry("fused", parts);
}

function encodeShaped(type: ShapedType, tables: TableWriter): EntryField[] {
  const body = [type.shape.map(BigInt), tables.type(type.elementType)];
  if (type instanceof TensorType)
    return type.encoding
      ? typeEntry("encodedTensor", tables.attribute(type.encoding), ...body)
      : typeEntry("tensor", ...body);
  if (!(type instanceof MemRefType)) return typeEntry("vector", ...body);
  body.push(tables.attribute(type.layout ?? AffineMapAttr.get(type.context, AffineMap.identity(type.rank))));
  return type.memorySpace
    ? typeEntry("memrefInSpace", tables.attribute(type.memorySpace), ...body)
    : typeEntry("memref", ...body);
}

/** The fields of a type. */
export function encodeType(type: Type, tables: TableWriter): EntryField[] | undefined {
  const numbers = (types: readonly Type[]): number[] => types.map((part) => tables.type(part));
  if (type instanceof IntegerType) return typeEntry("integer", 4 * type.width + SIGNEDNESS.indexOf(type.signedness));
  if (type instanceof FloatType) {
    const code = TYPE_CODES.find((name) => name === type.name);
    return code && typeEntry(code);
  }
  if (type instanceof IndexType) return typeEntry("index");
  if (type instanceof NoneType) return typeEntry("none");
  if (type instanceof ShapedType) return encodeShaped(type, tables);
  if (type instanceof FunctionType) return typeEntry("function", numbers(type.inputs), numbers(type.results));
  if (type instanceof TupleType) return typeEntry("tuple", numbers(type.types));
  if (type instanceof ComplexType) return typeEntry("complex", tables.type(type.elementType));
  if (type instanceof UnrankedTensorType) return typeEntry("unrankedTensor", tables.type(type.elementType));
  if (!(type instanceof UnrankedMemRefType)) return undefined;
  const element = tables.type(type.elementType);
  return type.memorySpace
    ? typeEntry("unrankedMemrefInSpace", tables.attribute(type.memorySpace), element)
    : typeEntry("unrankedMemref", element);
}
