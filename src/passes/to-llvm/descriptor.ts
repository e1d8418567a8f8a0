import * as llvm from "../../dialects/llvm/index.ts";
import { stridesAndOffset } from "../../dialects/memref/index.ts";
import { type Builder, DYNAMIC, type MemRefType, type Type, type Value } from "../../ir/index.ts";
import type { Layout } from "../analysis/views/layout.ts";
import type { LLVMBuilder } from "./folder.ts";
import { indexConstant, load, offsetPointer, store } from "./instructions.ts";
import { stackSlot } from "./stack-slots.ts";
import { StructBuilder } from "./struct-builder.ts";
import type { LLVMTypeConverter } from "./type-converter.ts";

/** Where each part of a ranked descriptor is. */
export const Field = { allocatedPtr: 0, alignedPtr: 1, offset: 2, sizes: 3, strides: 4 } as const;

/** Everything that a ranked descriptor holds. A number stands for a constant. */
export interface DescriptorFields extends Layout<Value> {
  readonly allocatedPtr: Value;
  readonly alignedPtr: Value;
}

function convertedType(converter: LLVMTypeConverter, type: Type): Type {
  const converted = converter.convertType(type);
  if (!converted) throw new TypeError(`${type} has no LLVM type`);
  return converted;
}

/**
 * A ranked memref in LLVM: `struct<(ptr, ptr, i64, array<rank x i64>, array<rank x i64>)>`, without the arrays for rank 0.
 * Element `[i, j]` is at `alignedPtr + offset + i * stride(0) + j * stride(1)`, counted in elements.
 */
export class MemRefDescriptor extends StructBuilder {
  /** With the memref's `type`, a builder that folds takes what is static from there, and reads only the rest. */
  constructor(
    value: Value,
    private readonly type?: MemRefType,
  ) {
    super(value);
  }

  /** The struct for a memref of this rank. */
  static typeFor(pointerType: Type, indexType: Type, rank: number): Type {
    const array = llvm.LLVMArrayType.get(indexType, rank);
    return llvm.LLVMStructType.get(indexType.context, [
      pointerType,
      pointerType,
      indexType,
      ...(rank > 0 ? [array, array] : []),
    ]);
  }

  /** A descriptor none of whose fields is set yet. */
  static override poison(builder: Builder, descriptorType: Type): MemRefDescriptor {
    return new MemRefDescriptor(StructBuilder.poison(builder, descriptorType).value);
  }

  /** The older name of `poison`. */
  static override undef(builder: Builder, descriptorType: Type): MemRefDescriptor {
    return MemRefDescriptor.poison(builder, descriptorType);
  }

  /** A descriptor with all its fields. */
  static from(
    builder: Builder,
    converter: LLVMTypeConverter,
    type: MemRefType,
    fields: DescriptorFields,
  ): MemRefDescriptor {
    const descriptor = MemRefDescriptor.poison(builder, convertedType(converter, type));
    descriptor.setAllocatedPtr(builder, fields.allocatedPtr);
    descriptor.setAlignedPtr(builder, fields.alignedPtr);
    descriptor.setIndex(builder, [Field.offset], fields.offset);
    for (let dim = 0; dim < type.rank; dim++) {
      descriptor.setIndex(builder, [Field.sizes, dim], fields.sizes[dim]);
      descriptor.setIndex(builder, [Field.strides, dim], fields.strides[dim]);
    }
    return descriptor;
  }

  /** The descriptor of a memref whose type tells everything but its address. */
  static fromStaticShape(
    builder: Builder,
    converter: LLVMTypeConverter,
    type: MemRefType,
    allocatedPtr: Value,
    alignedPtr: Value = allocatedPtr,
  ): MemRefDescriptor {
    const { offset, strides } = stridesAndOffset(type);
    if ([offset, ...type.shape, ...strides].includes(DYNAMIC)) throw new TypeError(`${type} is not static`);
    const fields = { allocatedPtr, alignedPtr, offset, sizes: type.shape, strides };
    return MemRefDescriptor.from(builder, converter, type, fields);
  }

  /** The opposite of `unpack`. */
  static pack(
    builder: Builder,
    converter: LLVMTypeConverter,
    type: MemRefType,
    values: readonly Value[],
  ): MemRefDescriptor {
    const [allocatedPtr, alignedPtr, ...indices] = values;
    const { offset: staticOffset, strides } = stridesAndOffset(type);
    const { folder }: LLVMBuilder = builder;
    const statics = [staticOffset, ...type.shape, ...strides];
    const [offset, ...rest] = indices.map((value, i) => folder?.index(value.type, statics[i]) ?? value);
    const fields = { allocatedPtr, alignedPtr, offset, sizes: rest.splice(0, type.rank), strides: rest };
    return MemRefDescriptor.from(builder, converter, type, fields);
  }

