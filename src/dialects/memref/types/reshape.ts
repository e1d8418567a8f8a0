// The types of expand_shape, collapse_shape and transpose.
import {
  type AffineMap,
  count,
  DYNAMIC,
  formatExtent,
  type MemRefType,
  multiplyExtents,
  type Shape,
} from "../../../ir/index.ts";
import { extentsAgree, hasIdentityLayout, stridedLike, stridesAndOffset } from "./layouts.ts";

/** For each dimension of the lower-rank type, the consecutive dimensions of the higher-rank type that make it up. */
export type Reassociation = readonly (readonly number[])[];

function mergedSize(sizes: Shape): number {
  return sizes.includes(DYNAMIC) ? DYNAMIC : sizes.reduce(multiplyExtents, 1);
}

/** The size of each group of dimensions. */
export function collapsedShape(expanded: Shape, reassociation: Reassociation): number[] {
  return reassociation.map((group) => mergedSize(group.map((dim) => expanded[dim])));
}

/** What is wrong, if `reassociation` does not turn one shape into the other. */
export function checkReassociation(
  collapsed: Shape,
  expanded: Shape,
  reassociation: Reassociation,
): string | undefined {
  if (collapsed.length > expanded.length)
    return `needs the expanded side to have the higher rank, but it has ${expanded.length} against ${collapsed.length}`;
  if (reassociation.length !== collapsed.length)
    return `needs ${count(collapsed.length, "group")} of dimensions, but has ${reassociation.length}`;
  if (collapsed.length === 0)
    return expanded.every((size) => size === 1) ? undefined : "can pair rank 0 only with dimensions of size 1";
  const dims = reassociation.flat();
  if (
    dims.length !== expanded.length ||
    dims.some((dim, i) => dim !== i) ||
    reassociation.some((group) => !group.length)
  )
    return `needs its groups to list the dimensions 0 to ${expanded.length - 1} in order, with none empty`;
  const sizes = collapsedShape(expanded, reassociation);
  const dim = sizes.findIndex((size, i) => size !== collapsed[i]);
  if (dim < 0) return undefined;
  return `has a group [${reassociation[dim].join(", ")}] of size ${formatExtent(sizes[dim])} for a dimension of size ${formatExtent(collapsed[dim])}`;
}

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

/** The first way to cut `expanded` into groups with the sizes `collapsed`, as the group of each dimension. */
function earliestGrouping(expanded: Shape, collapsed: Shape): number[] | undefined {
  const deadEnds = new Set<number>();
  const cutFrom = (start: number, group: number): number[] | undefined => {
    if (group === collapsed.length) return start === expanded.length ? [] : undefined;
    const state = start * collapsed.length + group;
    if (deadEnds.has(state)) return undefined;
    for (let end = start + 1; end <= expanded.length; end++) {
      const sizes = expanded.slice(start, end);
      const rest = mergedSize(sizes) === collapsed[group] ? cutFrom(end, group + 1) : undefined;
      if (rest) return [...sizes.map(() => group), ...rest];
    }
    deadEnds.add(state);
    return undefined;
  };
  return cutFrom(0, 0);
}

/** The groups that turn one shape into the other, if the sizes leave no choice but where to put dimensions of size 1. */
export function inferReassociation(expanded: Shape, collapsed: Shape): Reassociation | undefined {
  if (collapsed.length === 0) return expanded.every((size) => size === 1) ? [] : undefined;
  const forwards = earliestGrouping(expanded, collapsed);
  const backwards = earliestGrouping(expanded.toReversed(), collapsed.toReversed())?.reverse();
  const isSettled = (group: number, dim: number): boolean =>
    expanded[dim] === 1 || backwards?.[dim] === collapsed.length - 1 - group;
  if (!forwards?.every(isSettled)) return undefined;
  return collapsed.map((_, group) => forwards.flatMap((each, dim) => (each === group ? [dim] : [])));
}

/** Whether the total of a shape tells each of its sizes. */
export function hasAtMostOneUnknown(sizes: Shape): boolean {
  return sizes.indexOf(DYNAMIC) === sizes.lastIndexOf(DYNAMIC);
}
