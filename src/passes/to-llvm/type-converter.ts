import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Attribute,
  type BaseMemRefType,
  type Builder,
  ComplexType,
  type Context,
  DYNAMIC,
  FloatType,
  FunctionType,
  IndexType,
  IntegerAttr,
  IntegerType,
  isMemRefType,
  MemRefType,
  type Type,
  UnrankedMemRefType,
  type Value,
  VectorType,
} from "../../ir/index.ts";
import { type DataLayout, type Target, X86_64 } from "../../target/index.ts";
import { TypeConverter, unrealizedCast } from "../framework/conversion/index.ts";
import { MemRefDescriptor } from "./descriptor.ts";
import { loweringsIn } from "./dialect-interface.ts";
import { UnrankedMemRefDescriptor } from "./unranked-descriptor.ts";

/** Gives the LLVM address space of a memory space, or nothing to let earlier rules decide. */
export type MemorySpaceConversion = (memorySpace: Attribute) => number | undefined;

/** The choices that every part of a lowering must agree on. */
export interface LLVMLoweringOptions {
  /** The machine that the code is for; x86-64 by default. */
  readonly target?: Target;
  /** The width of `index`; the target's if absent or 0. */
  readonly indexBitwidth?: number;
  /** Whether functions take and return a memref as one pointer. */
  readonly useBarePtrCallConv?: boolean;
  /** Whether `memref.alloc` calls `aligned_alloc` in place of `malloc`. */
  readonly useAlignedAlloc?: boolean;
  /** Whether the allocator's functions are called by names that start with `_mlir_memref_to_llvm_`. */
  readonly useGenericFunctions?: boolean;
  /** Whether the built-in patterns make the ops that MLIR's do, with their faults and their leftovers. */
  readonly imitateUpstream?: boolean;
  /** Whether the rewriter folds: it shares constants, and reuses what went into a descriptor or what its type tells. */
  readonly lean?: boolean;
}

function numberedSpace(space: Attribute): number | undefined {
  return space instanceof IntegerAttr && space.unsigned <= llvm.LLVMPointerType.MAX_ADDRESS_SPACE
    ? Number(space.unsigned)
    : undefined;
}

/** Whether the type alone tells everything about a memref but its address. */
export function fitsBarePointer(type: Type): type is MemRefType {
  if (!(type instanceof MemRefType) || !type.strided) return false;
  return type.hasStaticShape && type.strided.offset !== DYNAMIC && !type.strided.strides.includes(DYNAMIC);
}

/** Converts the builtin types, and any that the context's dialects have rules for, to those of the LLVM dialect. */
export class LLVMTypeConverter extends TypeConverter {
  /** The target's, with the width of `index` that the options ask for. */
  readonly dataLayout: DataLayout;
  /** What `index` becomes. */
  readonly indexType: IntegerType;
  private readonly memorySpaces: MemorySpaceConversion[] = [numberedSpace];

  constructor(
    readonly context: Context,
    readonly options: LLVMLoweringOptions = {},
  ) {
    super();
    const { dataLayout } = options.target ?? X86_64;
    this.dataLayout = { ...dataLayout, indexWidth: options.indexBitwidth || dataLayout.indexWidth };
    this.indexType = IntegerType.get(context, this.dataLayout.indexWidth);
    this.addConversion((type) => this.convertBuiltin(type) ?? null);
    for (const lowering of loweringsIn(context).values()) lowering.configure?.(this);
  }

  /** Adds a rule for memory spaces that are not numbers. Call it before converting any type. */
  addMemorySpaceConversion(conversion: MemorySpaceConversion): this {
    this.memorySpaces.unshift(conversion);
    return this;
  }

  /** Gives nothing for a memory space that no rule knows. */
  addressSpaceOf({ memorySpace }: BaseMemRefType): number | undefined {
    if (!memorySpace) return 0;
    const space = this.memorySpaces.map((convert) => convert(memorySpace)).find((each) => each !== undefined);
    return space && this.dataLayout.hasOneAddressSpace ? 0 : space;
  }

  /** The type of a pointer to the elements of a memref whose type can be converted. */
  elementPointerType(type: BaseMemRefType): llvm.LLVMPointerType {
    return llvm.LLVMPointerType.get(this.context, this.addressSpaceOf(type));
  }

  private convertBuiltin(type: Type): Type | undefined {
    const { context, indexType } = this;
    if (type instanceof IndexType) return indexType;
    if (type instanceof IntegerType) return IntegerType.get(context, type.width);
    // LLVM has no floats of 8 bits or fewer, but can still move their bits around.
    if (type instanceof FloatType && type.width <= 8) return IntegerType.get(context, type.width);
    if (type instanceof FunctionType) return llvm.LLVMPointerType.get(context);
    if (type instanceof ComplexType) return this.structOf([type.elementType, type.elementType]);
    if (type instanceof VectorType) return this.convertVector(type);
    if (isMemRefType(type)) return this.convertMemRef(type);
    return llvm.isCompatibleType(type) && llvm.primitive.test(type) ? type : undefined;
  }

