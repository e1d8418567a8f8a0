// A regularly spaced part of a memref or tensor: `[offsets] [sizes] [strides]`.
import {
  DYNAMIC,
  i64ArrayAttr,
  index,
  type Shape,
  sameElements,
  type Value,
  type Verdict,
  variadic,
} from "../ir/index.ts";
import { checkMixedList, foldMixedList, knownConstant, type Mixed, mergeMixed, splitMixed } from "./mixed-values.ts";

/** Where a slice starts, how many elements it takes and how far apart they are. */
export interface Slice<T = Mixed> {
  readonly offsets: readonly T[];
  readonly sizes: readonly T[];
  readonly strides: readonly T[];
}

/** A slice as an op stores it. */
export interface SliceParts extends Slice<Value> {
  readonly static_offsets: readonly number[];
  readonly static_sizes: readonly number[];
  readonly static_strides: readonly number[];
}

/** The offsets, sizes and strides of an op, as mixed lists. */
export function sliceOf(op: SliceParts): Slice {
  return {
    offsets: mergeMixed(op.static_offsets, op.offsets),
    sizes: mergeMixed(op.static_sizes, op.sizes),
    strides: mergeMixed(op.static_strides, op.strides),
  };
}

/** The builder arguments for a slice: `b.value(SubViewOp, { source, result, ...sliceParts(slice) })`. */
export function sliceParts(slice: Slice): SliceParts {
  const [offsets, sizes, strides] = [slice.offsets, slice.sizes, slice.strides].map((list) => splitMixed(list));
  return {
    offsets: offsets.dynamics,
    sizes: sizes.dynamics,
    strides: strides.dynamics,
    static_offsets: offsets.statics,
    static_sizes: sizes.statics,
    static_strides: strides.statics,
  };
}

/** What is wrong, if a slice does not have `offsetCount` offsets, and a size and a stride for each of `rank` dimensions. */
export function checkSlice(op: SliceParts, offsetCount: number, rank: number): Verdict {
  const negative = (noun: string, list: readonly number[]): Verdict => {
    const entry = list.find((each) => each < 0 && each !== DYNAMIC);
    return entry === undefined ? undefined : `cannot have the negative ${noun} ${entry}`;
  };
  return (
    checkMixedList("offset", { statics: op.static_offsets, dynamics: op.offsets }, offsetCount) ??
    checkMixedList("size", { statics: op.static_sizes, dynamics: op.sizes }, rank) ??
    checkMixedList("stride", { statics: op.static_strides, dynamics: op.strides }, rank) ??
    negative("offset", op.static_offsets) ??
    negative("size", op.static_sizes)
  );
}

/** What is wrong, if the constants of a slice show that it reaches past the end of `shape`. */
export function checkInBounds(shape: Shape, { offsets, sizes, strides }: Slice): string | undefined {
  for (const [dim, extent] of shape.entries()) {
    const [first, size, stride] = [offsets[dim], sizes[dim], strides[dim]];
    if (extent === DYNAMIC || typeof first !== "number") continue;
    const last = typeof size === "number" && typeof stride === "number" ? first + (size - 1) * stride : first;
    const reach = Math.max(first, last);
    if (reach >= extent) return `reaches index ${reach} of dimension ${dim}, whose size is ${extent}`;
  }
  return undefined;
}

/** The operands in which an op stores a slice. */
export const sliceOperands = { offsets: variadic(index), sizes: variadic(index), strides: variadic(index) };
/** The properties in which an op stores a slice. */
export const sliceProperties = {
  static_offsets: i64ArrayAttr,
  static_sizes: i64ArrayAttr,
  static_strides: i64ArrayAttr,
};
/** The part of a format that writes a slice. */
export const SLICE_FORMAT =
  "`` custom<DynamicIndexList>($offsets, $static_offsets) custom<DynamicIndexList>($sizes, $static_sizes) " +
  "custom<DynamicIndexList>($strides, $static_strides)";

/** The slice with unit strides that starts at `offsets`, or at the first element. */
export function denseSlice(sizes: readonly Mixed[], offsets: readonly Mixed[] = sizes.map(() => 0)): Slice {
  return { offsets, sizes, strides: sizes.map(() => 1) };
}

/** Whether the constants of a slice show that it takes all of `shape`, in order. */
export function isWholeSlice(shape: Shape, { offsets, sizes, strides }: Slice): boolean {
  return shape.every(
    (size, dim) =>
      knownConstant(offsets[dim]) === 0 && knownConstant(sizes[dim]) === size && knownConstant(strides[dim]) === 1,
  );
}

/**
 * The slice with numbers for the constants in its first list that has any; nothing if none has. One list at a time, so
 * that the offsets still fold where the sizes would reach out of bounds.
 */
export function withConstantsFolded(slice: Slice): Slice | undefined {
  for (const list of ["offsets", "sizes", "strides"] as const) {
    const folded = foldMixedList(slice[list], (constant) => list === "strides" || constant >= 0);
    if (!sameElements(folded, slice[list])) return { ...slice, [list]: folded };
  }
  return undefined;
}

/** Whether two slices are known to be the same. */
export function sameSlice(a: Slice, b: Slice): boolean {
  const entries = ({ offsets, sizes, strides }: Slice): Mixed[] => foldMixedList([...offsets, ...sizes, ...strides]);
  return sameElements(entries(a), entries(b));
}

/** The entries of `list` for the dimensions that are not dropped. */
export function keptDims<T>(list: readonly T[], dropped: readonly boolean[]): T[] {
  return list.filter((_, dim) => !dropped[dim]);
}

/** Which dimensions of size 1 to drop from `shape` to leave `reduced`. Where there is a choice, the later ones go. */
export function rankReductionMask(shape: Shape, reduced: Shape): boolean[] | undefined {
  const mirrored = shape.toReversed();
  const pairs = (dim: number, kept: number): boolean => mirrored[dim] === reduced.at(-1 - kept);
  return alignDims(mirrored, reduced.length, pairs)?.reverse();
}

/** Pairs the dimensions of a reduced type with those of `shape`, from the innermost, and skips only those of size 1. */
export function alignDims(
  shape: Shape,
  rank: number,
  pairs: (dim: number, kept: number) => boolean,
): boolean[] | undefined {
  const dropped = shape.map(() => false);
  let kept = rank - 1;
  for (let dim = shape.length - 1; dim >= 0; dim--) {
    if (kept >= 0 && pairs(dim, kept)) kept--;
    else if (shape[dim] === 1) dropped[dim] = true;
    else return undefined;
  }
  return kept < 0 ? dropped : undefined;
}
