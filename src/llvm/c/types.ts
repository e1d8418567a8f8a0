import { LLVMPointerType } from "../../dialects/llvm/index.ts";
import { FloatType, IndexType, IntegerType, type Type } from "../../ir/index.ts";
import { AARCH64, type Target } from "../../target/index.ts";

const FLOATS: Partial<Record<string, string>> = { f32: "float", f64: "double" };

/** Arm's calling convention gives these to every C and C++ compiler. */
const ARM_FLOATS: Partial<Record<string, string>> = { f16: "__fp16", bf16: "__bf16", f128: "long double" };

/** The C type of an `index`, and so of a descriptor's sizes. */
export function indexType({ dataLayout }: Target): string {
  return `int${dataLayout.indexWidth}_t`;
}

/** The type of standard C that is stored as this one is, if there is one. */
export function storedType(type: Type, target: Target): string | undefined {
  if (type instanceof FloatType) return FLOATS[type.name];
  if (type instanceof IndexType) return indexType(target);
  if (type instanceof LLVMPointerType) return "void *";
  if (!(type instanceof IntegerType)) return undefined;
  if (type.width === 1) return "bool";
  return [8, 16, 32, 64].includes(type.width)
    ? `${type.signedness === "unsigned" ? "u" : ""}int${type.width}_t`
    : undefined;
}

/** The C type that is passed and returned as this one is, if there is one. */
export function scalarType(type: Type, target: Target): string | undefined {
  const isArmFloat = type instanceof FloatType && target.name === AARCH64.name;
  return storedType(type, target) ?? (isArmFloat ? ARM_FLOATS[type.name] : undefined);
}

/** `float x`, `void *x` */
export function declare(type: string, name: string): string {
  return type.endsWith("*") ? type + name : `${type} ${name}`;
}
