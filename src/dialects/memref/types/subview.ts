// The type of a subview, and the dimensions that a rank-reducing one drops.

import { addExtents, type MemRefType, multiplyExtents, type Shape } from "../../../ir/index.ts";
import { type Mixed, staticPart } from "../../mixed-values.ts";
import { alignDims, keptDims, rankReductionMask, type Slice } from "../../slices.ts";
import { stridedLike, stridesAndOffset } from "./layouts.ts";

/** The type of a subview that keeps every dimension. The slice may hold `DYNAMIC` in the place of values. */
export function inferSubViewType(source: MemRefType, { offsets, sizes, strides }: Slice): MemRefType {
  const base = stridesAndOffset(source);
  const scaled = (entry: Mixed, dim: number): number => multiplyExtents(staticPart(entry), base.strides[dim]);
  const offset = offsets.map(scaled).reduce(addExtents, base.offset);
  return stridedLike(source, sizes.map(staticPart), { strides: strides.map(scaled), offset });
}

/** A strided type without some of its dimensions. */
export function withoutDims(type: MemRefType, dropped: readonly boolean[]): MemRefType {
  const { strides, offset } = stridesAndOffset(type);
  return stridedLike(type, keptDims(type.shape, dropped), { strides: keptDims(strides, dropped), offset });
}

/** The type of a subview whose sizes, less some that are 1, are `shape`. */
export function inferRankReducedSubViewType(shape: Shape, source: MemRefType, slice: Slice): MemRefType {
  const full = inferSubViewType(source, slice);
  const dropped = rankReductionMask(full.shape, shape);
  if (!dropped) throw new TypeError(`${full} cannot be reduced to the shape [${shape}]`);
  return withoutDims(full, dropped);
}

/** Which dimensions of `full` are missing from `reduced`, going by sizes and strides; nothing if the strides do not fit. */
export function droppedDimsOf(full: MemRefType, reduced: MemRefType): boolean[] | undefined {
  const [all, kept] = [stridesAndOffset(full).strides, stridesAndOffset(reduced).strides];
  const sameStride = (dim: number, other: number): boolean => all[dim] === kept[other];
  return (
    alignDims(
      full.shape,
      reduced.rank,
      (dim, other) => sameStride(dim, other) && full.shape[dim] === reduced.shape[other],
    ) ??
    // MLIR accepts a type whose sizes and strides each fit, even if not for the same choice of dimensions.
    alignDims(full.shape, reduced.rank, sameStride)
  );
}
