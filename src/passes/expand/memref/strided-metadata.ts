// The base buffer, offset, sizes and strides of a view, in terms of those of its source.
import { composedProduct, makeComposedFoldedAffineApply } from "../../../dialects/affine/index.ts";
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { type Mixed, mergeMixed } from "../../../dialects/mixed-values.ts";
import { AffineExpr, type Builder, DYNAMIC, type MemRefType, type Value, type ViewOf } from "../../../ir/index.ts";

/** Element `[i, j, ...]` is at `offset + i * strides[0] + j * strides[1] + ...` in `base`. */
export interface StridedMetadata {
  readonly base: Value;
  readonly offset: Mixed;
  readonly sizes: readonly Mixed[];
  readonly strides: readonly Mixed[];
}

interface Dimension {
  readonly size: Mixed;
  readonly stride: Mixed;
}

function knownOr(known: number, value: Mixed): Mixed {
  return known === DYNAMIC ? value : known;
}

/** Builds a `memref.extract_strided_metadata`, and gives numbers for what the type tells. */
export function metadataOf(b: Builder, source: Value<MemRefType>): StridedMetadata {
  const known = memref.stridesAndOffset(source.type);
  const { base_buffer, offset, sizes, strides } = b.create(memref.ExtractStridedMetadataOp, { source });
  return {
    base: base_buffer,
    offset: knownOr(known.offset, offset),
    sizes: sizes.map((size, dim) => knownOr(source.type.shape[dim], size)),
    strides: strides.map((stride, dim) => knownOr(known.strides[dim], stride)),
  };
}

function withDimensions({ base, offset }: StridedMetadata, dims: readonly Dimension[]): StridedMetadata {
  return { base, offset, sizes: dims.map(({ size }) => size), strides: dims.map(({ stride }) => stride) };
}

/** The metadata of a subview. */
export function subViewMetadata(b: Builder, subview: ViewOf<typeof memref.SubViewOp>): StridedMetadata {
  const source = metadataOf(b, subview.source);
  const slice = memref.sliceOf(subview);
  const strides = slice.strides.map((step, dim) => composedProduct(b, [step, source.strides[dim]]));
  const start = slice.offsets.reduce<AffineExpr>(
    (sum, _, dim) => sum.add(AffineExpr.symbol(2 * dim + 1).mul(AffineExpr.symbol(2 * dim + 2))),
    AffineExpr.symbol(0),
  );
  const factors = slice.offsets.flatMap((first, dim) => [first, source.strides[dim]]);
  const dropped = memref.droppedDims(subview);
  return {
    base: source.base,
    offset: makeComposedFoldedAffineApply(b, start, [source.offset, ...factors]),
    sizes: memref.keptDims(slice.sizes, dropped),
    strides: memref.keptDims(strides, dropped),
  };
}

/** Splits `whole` into `shape`. One dynamic size follows from the size of the whole; several come from `given`. */
function splitDimension(b: Builder, whole: Dimension, shape: readonly number[], given: readonly Mixed[]): Dimension[] {
  const staticProduct = (from: number): bigint =>
    shape.slice(from).reduce((product, size) => (size === DYNAMIC ? product : product * BigInt(size)), 1n);
  const [s0, s1] = [AffineExpr.symbol(0), AffineExpr.symbol(1)];
  const [dynamicDim, divisor] = [shape.indexOf(DYNAMIC), staticProduct(0)];
  if (dynamicDim !== shape.lastIndexOf(DYNAMIC) || divisor === 0n) {
    const sizes = shape.map((size, i) => knownOr(size, given[i]));
    return sizes.map((size, i) => ({ size, stride: composedProduct(b, [whole.stride, ...sizes.slice(i + 1)]) }));
  }
  const sizes = shape.map((size) =>
    size === DYNAMIC ? makeComposedFoldedAffineApply(b, s0.floorDiv(divisor), [whole.size]) : size,
  );
  return sizes.map((size, i) => {
    const scaled = s0.mul(staticProduct(i + 1));
    const stride =
      i < dynamicDim
        ? makeComposedFoldedAffineApply(b, scaled.floorDiv(divisor).mul(s1), [whole.size, whole.stride])
        : makeComposedFoldedAffineApply(b, scaled, [whole.stride]);
    return { size, stride };
  });
}

