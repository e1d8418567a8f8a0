// Where the elements of a view lie, given where those of its source do. The caller says how numbers are computed, so
// the same rules make LLVM ops, affine maps or plain numbers.
import * as memref from "../../../dialects/memref/index.ts";
import { mergeMixed } from "../../../dialects/mixed-values.ts";
import { DYNAMIC, type MemRefType, type Operation, type Value, type ViewOf } from "../../../ir/index.ts";

/** An index: a number where it is known, and otherwise a `V`, such as the value that holds it at run time. */
export type Index<V> = V | number;

/** Element `[i, j, ...]` lies `offset + i * strides[0] + j * strides[1] + ...` elements after the aligned pointer. */
export interface Layout<V> {
  readonly offset: Index<V>;
  readonly sizes: readonly Index<V>[];
  readonly strides: readonly Index<V>[];
}

/** One size and its stride. */
export interface Dimension<V> {
  readonly size: Index<V>;
  readonly stride: Index<V>;
}

/** How the numbers of a layout are computed. */
export interface ViewArithmetic<V> {
  /** What an operand of the view stands for. */
  operand(value: Value): Index<V>;
  product(factors: readonly Index<V>[]): Index<V>;
  /** `start + a[0] * b[0] + a[1] * b[1] + ...` */
  dot(start: Index<V>, a: readonly Index<V>[], b: readonly Index<V>[]): Index<V>;
  /** `size === 1 ? yes : no` */
  ifOne(size: Index<V>, yes: Index<V>, no: Index<V>): Index<V>;
}

/** Computes on plain numbers, where `operand` knows each dynamic offset, size and stride. */
export function onNumbers(operand: (value: Value) => number): ViewArithmetic<number> {
  return {
    operand,
    product: (factors) => factors.reduce((product, factor) => product * factor, 1),
    dot: (start, a, b) => a.reduce((sum, each, i) => sum + each * b[i], start),
    ifOne: (size, yes, no) => (size === 1 ? yes : no),
  };
}

/** The number that a type gives, or else `value`. */
function knownOr<V>(known: number, value: V): Index<V> {
  return known === DYNAMIC ? value : known;
}

/** `layout`, with the numbers that `type` has. */
export function narrowedTo<V>(type: MemRefType, { offset, sizes, strides }: Layout<V>): Layout<V> {
  const known = memref.stridesAndOffset(type);
  return {
    offset: knownOr(known.offset, offset),
    sizes: sizes.map((size, dim) => knownOr(type.shape[dim], size)),
    strides: strides.map((stride, dim) => knownOr(known.strides[dim], stride)),
  };
}

/** A layout with these dimensions. */
function layoutFrom<V>(offset: Index<V>, dimensions: readonly Dimension<V>[]): Layout<V> {
  return { offset, sizes: dimensions.map(({ size }) => size), strides: dimensions.map(({ stride }) => stride) };
}

/** One dimension of a layout. */
function dimensionOf<V>({ sizes, strides }: Layout<V>, dim: number): Dimension<V> {
  return { size: sizes[dim], stride: strides[dim] };
}

function resolve<V>(math: ViewArithmetic<V>, list: readonly Index<Value>[]): Index<V>[] {
  return list.map((entry) => (typeof entry === "number" ? entry : math.operand(entry)));
}

/** Dimensions of these sizes without gaps between them, the innermost of which has the stride `unit`. */
export function packedDimensions<V>(
  math: ViewArithmetic<V>,
  sizes: readonly Index<V>[],
  unit: Index<V>,
): Dimension<V>[] {
  return sizes.map((size, dim) => ({ size, stride: math.product([unit, ...sizes.slice(dim + 1)]) }));
}

/** The layout of a `memref.subview`. */
export function sliced<V>(math: ViewArithmetic<V>, op: ViewOf<typeof memref.SubViewOp>, source: Layout<V>): Layout<V> {
  const slice = memref.sliceOf(op);
  const dropped = memref.droppedDims(op);
  const strides = resolve(math, slice.strides).map((step, dim) => math.product([step, source.strides[dim]]));
  return {
    offset: math.dot(source.offset, resolve(math, slice.offsets), source.strides),
    sizes: memref.keptDims(resolve(math, slice.sizes), dropped),
    strides: memref.keptDims(strides, dropped),
  };
}

