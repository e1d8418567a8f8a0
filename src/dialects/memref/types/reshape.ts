// The types of expand_shape, collapse_shape and transpose.

import { type AffineMap, DYNAMIC, type MemRefType, multiplyExtents, type Shape } from "../../../ir/index.ts";
import { collapsedShape, type Reassociation } from "../../reassociation.ts";
import { extentsAgree } from "../../shapes.ts";
import { hasIdentityLayout, stridedLike, stridesAndOffset } from "./layouts.ts";

/** The type that results from splitting the dimensions of `source` into `shape`. */
export function inferExpandedType(source: MemRefType, shape: Shape, reassociation: Reassociation): MemRefType {
  if (hasIdentityLayout(source)) return source.with({ shape, layout: undefined });
  const base = stridesAndOffset(source);
  const strides = shape.map(() => 1);
  for (const [i, group] of reassociation.entries()) {
    let stride = base.strides[i];
    for (const dim of group.toReversed()) {
      strides[dim] = stride;
      stride = multiplyExtents(stride, shape[dim]);
    }
  }
  return stridedLike(source, shape, { strides, offset: base.offset });
}

/** A group's stride is that of its innermost dimension with more than one element, which a dynamic size leaves open. */
function groupStride(source: MemRefType, group: readonly number[]): number {
  const dim = group.findLast((each) => source.shape[each] !== 1) ?? group[0];
  return source.isDynamicDim(dim) && dim !== group[0] ? DYNAMIC : stridesAndOffset(source).strides[dim];
}

/** Whether `test` holds for each stride of the group, and the one that it would have if the group had no gaps. */
function isContiguous(source: MemRefType, group: readonly number[], test: (a: number, b: number) => boolean): boolean {
  const { strides } = stridesAndOffset(source);
  let expected = groupStride(source, group);
  return group
    .slice(1)
    .reverse()
    .every((dim) => {
      expected = multiplyExtents(expected, source.shape[dim]);
      return test(source.shape[dim - 1] === 1 && strides[dim - 1] !== DYNAMIC ? expected : strides[dim - 1], expected);
    });
}

/** The type that results from merging dimensions of `source`; nothing if some group is known to have gaps. */
export function inferCollapsedType(source: MemRefType, reassociation: Reassociation): MemRefType | undefined {
  const shape = collapsedShape(source.shape, reassociation);
  if (hasIdentityLayout(source)) return source.with({ shape, layout: undefined });
  if (!source.strided || !reassociation.every((group) => isContiguous(source, group, extentsAgree))) return undefined;
  const strides = reassociation.map((group) => groupStride(source, group));
  return stridedLike(source, shape, { strides, offset: source.strided.offset });
}

/** The type whose dimension `i` is the one of `source` that result `i` of the permutation names. */
export function inferTransposedType(source: MemRefType, permutation: AffineMap): MemRefType {
  const { strides, offset } = stridesAndOffset(source);
  const permute = (list: readonly number[]): number[] => (permutation.projectedDims ?? []).map((dim) => list[dim]);
  return stridedLike(source, permute(source.shape), { strides: permute(strides), offset });
}
