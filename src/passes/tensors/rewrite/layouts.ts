// The memref types that tensors get. A type says as much about the layout as is certain.
import * as memref from "../../../dialects/memref/index.ts";
import type { Reassociation } from "../../../dialects/reassociation.ts";
import {
  type Attribute,
  type BaseMemRefType,
  DYNAMIC,
  elementTypeOf,
  MemRefType,
  multiplyExtents,
  ShapedType,
  sameElements,
  type Type,
  UnrankedMemRefType,
} from "../../../ir/index.ts";

/** The row-major memref with the shape and elements of a tensor or memref. */
export function rowMajorType(type: Type, memorySpace?: Attribute): BaseMemRefType {
  return type instanceof ShapedType
    ? MemRefType.get(type.shape, type.elementType, undefined, memorySpace)
    : UnrankedMemRefType.get(elementTypeOf(type), memorySpace);
}

/** The memref with the shape and elements of a tensor or memref, and any strides and offset. */
export function anyLayoutType(type: Type, memorySpace?: Attribute): BaseMemRefType {
  const plain = rowMajorType(type, memorySpace);
  if (!(plain instanceof MemRefType)) return plain;
  return memref.stridedLike(plain, plain.shape, { strides: plain.shape.map(() => DYNAMIC), offset: DYNAMIC });
}

/** The most precise type to which buffers of one shape can all be cast. It is in the memory space of the first. */
export function commonType(a: BaseMemRefType, b: BaseMemRefType): BaseMemRefType {
  if (!(a instanceof MemRefType && b instanceof MemRefType) || a.layout === b.layout) return a;
  const [x, y] = [memref.stridesAndOffset(a), memref.stridesAndOffset(b)];
  const agreed = (first: number, second: number): number => (first === second ? first : DYNAMIC);
  const strides = x.strides.map((stride, dim) => agreed(stride, y.strides[dim]));
  return memref.stridedLike(a, a.shape, { strides, offset: agreed(x.offset, y.offset) });
}

/** Whether the layout of `to` holds for every buffer of type `from` that has its shape. */
export function fitsLayout(from: BaseMemRefType, to: BaseMemRefType): boolean {
  if (from === to) return true;
  if (!memref.canCast(from, to)) return false;
  if (!(to instanceof MemRefType)) return true;
  if (!(from instanceof MemRefType)) return to === anyLayoutType(to, to.memorySpace);
  if (from.layout === to.layout) return true;
  const [given, wanted] = [from.strided, to.strided];
  if (!given || !wanted) return false;
  if (!to.layout) {
    const { strides } = memref.stridesAndOffset(from.with({ layout: undefined }));
    return given.offset === 0 && !strides.includes(DYNAMIC) && sameElements(given.strides, strides);
  }
  const holds = (known: number, stated: number): boolean => stated === DYNAMIC || stated === known;
  return holds(given.offset, wanted.offset) && given.strides.every((stride, dim) => holds(stride, wanted.strides[dim]));
}

/** Whether each group of dimensions is certain to have no gaps, and so can be merged into one. */
export function canCollapse(type: MemRefType, groups: Reassociation): boolean {
  if (memref.hasIdentityLayout(type)) return true;
  const { strides } = memref.stridesAndOffset(type);
  const adjoins = (outer: number, inner: number): boolean =>
    strides[outer] !== DYNAMIC && strides[outer] === multiplyExtents(strides[inner], type.shape[inner]);
  const hasNoGaps = (group: readonly number[]): boolean =>
    group.filter((dim) => type.shape[dim] !== 1).every((dim, i, dims) => i === 0 || adjoins(dims[i - 1], dim));
  return groups.every(hasNoGaps) && memref.inferCollapsedType(type, groups) !== undefined;
}
