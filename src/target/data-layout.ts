// The one answer to how much memory a value takes. It is LLVM's answer for the type that the value is lowered to.
import {
  ComplexType,
  FloatType,
  IndexType,
  IntegerType,
  MemRefType,
  powerOfTwoCeiling,
  productOf,
  type Type,
  UnrankedMemRefType,
  VectorType,
} from "../ir/index.ts";

/** What decides the size and alignment of every type. Sizes are in bytes. */
export interface DataLayout {
  readonly pointerSize: number;
  /** The bits in an `index`. */
  readonly indexWidth: number;
  /** No integer is aligned to more than this. */
  readonly maxIntegerAlignment: number;
  /** What `malloc` guarantees. */
  readonly mallocAlignment: number;
  /** Set where LLVM gives the other address spaces another meaning than memory, so every memory space becomes 0. */
  readonly hasOneAddressSpace?: boolean;
}

interface Footprint {
  readonly size: number;
  readonly alignment: number;
}

function alignTo(size: number, alignment: number): number {
  return Math.ceil(size / alignment) * alignment;
}

function packedBits(bits: number, maxAlignment = Infinity): Footprint {
  const bytes = Math.ceil(bits / 8);
  const alignment = Math.min(powerOfTwoCeiling(bytes), maxAlignment);
  return { size: alignTo(bytes, alignment), alignment };
}

function struct(fields: readonly Footprint[]): Footprint {
  const alignment = fields.reduce((most, field) => Math.max(most, field.alignment), 1);
  const end = fields.reduce((offset, field) => alignTo(offset, field.alignment) + field.size, 0);
  return { size: alignTo(end, alignment), alignment };
}

/** The bits that a number or a pointer takes as a lane of a vector, where nothing is padded. */
export function bitWidthOf(type: Type, layout: DataLayout): number {
  if (type instanceof IndexType) return layout.indexWidth;
  return type instanceof IntegerType || type instanceof FloatType ? type.width : 8 * layout.pointerSize;
}

function footprintOf(type: Type, layout: DataLayout): Footprint {
  const pointer = packedBits(8 * layout.pointerSize);
  const index = packedBits(layout.indexWidth, layout.maxIntegerAlignment);
  if (type instanceof IndexType) return index;
  if (type instanceof IntegerType) return packedBits(type.width, layout.maxIntegerAlignment);
  if (type instanceof FloatType) return packedBits(type.width);
  if (type instanceof ComplexType) return struct(new Array(2).fill(footprintOf(type.elementType, layout)));
  if (type instanceof MemRefType) return struct([pointer, pointer, ...new Array(1 + 2 * type.rank).fill(index)]);
  if (type instanceof UnrankedMemRefType) return struct([index, pointer]);
  if (!(type instanceof VectorType)) return pointer;
  const row = packedBits((type.shape.at(-1) ?? 1) * bitWidthOf(type.elementType, layout));
  return { size: productOf(type.shape.slice(0, -1)) * row.size, alignment: row.alignment };
}

/** The bytes from one element of a buffer to the next, padding included. A type that is not built in is a pointer. */
export function sizeOf(type: Type, layout: DataLayout): number {
  return footprintOf(type, layout).size;
}

/** The alignment that a load or a store of `type` assumes. */
export function alignmentOf(type: Type, layout: DataLayout): number {
  return footprintOf(type, layout).alignment;
}
