// Conversions between positions in a vector and row-major element numbers.
import { rowMajorStrides, type Shape } from "../../ir/index.ts";

/** Position number `flat` of `shape`. */
export function positionAt(shape: Shape, flat: number): number[] {
  return rowMajorStrides(shape).map((stride, dim) => Math.floor(flat / stride) % shape[dim]);
}

/** How far `position` is from the origin, when a step in each dimension is worth its stride. */
export function offsetOf(position: readonly number[], strides: readonly number[]): number {
  return position.reduce((offset, entry, dim) => offset + entry * strides[dim], 0);
}

/** The number of the first element at `position`, which may leave out trailing dimensions. */
export function flatIndex(shape: Shape, position: readonly number[]): number {
  return offsetOf(position, rowMajorStrides(shape));
}
