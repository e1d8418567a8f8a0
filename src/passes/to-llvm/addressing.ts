import type { IntegerOverflowFlags } from "../../dialects/llvm/index.ts";
import { stridesAndOffset } from "../../dialects/memref/index.ts";
import { DYNAMIC, type MemRefType, type Value } from "../../ir/index.ts";
import type { MemRefDescriptor } from "./descriptor.ts";
import { add, indexConstant, multiply, offsetPointer } from "./instructions.ts";
import type { LLVMRewriter } from "./pattern.ts";

/** Whether no step along a dimension can go backwards. `DYNAMIC` counts as negative, unless it is a product of sizes. */
function hasOnlyForwardStrides(type: MemRefType): boolean {
  return !type.layout || stridesAndOffset(type).strides.every((stride) => stride >= 0);
}

/** The address of an element. Set `inBounds` only where the op's meaning says that the element exists. */
export function elementAddress(
  rewriter: LLVMRewriter,
  type: MemRefType,
  descriptor: MemRefDescriptor,
  indices: readonly Value[],
  { inBounds = false }: { inBounds?: boolean } = {},
): Value {
  const { converter } = rewriter;
  const { strides } = stridesAndOffset(type);
  const unsigned = hasOnlyForwardStrides(type) ? (["nuw"] as const) : [];
  const flags: IntegerOverflowFlags | undefined = inBounds ? ["nsw", ...unsigned] : undefined;
  const strideOf = (dim: number): Value =>
    strides[dim] === DYNAMIC
      ? descriptor.stride(rewriter, dim)
      : indexConstant(rewriter, converter.indexType, strides[dim]);

  const base = descriptor.bufferPtr(rewriter, converter, type);
  let position: Value | undefined;
  for (const [dim, index] of indices.entries()) {
    const step = strides[dim] === 1 ? index : multiply(rewriter, index, strideOf(dim), flags);
    position = position ? add(rewriter, position, step, flags) : step;
  }
  if (!position) return base;
  const elementType = rewriter.convertType(type.elementType);
  return offsetPointer(rewriter, base, elementType, [position], inBounds ? ["inbounds", ...unsigned] : undefined);
}