/** The layout of a `memref.expand_shape`. `split` makes a group of dimensions from one of the source. */
export function expanded<V>(
  math: ViewArithmetic<V>,
  op: ViewOf<typeof memref.ExpandShapeOp>,
  source: Layout<V>,
  split = (whole: Dimension<V>, sizes: readonly Index<V>[]): Dimension<V>[] =>
    packedDimensions(math, sizes, whole.stride),
): Layout<V> {
  const { shape } = op.result.type;
  // A source of rank 0 has no groups, and every dimension of the result has one element.
  if (source.sizes.length === 0) return { offset: source.offset, sizes: shape, strides: shape };
  const given = resolve(math, mergeMixed(op.static_output_shape, op.output_shape));
  const sizeAt = (dim: number): Index<V> => knownOr(shape[dim], given[dim]);
  const dimensions = op.reassociation.flatMap((group, dim) => split(dimensionOf(source, dim), group.map(sizeAt)));
  return layoutFrom(source.offset, dimensions);
}

/**
 * The layout of a `memref.collapse_shape`. A group takes the stride of its innermost dimension with several elements,
 * since a dimension of one may have any stride.
 */
export function collapsed<V>(
  math: ViewArithmetic<V>,
  op: ViewOf<typeof memref.CollapseShapeOp>,
  source: Layout<V>,
): Layout<V> {
  const { type } = op.result;
  const dimensions = op.reassociation.map((group, dim): Dimension<V> => {
    const parts = group.map((from) => dimensionOf(source, from));
    const size = type.isDynamicDim(dim) ? math.product(parts.map((part) => part.size)) : type.shape[dim];
    const wide = parts.filter((part) => part.size !== 1);
    if (wide.length === 0) {
      const { stride } = parts.find((part) => typeof part.stride !== "number") ?? parts[0];
      return { size, stride: knownOr(memref.stridesAndOffset(type).strides[dim], stride) };
    }
    // Under the identity layout, a dimension of one element has the stride of the next one out anyway.
    const innermostSure = memref.hasIdentityLayout(op.src.type)
      ? wide.length - 1
      : wide.findLastIndex((part, i) => i === 0 || typeof part.size === "number");
    const [outer, ...inners] = wide.slice(innermostSure);
    return {
      size,
      stride: inners.reduce((stride, inner) => math.ifOne(inner.size, stride, inner.stride), outer.stride),
    };
  });
  return layoutFrom(source.offset, dimensions);
}

/** The layout of the result of `op`, if that is a view whose layout follows from its operands and the `source`'s. */
export function layoutOfView<V>(math: ViewArithmetic<V>, op: Operation, source: Layout<V>): Layout<V> | undefined {
  switch (op.info) {
    case memref.SubViewOp:
      return sliced(math, memref.SubViewOp.view(op), source);
    case memref.ExpandShapeOp:
      return expanded(math, memref.ExpandShapeOp.view(op), source);
    case memref.CollapseShapeOp:
      return collapsed(math, memref.CollapseShapeOp.view(op), source);
    case memref.TransposeOp: {
      const order = memref.TransposeOp.view(op).permutation.projectedDims ?? [];
      return layoutFrom(
        source.offset,
        order.map((from) => dimensionOf(source, from)),
      );
    }
    case memref.ReinterpretCastOp: {
      const { offsets, sizes, strides } = memref.sliceOf(memref.ReinterpretCastOp.view(op));
      return { offset: resolve(math, offsets)[0], sizes: resolve(math, sizes), strides: resolve(math, strides) };
    }
    case memref.CastOp:
    case memref.MemorySpaceCastOp:
    case memref.AssumeAlignmentOp:
      return source;
    default:
      return undefined;
  }
}
