// How much of its buffer a view spans.
import { ComplexType, DYNAMIC, elementTypeOf, isMemRefType, isScalarType, type MemRefType } from "../../../ir/index.ts";
import { type DataLayout, sizeOf } from "../../../target/index.ts";
import type { Index, Layout } from "./layout.ts";

/** How the numbers of an extent are computed. */
export type ExtentArithmetic<V> = Record<"add" | "mul" | "max", (a: Index<V>, b: Index<V>) => Index<V>>;

/** The positions of the lowest element and of the one just past the highest, in elements from the aligned pointer. */
export interface Extent<N> {
  readonly start: N;
  readonly end: N;
}

/**
 * How many elements a layout that is not empty reaches from its offset: forwards for 1, and backwards for -1.
 * `counts` gets only numbers that are not negative, so it may saturate.
 */
export function reachOf<V>(
  math: ExtentArithmetic<V>,
  { sizes, strides }: Layout<V>,
  direction: 1 | -1,
  counts: Omit<ExtentArithmetic<V>, "max"> = math,
): Index<V> {
  const steps = strides.map((stride) => math.max(math.mul(stride, direction), 0));
  const along = (dim: number): Index<V> => counts.mul(math.add(sizes[dim], -1), steps[dim]);
  return steps.reduce<Index<V>>((reach, step, dim) => (step === 0 ? reach : counts.add(reach, along(dim))), 0);
}

/** The extent of a layout that is not empty. */
export function extentOf<V>(math: ExtentArithmetic<V>, layout: Layout<V>): Extent<Index<V>> {
  return {
    start: math.add(layout.offset, math.mul(reachOf(math, layout, -1), -1)),
    end: math.add(math.add(layout.offset, 1), reachOf(math, layout, 1)),
  };
}

const EXACTLY: ExtentArithmetic<bigint> = {
  add: (a, b) => BigInt(a) + BigInt(b),
  mul: (a, b) => BigInt(a) * BigInt(b),
  max: (a, b) => (BigInt(a) > BigInt(b) ? a : b),
};

/** The extent of a memref, if its type tells. */
export function staticExtentOf({ shape, layout, strided }: MemRefType): Extent<bigint> | undefined {
  if (shape.includes(DYNAMIC)) return undefined;
  // The strides of the identity layout may be too large for a number.
  if (!layout || shape.includes(0)) return { start: 0n, end: shape.reduce((count, size) => count * BigInt(size), 1n) };
  if (!strided || strided.offset === DYNAMIC || strided.strides.includes(DYNAMIC)) return undefined;
  const { start, end } = extentOf(EXACTLY, { offset: strided.offset, sizes: shape, strides: strided.strides });
  return { start: BigInt(start), end: BigInt(end) };
}

/** The bytes that a buffer needs, if its type tells, and no element lies before its start. */
export function bufferBytes(type: MemRefType, dataLayout: DataLayout): bigint | undefined {
  const { elementType } = type;
  // Only its own lowering knows the size of a dialect's type.
  const hasSize =
    isScalarType(elementTypeOf(elementType)) || isMemRefType(elementType) || elementType instanceof ComplexType;
  const extent = hasSize ? staticExtentOf(type) : undefined;
  return extent && extent.start >= 0n ? extent.end * BigInt(sizeOf(elementType, dataLayout)) : undefined;
}
