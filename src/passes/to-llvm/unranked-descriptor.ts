import * as llvm from "../../dialects/llvm/index.ts";
import type { Builder, IntegerType, Type, Value } from "../../ir/index.ts";
import { type DataLayout, sizeOf, X86_64 } from "../../target/index.ts";
import { Field, MemRefDescriptor } from "./descriptor.ts";
import { add, indexConstant, load, multiply, offsetPointer, store } from "./instructions.ts";
import { StructBuilder } from "./struct-builder.ts";

const RANK = 0;
const DESCRIPTOR_POINTER = 1;

/** An unranked memref in LLVM: `struct<(i64, ptr)>`, the rank and the address of a ranked descriptor. */
export class UnrankedMemRefDescriptor extends StructBuilder {
  /** The struct for every unranked memref. */
  static typeFor(indexType: Type): Type {
    return llvm.LLVMStructType.get(indexType.context, [indexType, llvm.LLVMPointerType.get(indexType.context)]);
  }

  /** A descriptor none of whose fields is set yet. */
  static override poison(builder: Builder, descriptorType: Type): UnrankedMemRefDescriptor {
    return new UnrankedMemRefDescriptor(StructBuilder.poison(builder, descriptorType).value);
  }

  /** The older name of `poison`. */
  static override undef(builder: Builder, descriptorType: Type): UnrankedMemRefDescriptor {
    return UnrankedMemRefDescriptor.poison(builder, descriptorType);
  }

  /** The opposite of `unpack`. */
  static pack(builder: Builder, [rank, pointer]: readonly Value[]): UnrankedMemRefDescriptor {
    const descriptor = UnrankedMemRefDescriptor.poison(builder, UnrankedMemRefDescriptor.typeFor(rank.type));
    descriptor.setRank(builder, rank);
    descriptor.setMemRefDescPtr(builder, pointer);
    return descriptor;
  }

  /** The rank and the pointer, as a function takes them. */
  static unpack(builder: Builder, packed: Value): Value[] {
    const descriptor = new UnrankedMemRefDescriptor(packed);
    return [descriptor.rank(builder), descriptor.memRefDescPtr(builder)];
  }

  rank(builder: Builder): Value {
    return this.extractPtr(builder, RANK);
  }

  setRank(builder: Builder, rank: Value): void {
    this.setPtr(builder, RANK, rank);
  }

  /** The address of the ranked descriptor. */
  memRefDescPtr(builder: Builder): Value {
    return this.extractPtr(builder, DESCRIPTOR_POINTER);
  }

  setMemRefDescPtr(builder: Builder, pointer: Value): void {
    this.setPtr(builder, DESCRIPTOR_POINTER, pointer);
  }

  /** The bytes in the ranked descriptor: two pointers and `2 * rank + 1` indices. */
  computeSize(builder: Builder, indexType: IntegerType, dataLayout: DataLayout = X86_64.dataLayout): Value {
    const [one, two, indexSize, pointerSize] = [1, 2, sizeOf(indexType, dataLayout), dataLayout.pointerSize].map(
      (number) => indexConstant(builder, indexType, number),
    );
    const pointerBytes = multiply(builder, two, pointerSize);
    const indexCount = add(builder, multiply(builder, two, this.rank(builder)), one);
    return add(builder, pointerBytes, multiply(builder, indexCount, indexSize));
  }

  /** The ranked descriptor, for a memref whose elements are behind pointers of `pointerType`. */
  ranked(builder: Builder, pointerType: Type): StoredDescriptor {
    return new StoredDescriptor(this.memRefDescPtr(builder), pointerType, this.fieldType(RANK));
  }
}

/** A ranked descriptor in memory, whose rank is known only at run time. */
export class StoredDescriptor {
  constructor(
    readonly address: Value,
    private readonly pointerType: Type,
    private readonly indexType: Type,
  ) {}

  allocatedPtr(builder: Builder): Value {
    return load(builder, this.pointerType, this.address);
  }

  setAllocatedPtr(builder: Builder, pointer: Value): void {
    store(builder, pointer, this.address);
  }

  alignedPtr(builder: Builder): Value {
    return load(builder, this.pointerType, offsetPointer(builder, this.address, this.pointerType, [Field.alignedPtr]));
  }

  setAlignedPtr(builder: Builder, pointer: Value): void {
    store(builder, pointer, offsetPointer(builder, this.address, this.pointerType, [Field.alignedPtr]));
  }

  /** The address of the offset, which the sizes and strides follow. */
  offsetBasePtr(builder: Builder): Value {
    return offsetPointer(builder, this.address, this.pointerType, [Field.offset]);
  }

  offset(builder: Builder): Value {
    return load(builder, this.indexType, this.offsetBasePtr(builder));
  }

  setOffset(builder: Builder, offset: Value): void {
    store(builder, offset, this.offsetBasePtr(builder));
  }

  /** The extent of a dimension. */
  size(builder: Builder, dim: Value): Value {
    const { address, pointerType, indexType } = this;
    const header = MemRefDescriptor.typeFor(pointerType, indexType, 0);
    const offset = offsetPointer(builder, address, header, [0, Field.offset]);
    const position = add(builder, indexConstant(builder, indexType, 1), dim);
    return load(builder, indexType, offsetPointer(builder, offset, indexType, [position]));
  }

  /** The addresses of the arrays of sizes and of strides. */
  arrays(builder: Builder, rank: Value): { sizes: Value; strides: Value } {
    const { address, pointerType, indexType } = this;
    const header = llvm.LLVMStructType.get(builder.context, [pointerType, pointerType, indexType, indexType]);
    const sizes = offsetPointer(builder, address, header, [0, Field.sizes]);
    return { sizes, strides: offsetPointer(builder, sizes, indexType, [rank]) };
  }
}
