import type { Attribute } from "../attribute.ts";
import type { FloatName } from "../builtin/float-format.ts";
import { DYNAMIC } from "../builtin/layout.ts";
import {
  MemRefType,
  type Shape,
  TensorType,
  UnrankedMemRefType,
  UnrankedTensorType,
  VectorType,
} from "../builtin/shaped-types.ts";
import { ComplexType, FloatType, FunctionType, IntegerType, TupleType } from "../builtin/types.ts";
import {
  type Container,
  complexPart,
  elementFault,
  isLayout,
  memRefFault,
  SCALABLE_FAULT,
  vectorShapeFault,
} from "../builtin/well-formed.ts";
import { MAX_RANK } from "../limits.ts";
import type { Type } from "../type.ts";
import type { EntryReader } from "./entry-reader.ts";
import { SIGNEDNESS, TYPE_CODES, type TypeCode } from "./format.ts";

function readShape(reader: EntryReader): Shape {
  const shape = reader.list(() => {
    const extent = reader.signed();
    if (extent < 0n && extent !== BigInt(DYNAMIC)) reader.fail("a dimension is negative");
    if (extent > Number.MAX_SAFE_INTEGER) reader.refuse("a dimension here is too large: the limit is 2^53 - 1");
    return Number(extent);
  });
  if (shape.length > MAX_RANK) reader.refuse(`a type here has more than ${MAX_RANK} dimensions, which is the limit`);
  return shape;
}

function readElement(reader: EntryReader, container: Container): Type {
  const type = reader.type();
  reader.check(elementFault(container, type));
  return type;
}

function readInteger(reader: EntryReader): Type {
  const both = reader.integer();
  const width = Math.floor(both / 4);
  if (width > IntegerType.MAX_WIDTH) reader.fail(`an integer type has at most ${IntegerType.MAX_WIDTH} bits`);
  return IntegerType.get(reader.context, width, reader.pick(SIGNEDNESS, "signedness", both % 4));
}

function readMemRef(reader: EntryReader, space?: Attribute): Type {
  const [shape, elementType, layout] = [readShape(reader), readElement(reader, "memref"), reader.attribute()];
  if (!isLayout(layout))
    return reader.refuse(`a memref's layout must be strided or an affine map, not a ${layout.kind}`);
  reader.check(memRefFault(shape, layout, space));
  return MemRefType.get(shape, elementType, layout, space);
}

function readUnrankedMemRef(reader: EntryReader, space?: Attribute): Type {
  reader.check(memRefFault(undefined, undefined, space));
  return UnrankedMemRefType.get(readElement(reader, "memref"), space);
}

function readTensor(reader: EntryReader, encoding?: Attribute): Type {
  return TensorType.get(readShape(reader), readElement(reader, "tensor"), encoding);
}

function readVector(reader: EntryReader): Type {
  const shape = readShape(reader);
  reader.check(vectorShapeFault(shape));
  return VectorType.get(shape, readElement(reader, "vector"));
}

type TypeReader = (reader: EntryReader) => Type;

const readTypes = (reader: EntryReader): Type[] => reader.list(() => reader.type());
const float =
  (name: FloatName): TypeReader =>
  (reader) =>
    FloatType.get(reader.context, name);

const READERS: Record<TypeCode, TypeReader> = {
  integer: readInteger,
  index: ({ context }) => context.index,
  function: (reader) => FunctionType.get(reader.context, readTypes(reader), readTypes(reader)),
  bf16: float("bf16"),
  f16: float("f16"),
  f32: float("f32"),
  f64: float("f64"),
  f80: float("f80"),
  f128: float("f128"),
  complex: (reader) => ComplexType.get(reader.typeThatIs(complexPart)),
  memref: readMemRef,
  memrefInSpace: (reader) => readMemRef(reader, reader.attribute()),
  none: ({ context }) => context.none,
  tensor: readTensor,
  encodedTensor: (reader) => readTensor(reader, reader.attribute()),
  tuple: (reader) => TupleType.get(reader.context, readTypes(reader)),
  unrankedMemref: readUnrankedMemRef,
  unrankedMemrefInSpace: (reader) => readUnrankedMemRef(reader, reader.attribute()),
  unrankedTensor: (reader) => UnrankedTensorType.get(readElement(reader, "tensor")),
  vector: readVector,
  scalableVector: (reader) => reader.refuse(SCALABLE_FAULT),
};

/** Decodes a builtin type. */
export function readBuiltinType(reader: EntryReader): Type {
  return READERS[reader.pick(TYPE_CODES, "kind of type")](reader);
}
