// How the dimensions of one shape merge into those of another, for `expand_shape` and `collapse_shape`.
import {
  arrayAttr,
  count,
  DYNAMIC,
  formatExtent,
  i64Attr,
  multiplyExtents,
  type PropertyKind,
  type Shape,
  type ShapedType,
  type Value,
} from "../ir/index.ts";
import { type Mixed, mergeMixed, splitMixed } from "./mixed-values.ts";

/** For each dimension of the lower-rank type, the consecutive dimensions of the higher-rank type that make it up. */
export type Reassociation = readonly (readonly number[])[];

/** `[[0, 1], [2]]` */
export const reassociationAttr: PropertyKind<Reassociation> = arrayAttr(arrayAttr(i64Attr));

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

/** The sizes of its result, as an `expand_shape` stores them. */
export interface OutputShape {
  readonly static_output_shape: readonly number[];
  readonly output_shape: readonly Value[];
}

/** The size of each dimension of an expand_shape's result. Where its type has a size, that counts. */
export function outputShapeOf(expand: OutputShape & { readonly result: Value<ShapedType> }): Mixed[] {
  const given = mergeMixed(expand.static_output_shape, expand.output_shape);
  return expand.result.type.shape.map((size, dim) => (size === DYNAMIC ? given[dim] : size));
}

/** The builder arguments for the sizes of an expand_shape's result. */
export function outputShapeParts(sizes: readonly Mixed[]): OutputShape {
  const { statics, dynamics } = splitMixed(sizes);
  return { static_output_shape: statics, output_shape: dynamics };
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