  private structOf(fields: readonly Type[]): Type | undefined {
    const converted = this.convertTypes(fields);
    return converted && llvm.LLVMStructType.get(this.context, converted);
  }

  /** `vector<2x4xf32>` becomes `!llvm.array<2 x vector<4xf32>>`, and `vector<f32>` becomes `vector<1xf32>`. */
  private convertVector({ shape, elementType }: VectorType): Type | undefined {
    const element = this.convertType(elementType);
    return element && nestedArrayType(shape.slice(0, -1), VectorType.get([shape.at(-1) ?? 1], element));
  }

  private convertMemRef(type: BaseMemRefType): Type | undefined {
    if (!this.convertType(type.elementType) || this.addressSpaceOf(type) === undefined) return undefined;
    if (type instanceof UnrankedMemRefType) return UnrankedMemRefDescriptor.typeFor(this.indexType);
    return type.strided && MemRefDescriptor.typeFor(this.elementPointerType(type), this.indexType, type.rank);
  }

  /** The type in which a function returns a value of `type`. */
  convertResultType(type: Type, barePointers: boolean): Type | undefined {
    const converted = this.convertType(type);
    if (!converted || !barePointers || !isMemRefType(type)) return converted;
    return fitsBarePointer(type) ? this.elementPointerType(type) : undefined;
  }

  /** The arguments in which a function takes a value of `type`: for a memref, one for each number in its descriptor. */
  convertArgumentType(type: Type, barePointers: boolean): readonly Type[] | undefined {
    const converted = this.convertResultType(type, barePointers);
    if (!converted || barePointers || !isMemRefType(type)) return converted && [converted];
    if (type instanceof UnrankedMemRefType) return [this.indexType, llvm.LLVMPointerType.get(this.context)];
    const pointer = this.elementPointerType(type);
    return [pointer, pointer, ...new Array<Type>(1 + 2 * type.rank).fill(this.indexType)];
  }

  /** The one type that an LLVM function returns for these results: void, the only one, or a struct of several. */
  packResultTypes(types: readonly Type[], barePointers: boolean): Type | undefined {
    const fields = types.map((type) => this.convertResultType(type, barePointers));
    if (!fields.every((field) => field !== undefined)) return undefined;
    if (fields.length > 1) return llvm.LLVMStructType.get(this.context, fields);
    return fields[0] ?? llvm.LLVMVoidType.get(this.context);
  }

  /** The LLVM type of a function. Gives nothing if one of its arguments or results cannot be converted. */
  convertFunctionSignature(
    type: FunctionType,
    barePointers: boolean,
    isVariadic = false,
  ): llvm.LLVMFunctionType | undefined {
    const inputs = type.inputs.map((input) => this.convertArgumentType(input, barePointers));
    const result = this.packResultTypes(type.results, barePointers);
    if (!result || !inputs.every((input) => input !== undefined)) return undefined;
    return llvm.LLVMFunctionType.get(result, inputs.flat(), isVariadic);
  }

  /** The descriptor of a memref that a function took as `parts`. Gives nothing if they are something else. */
  packArgument(builder: Builder, type: Type, parts: readonly Value[]): Value | undefined {
    if (type instanceof UnrankedMemRefType && parts.length === 2)
      return UnrankedMemRefDescriptor.pack(builder, parts).value;
    if (!(type instanceof MemRefType)) return undefined;
    if (parts.length > 1) return MemRefDescriptor.pack(builder, this, type, parts).value;
    const isBare = parts[0]?.is(llvm.LLVMPointerType) && fitsBarePointer(type);
    return isBare ? MemRefDescriptor.fromStaticShape(builder, this, type, parts[0]).value : undefined;
  }

  override materializeTarget(builder: Builder, type: Type, inputs: readonly Value[], originalType: Type): Value {
    return this.packArgument(builder, originalType, inputs) ?? unrealizedCast(builder, type, inputs);
  }

  override materializeSource(builder: Builder, type: Type, inputs: readonly Value[]): Value {
    const descriptor = this.packArgument(builder, type, inputs);
    return unrealizedCast(builder, type, descriptor ? [descriptor] : inputs);
  }
}

/** Arrays within arrays, one level for each entry of `shape`. */
export function nestedArrayType(shape: readonly number[], element: Type): Type {
  return shape.reduceRight<Type>((inner, length) => llvm.LLVMArrayType.get(inner, length), element);
}
