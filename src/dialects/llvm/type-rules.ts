import {
  anyFloat,
  anyType,
  anyVector,
  type Explicit,
  either,
  FloatType,
  instanceOf,
  isSignlessInteger,
  signlessInteger,
  type Type,
  type TypeRule,
  VectorType,
  where,
} from "../../ir/index.ts";
import { LLVMArrayType, LLVMFunctionType, LLVMPointerType, LLVMStructType, LLVMType } from "./types.ts";

const FLOATS: ReadonlySet<string> = new Set(["f16", "bf16", "f32", "f64", "f80", "f128"]);

/** Whether LLVM has this floating-point type. */
export function isCompatibleFloat(type: Type): boolean {
  return type instanceof FloatType && FLOATS.has(type.name);
}

function isCompatibleScalar(type: Type): boolean {
  return isSignlessInteger(type) || isCompatibleFloat(type) || type instanceof LLVMPointerType;
}

/** Whether `type` is a vector that LLVM has: one dimension of integers, floats or pointers. */
export function isCompatibleVector(type: Type): boolean {
  return type instanceof VectorType && type.rank === 1 && isCompatibleScalar(type.elementType);
}

/** Whether LLVM has `type` and every type inside it. */
export function isCompatibleType(type: Type): boolean {
  if (type instanceof LLVMArrayType) return isCompatibleType(type.elementType);
  if (type instanceof LLVMStructType) return type.body.every(isCompatibleType);
  if (type instanceof LLVMFunctionType) return [type.result, ...type.inputs].every(isCompatibleType);
  return type instanceof LLVMType || isCompatibleScalar(type) || isCompatibleVector(type);
}

function except(base: TypeRule, description: string, names: readonly string[]): Explicit {
  const kinds = new Set(names.map((name) => `llvm.${name}`));
  return where(base, description, (type) => !kinds.has(type.kind));
}

/** A type that LLVM has, whatever is inside it. */
export const llvmType: Explicit = where(
  anyType,
  "an LLVM type",
  (type) => type instanceof LLVMType || isCompatibleScalar(type) || isCompatibleVector(type),
);
/** The type of something that can be held in a value. */
export const primitive: Explicit = except(llvmType, "the LLVM type of a value", ["void", "func"]);
/** What an array or struct may hold. */
export const memberOfAggregate: Explicit = except(anyType, "a type with a size", [
  "void",
  "func",
  "label",
  "metadata",
  "token",
]);
/** What can be in memory. */
export const loadable: Explicit = where(
  llvmType,
  "an LLVM type with a size",
  (type) => memberOfAggregate.test(type) && !(type instanceof LLVMStructType && type.isOpaque),
);
/** What a function may take. */
export const argumentType: Explicit = except(anyType, "the type of an argument", ["void", "func"]);
/** What a function may return. */
export const returnType: Explicit = except(anyType, "the type of a result", ["func", "metadata", "label"]);
/** `!llvm.ptr`, in any address space. */
export const anyPointer: Explicit<LLVMPointerType> = instanceOf("an LLVM pointer", LLVMPointerType);
/** `!llvm.struct<...>` */
export const anyStruct: Explicit<LLVMStructType> = instanceOf("an LLVM struct", LLVMStructType);
/** A struct or an array. */
export const anyAggregate: Explicit<LLVMStructType | LLVMArrayType> = either(
  anyStruct,
  instanceOf("array", LLVMArrayType),
);
/** `!llvm.func<...>` */
export const llvmFunctionType: Explicit<LLVMFunctionType> = instanceOf("an LLVM function type", LLVMFunctionType);
/** A floating-point type that LLVM has. */
export const llvmFloat: Explicit<FloatType> = where(anyFloat, "a float that LLVM has", isCompatibleFloat);
/** A vector that LLVM has. */
export const llvmVector: Explicit<VectorType> = where(anyVector, "a vector of one dimension", isCompatibleVector);

/** A vector whose elements pass `element`. */
export function vectorOf(element: TypeRule): Explicit<VectorType> {
  const description = `a vector of one dimension, each element ${element.description}`;
  return where(anyVector, description, (type) => type.rank === 1 && element.test(type.elementType));
}

function scalarOrVectorOf(element: TypeRule): Explicit {
  return where(anyType, `${element.description}, or a one-dimensional vector of such`, (type) =>
    element.test(type instanceof VectorType && type.rank === 1 ? type.elementType : type),
  );
}

const bool = where(signlessInteger, "i1", (type) => type.width === 1);

/** An integer, or a vector of them. */
export const integers: Explicit = scalarOrVectorOf(signlessInteger);
/** A float, or a vector of them. */
export const floats: Explicit = scalarOrVectorOf(llvmFloat);
/** A pointer, or a vector of them. */
export const pointers: Explicit = scalarOrVectorOf(anyPointer);
/** `i1`, or a vector of them. */
export const booleans: Explicit = scalarOrVectorOf(bool);
/** A vector of `i1`. */
export const mask: Explicit<VectorType> = vectorOf(bool);

/** The number of elements of a vector; nothing for a scalar. */
export function laneCount(type: Type): number | undefined {
  return type instanceof VectorType ? type.elementCount : undefined;
}
