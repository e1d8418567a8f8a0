import { LLVMPointerType } from "../../dialects/llvm/index.ts";
import { FloatType, IndexType, IntegerType, MemRefType, type Type, UnrankedMemRefType } from "../../ir/index.ts";

const FLOATS: Partial<Record<string, string>> = { f32: "float", f64: "double" };

/** The C type that is stored and passed as this one is, if there is one. */
export function scalarType(type: Type): string | undefined {
  if (type instanceof FloatType) return FLOATS[type.name];
  if (type instanceof IndexType) return "int64_t";
  if (type instanceof LLVMPointerType) return "void *";
  if (!(type instanceof IntegerType)) return undefined;
  if (type.width === 1) return "bool";
  return [8, 16, 32, 64].includes(type.width)
    ? `${type.signedness === "unsigned" ? "u" : ""}int${type.width}_t`
    : undefined;
}

/** `float x`, `void *x` */
export function declare(type: string, name: string): string {
  return type.endsWith("*") ? type + name : `${type} ${name}`;
}

/** A struct, by its name and the declarations of its fields. */
export interface Struct {
  readonly name: string;
  readonly fields: readonly string[];
}

/** The struct for a memref's descriptor. Elements that C has no type for are behind a `void *`. */
export function descriptorStruct(type: Type): Struct | undefined {
  if (type instanceof UnrankedMemRefType)
    return { name: "memref_unranked", fields: ["int64_t rank", "void *descriptor"] };
  if (!(type instanceof MemRefType)) return undefined;
  const { elementType, rank } = type;
  const isHalf = elementType instanceof FloatType && elementType.width === 16;
  const element = isHalf ? "uint16_t" : scalarType(elementType);
  const pointer = declare(element ?? "void", "*");
  const suffix = element === undefined ? "any" : elementType instanceof LLVMPointerType ? "ptr" : String(elementType);
  const extents = rank > 0 ? [`int64_t sizes[${rank}]`, `int64_t strides[${rank}]`] : [];
  return {
    name: `memref_${rank}d_${suffix}`,
    fields: [`${pointer}allocated`, `${pointer}aligned`, "int64_t offset", ...extents],
  };
}