  /** The fields one by one, as a function takes them: both pointers, the offset, the sizes and the strides. */
  static unpack(builder: Builder, packed: Value, type: MemRefType): Value[] {
    const descriptor = new MemRefDescriptor(packed, type);
    return [
      descriptor.allocatedPtr(builder),
      descriptor.alignedPtr(builder),
      descriptor.offset(builder),
      ...type.shape.map((_, dim) => descriptor.size(builder, dim)),
      ...type.shape.map((_, dim) => descriptor.stride(builder, dim)),
    ];
  }

  private get indexType(): Type {
    return this.fieldType(Field.offset);
  }

  private getIndex(builder: LLVMBuilder, position: readonly number[], known: number = DYNAMIC): Value {
    return builder.folder?.index(this.indexType, known) ?? this.extractPtr(builder, ...position);
  }

  private setIndex(builder: Builder, position: readonly number[], value: Value | number): void {
    this.setPtr(builder, position, typeof value === "number" ? indexConstant(builder, this.indexType, value) : value);
  }

  /** The type of both pointers. */
  getElementPtrType(): Type {
    return this.fieldType(Field.alignedPtr);
  }

  /** The older name of `getElementPtrType`. */
  getElementType(): Type {
    return this.getElementPtrType();
  }

  /** What the allocator returned. It serves only to free the buffer. */
  allocatedPtr(builder: Builder): Value {
    return this.extractPtr(builder, Field.allocatedPtr);
  }

  setAllocatedPtr(builder: Builder, pointer: Value): void {
    this.setPtr(builder, Field.allocatedPtr, pointer);
  }

  /** The address from which the offset counts. */
  alignedPtr(builder: Builder): Value {
    return this.extractPtr(builder, Field.alignedPtr);
  }

  setAlignedPtr(builder: Builder, pointer: Value): void {
    this.setPtr(builder, Field.alignedPtr, pointer);
  }

  /** The number of elements between the aligned pointer and the first element. */
  offset(builder: Builder): Value {
    return this.getIndex(builder, [Field.offset], this.type?.strided?.offset);
  }

  setOffset(builder: Builder, offset: Value | number): void {
    this.setIndex(builder, [Field.offset], offset);
  }

  setConstantOffset(builder: Builder, offset: number): void {
    this.setIndex(builder, [Field.offset], offset);
  }

  /** The extent of a dimension, whose position may be known only at run time. */
  size(builder: Builder, dim: number | Value): Value {
    if (typeof dim === "number") return this.getIndex(builder, [Field.sizes, dim], this.type?.shape[dim]);
    // Only memory can be indexed by a value.
    const one = indexConstant(builder, this.indexType, 1);
    const sizes = this.extractPtr(builder, Field.sizes);
    const slot = stackSlot(builder, sizes.type, one);
    store(builder, sizes, slot);
    return load(builder, this.indexType, offsetPointer(builder, slot, sizes.type, [0, dim]));
  }

  setSize(builder: Builder, dim: number, size: Value | number): void {
    this.setIndex(builder, [Field.sizes, dim], size);
  }

  setConstantSize(builder: Builder, dim: number, size: number): void {
    this.setIndex(builder, [Field.sizes, dim], size);
  }

  /** The number of elements between neighbours along a dimension. */
  stride(builder: Builder, dim: number): Value {
    return this.getIndex(builder, [Field.strides, dim], this.type?.strided?.strides[dim]);
  }

  setStride(builder: Builder, dim: number, stride: Value | number): void {
    this.setIndex(builder, [Field.strides, dim], stride);
  }

  setConstantStride(builder: Builder, dim: number, stride: number): void {
    this.setIndex(builder, [Field.strides, dim], stride);
  }

  /** The address of the first element: the aligned pointer plus the offset. */
  bufferPtr(builder: Builder, converter: LLVMTypeConverter, type: MemRefType): Value {
    const base = this.alignedPtr(builder);
    const { offset } = stridesAndOffset(type);
    if (offset === 0) return base;
    const elements = offset === DYNAMIC ? this.offset(builder) : indexConstant(builder, this.indexType, offset);
    return offsetPointer(builder, base, convertedType(converter, type.elementType), [elements]);
  }
}
