// What the ops ask about a memref type's layout, and which types may be cast to which.

import {
  AffineExpr,
  AffineMap,
  type BaseMemRefType,
  DYNAMIC,
  type Explicit,
  MemRefType,
  rankedMemRef,
  type Shape,
  StridedLayoutAttr,
  type Strides,
  where,
} from "../../../ir/index.ts";
import { extentsAgree, shapesAgree } from "../../shapes.ts";

/** A ranked memref whose layout is a stride for each dimension and an offset. */
export const stridedMemRef: Explicit<MemRefType> = where(
  rankedMemRef,
  "a memref with a strided layout",
  (type) => type.strided !== undefined,
);

/** The strides and offset of a type that is known to have them. */
export function stridesAndOffset(type: MemRefType): Strides {
  if (!type.strided) throw new TypeError(`${type} is not strided`);
  return type.strided;
}

/** A memref with the elements and memory space of `model`, and an explicit strided layout. */
export function stridedLike(model: BaseMemRefType, shape: Shape, { strides, offset }: Strides): MemRefType {
  const layout = StridedLayoutAttr.get(model.context, strides, offset);
  return MemRefType.get(shape, model.elementType, layout, model.memorySpace);
}

/** Whether the layout is the identity map, which `strided<[1]>` also spells. */
export function hasIdentityLayout({ layout, rank }: MemRefType): boolean {
  return !layout || (layout instanceof StridedLayoutAttr && rank === 1 && layout.strides[0] === 1 && !layout.offset);
}

/** The layout as an affine map. A strided one has a symbol for a dynamic offset, then one for each dynamic stride. */
export function layoutMap({ layout, rank }: MemRefType): AffineMap {
  if (!layout) return AffineMap.identity(rank);
  if (!(layout instanceof StridedLayoutAttr)) return layout.value;
  let symbols = 0;
  const term = (extent: number): AffineExpr =>
    extent === DYNAMIC ? AffineExpr.symbol(symbols++) : AffineExpr.constant(extent);
  const address = layout.strides.reduce(
    (sum, stride, dim) => sum.add(AffineExpr.dim(dim).mul(term(stride))),
    term(layout.offset),
  );
  return new AffineMap(rank, symbols, [address]);
}

/** Whether the type fixes every size and stride, and the offset. */
export function isFullyStatic({ hasStaticShape, layout, strided }: MemRefType): boolean {
  if (!hasStaticShape || !strided) return false;
  return !layout || (strided.offset !== DYNAMIC && !strided.strides.includes(DYNAMIC));
}

function layoutsAgree(a: MemRefType, b: MemRefType): boolean {
  if (a.layout === b.layout) return true;
  const [x, y] = [a.strided, b.strided];
  if (!x || !y || !extentsAgree(x.offset, y.offset)) return false;
  return x.strides.every((stride, dim) => extentsAgree(stride, y.strides[dim]));
}

/** How the elements or memory spaces of two memrefs differ, if they do. */
export function checkSameStorage(from: BaseMemRefType, to: BaseMemRefType): string | undefined {
  if (from.elementType !== to.elementType) return `cannot change the element type of ${from} to ${to.elementType}`;
  return checkSameSpace(from, to);
}

/** How the memory spaces of two memrefs differ, if they do. */
export function checkSameSpace(from: BaseMemRefType, to: BaseMemRefType): string | undefined {
  return from.memorySpace === to.memorySpace ? undefined : `needs ${from} and ${to} to be in the same memory space`;
}

/** Why `memref.cast` cannot go from one type to the other, if it cannot. */
export function checkCast(from: BaseMemRefType, to: BaseMemRefType): string | undefined {
  const fault = checkSameStorage(from, to);
  if (fault) return fault;
  if (from instanceof MemRefType && to instanceof MemRefType) {
    if (!shapesAgree(from, to)) return `cannot cast ${from} to ${to}, because their shapes disagree`;
    return layoutsAgree(from, to) ? undefined : `cannot cast ${from} to ${to}, because their layouts disagree`;
  }
  return from instanceof MemRefType || to instanceof MemRefType ? undefined : "needs one side to be ranked";
}

/** Whether `memref.cast` can go from one type to the other. */
export function canCast(from: BaseMemRefType, to: BaseMemRefType): boolean {
  return checkCast(from, to) === undefined;
}
