// A memref whose layout has no strides travels as a strided one, its carrier, which has the same buffer and sizes.
// Its strides are zero, and each symbol of the layout is the stride of one more dimension:
//
//     memref<?x8xf32, affine_map<(i, j)[s] -> (j, i + s)>>   becomes   memref<?x8x1xf32, strided<[0, 0, ?]>>
import * as memref from "../../../../dialects/memref/index.ts";
import {
  DYNAMIC,
  FunctionType,
  isMemRefType,
  MemRefType,
  type Type,
  UnrankedMemRefType,
} from "../../../../ir/index.ts";

/** Whether `type` is a memref whose layout has no strides. */
export function isUnstrided(type: Type): type is MemRefType {
  return type instanceof MemRefType && !type.strided;
}

/** The sizes and strides of a carrier. */
export function carrierSlice<T>(sizes: readonly T[], symbols: readonly T[]): memref.Slice<T | number> {
  return { offsets: [0], sizes: [...sizes, ...symbols.map(() => 1)], strides: [...sizes.map(() => 0), ...symbols] };
}

/** `type` with a carrier in the place of each unstrided memref in it. */
export function withCarriers(type: Type): Type {
  if (type instanceof FunctionType)
    return FunctionType.get(type.context, type.inputs.map(withCarriers), type.results.map(withCarriers));
  if (!isMemRefType(type)) return type;
  const elementType = withCarriers(type.elementType);
  if (type instanceof UnrankedMemRefType) return UnrankedMemRefType.get(elementType, type.memorySpace);
  if (type.strided) return elementType === type.elementType ? type : type.with({ elementType });
  const symbols = new Array<number>(memref.layoutMap(type).symbolCount).fill(DYNAMIC);
  const { sizes, strides } = carrierSlice(type.shape, symbols);
  return memref.stridedLike(type, sizes, { strides, offset: 0 }).with({ elementType });
}
