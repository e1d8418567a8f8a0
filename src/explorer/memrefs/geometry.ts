// From a view's indices to positions in its buffer, and back. A view may have billions of elements, so nothing here lists them.
import type { Descriptor } from "../protocol.ts";

/** Views that overlap themselves make the search for an element a knapsack problem. It gives up after so many tries. */
const MAX_TRIES = 2000;

/** How many elements after the aligned pointer an element lies. */
export function positionOf({ offset, strides }: Descriptor, indices: readonly number[]): number {
  return indices.reduce((sum, index, dim) => sum + index * strides[dim], offset);
}

/** The indices of an element that lies at `position`, if there is one. */
export function indicesAt({ offset, sizes, strides }: Descriptor, position: number): number[] | undefined {
  if (sizes.some((size) => size <= 0)) return undefined;
  const dims = [...sizes.keys()].sort((a, b) => Math.abs(strides[b]) - Math.abs(strides[a]));
  const reach = (dim: number): number => (sizes[dim] - 1) * Math.abs(strides[dim]);
  const indices = sizes.map(() => 0);
  let tries = 0;
  // Counts each dimension from its end that lies lowest, so that every step is forwards.
  const search = (depth: number, distance: number, total: number): boolean => {
    const dim = dims[depth];
    if (dim === undefined || strides[dim] === 0) return distance === 0;
    const [step, rest] = [Math.abs(strides[dim]), total - reach(dim)];
    const last = Math.min(sizes[dim] - 1, Math.floor(distance / step));
    for (let i = Math.max(0, Math.ceil((distance - rest) / step)); i <= last && tries++ < MAX_TRIES; i++) {
      indices[dim] = strides[dim] < 0 ? sizes[dim] - 1 - i : i;
      if (search(depth + 1, distance - i * step, rest)) return true;
    }
    return false;
  };
  const lowest = dims.reduce((sum, dim) => sum - (strides[dim] < 0 ? reach(dim) : 0), offset);
  const total = dims.reduce((sum, dim) => sum + reach(dim), 0);
  return search(0, position - lowest, total) ? indices : undefined;
}

/** Where an element comes in row-major order, from 0 for the first to 1 for the last. */
export function progressOf({ sizes }: Descriptor, indices: readonly number[]): number {
  const ordinal = (of: readonly number[]): number => of.reduce((sum, index, dim) => sum * sizes[dim] + index, 0);
  return ordinal(indices) / Math.max(1, ordinal(sizes.map((size) => size - 1)));
}

/** The positions of about `most` elements, spread evenly over a view, or of all if it has fewer. */
export function samplePositions({ offset, sizes, strides }: Descriptor, most: number): number[] {
  const dims = [...sizes.keys()].sort((a, b) => sizes[a] - sizes[b]);
  return dims.reduce(
    (positions, dim, done) => {
      const share = Math.floor((most / Math.max(1, positions.length)) ** (1 / (dims.length - done)));
      const length = Math.min(sizes[dim], Math.max(1, share));
      const steps = Array.from({ length }, (_, i) => Math.round((i * (sizes[dim] - 1)) / Math.max(1, length - 1)));
      return positions.flatMap((position) => steps.map((step) => position + step * strides[dim]));
    },
    [offset],
  );
}

/** How many elements to draw in a row of a buffer of `length`: a stride of the first view that has rows. */
export function rowLength(views: readonly Descriptor[], length: number): number {
  for (const { sizes, strides } of views) {
    const steps = strides.flatMap((stride, dim) => (sizes[dim] > 1 ? Math.abs(stride) : [])).filter((step) => step > 1);
    steps.sort((a, b) => a - b);
    if (steps.length > 0 && sizes.length > 1) return steps.find((step) => step * step >= length) ?? Math.max(...steps);
  }
  return Math.max(1, Math.min(length, 16));
}