/** The metadata of an `expand_shape`. */
export function expandedMetadata(b: Builder, expand: ViewOf<typeof memref.ExpandShapeOp>): StridedMetadata {
  const source = metadataOf(b, expand.src);
  const { shape } = expand.result.type;
  if (source.sizes.length === 0) return { ...source, sizes: shape, strides: shape };
  const given = mergeMixed(expand.static_output_shape, expand.output_shape);
  const dims = expand.reassociation.flatMap((group, dim) =>
    splitDimension(
      b,
      { size: source.sizes[dim], stride: source.strides[dim] },
      group.map((i) => shape[i]),
      group.map((i) => given[i]),
    ),
  );
  return withDimensions(source, dims);
}

/** The stride of `inner`, unless it turns out to have one element: then its stride says nothing, and `outerStride` holds. */
function strideUnlessUnit(b: Builder, outerStride: Mixed, inner: Dimension): Mixed {
  const condition = b.value(arith.CmpIOp, {
    predicate: "eq",
    lhs: memref.materializeIndex(b, inner.size),
    rhs: arith.constantIndex(b, 1),
  });
  const [true_value, false_value] = [outerStride, inner.stride].map((stride) => memref.materializeIndex(b, stride));
  return b.value(arith.SelectOp, { condition, true_value, false_value });
}

/** The metadata of a `collapse_shape`. A group takes the stride of its innermost dimension with several elements. */
export function collapsedMetadata(b: Builder, collapse: ViewOf<typeof memref.CollapseShapeOp>): StridedMetadata {
  const source = metadataOf(b, collapse.src);
  const { type } = collapse.result;
  const dims = collapse.reassociation.map((group, dim): Dimension => {
    const parts = group.map((i) => ({ size: source.sizes[i], stride: source.strides[i] }));
    const size = type.isDynamicDim(dim)
      ? composedProduct(
          b,
          parts.map((part) => part.size),
        )
      : type.shape[dim];
    const wide = parts.filter((part) => part.size !== 1);
    // Under the identity layout, a dimension of one element has the stride of the next one out anyway.
    const innermostSure = memref.hasIdentityLayout(collapse.src.type)
      ? wide.length - 1
      : wide.findLastIndex((part, i) => i === 0 || typeof part.size === "number");
    if (wide.length > 0) {
      const [outer, ...inners] = wide.slice(innermostSure);
      return { size, stride: inners.reduce((stride, inner) => strideUnlessUnit(b, stride, inner), outer.stride) };
    }
    const { stride } = parts.find((part) => typeof part.stride !== "number") ?? parts[0];
    return { size, stride: knownOr(memref.stridesAndOffset(type).strides[dim], stride) };
  });
  return withDimensions(source, dims);
}

/** The metadata of a whole buffer with the identity layout, such as a new one. */
export function bufferMetadata(b: Builder, buffer: Value<MemRefType>, dynamicSizes: readonly Value[]): StridedMetadata {
  const sizes = mergeMixed(buffer.type.shape, dynamicSizes);
  const strides = [...sizes.keys()]
    .reverse()
    .map((dim) => composedProduct(b, sizes.slice(dim + 1)))
    .reverse();
  const result = buffer.type.with({ shape: [], layout: undefined });
  const start = memref.sliceParts({ offsets: [0], sizes: [], strides: [] });
  const base =
    buffer.type === result ? buffer : b.value(memref.ReinterpretCastOp, { source: buffer, result, ...start });
  return { base, offset: 0, sizes, strides };
}
