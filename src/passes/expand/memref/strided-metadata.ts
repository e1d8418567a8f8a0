// The base buffer, offset, sizes and strides of a view, in terms of those of its source.
import { composedProduct, makeComposedFoldedAffineApply } from "../../../dialects/affine/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { type Mixed, mergeMixed, staticPart } from "../../../dialects/mixed-values.ts";
import { AffineExpr, type Builder, DYNAMIC, type MemRefType, type Value, type ViewOf } from "../../../ir/index.ts";
import {
  collapsed,
  type Dimension,
  expanded,
  type Layout,
  narrowedTo,
  packedDimensions,
  sliced,
  type ViewArithmetic,
} from "../../analysis/views/layout.ts";
import { IndexArithmetic } from "../arith/indices.ts";

/** A layout, and the buffer that it counts from. */
export interface StridedMetadata extends Layout<Value> {
  readonly base: Value;
}

/** Computes with `affine.apply`, one for each whole formula, as MLIR does. */
function withAffineMaps(b: Builder): ViewArithmetic<Value> {
  const math = new IndexArithmetic(b);
  const term = (i: number): AffineExpr => AffineExpr.symbol(2 * i + 1).mul(AffineExpr.symbol(2 * i + 2));
  return {
    operand: (value) => value,
    product: (factors) => composedProduct(b, factors),
    dot(start, first, second) {
      const sum = first.reduce<AffineExpr>((terms, _, i) => terms.add(term(i)), AffineExpr.symbol(0));
      return makeComposedFoldedAffineApply(b, sum, [start, ...first.flatMap((each, i) => [each, second[i]])]);
    },
    ifOne: (size, yes, no) => math.choose(math.compare("eq", math.value(size), 1), yes, no),
  };
}

/** Builds a `memref.extract_strided_metadata`, and gives numbers for what the type tells. */
export function metadataOf(b: Builder, source: Value<MemRefType>): StridedMetadata {
  const { base_buffer: base, offset, sizes, strides } = b.create(memref.ExtractStridedMetadataOp, { source });
  return { base, ...narrowedTo(source.type, { offset, sizes, strides }) };
}

/** The metadata of a subview. */
export function subViewMetadata(b: Builder, subview: ViewOf<typeof memref.SubViewOp>): StridedMetadata {
  const source = metadataOf(b, subview.source);
  return { ...source, ...sliced(withAffineMaps(b), subview, source) };
}

/** MLIR divides the size of the whole to get the only dynamic size of a group, though the op is given it. */
function splitByDivision(b: Builder, whole: Dimension<Value>, group: readonly Mixed[]): Dimension<Value>[] {
  const shape = group.map(staticPart);
  const staticProduct = (from: number): bigint =>
    shape.slice(from).reduce((product, size) => (size === DYNAMIC ? product : product * BigInt(size)), 1n);
  const [s0, s1] = [AffineExpr.symbol(0), AffineExpr.symbol(1)];
  const [dynamicDim, divisor] = [shape.indexOf(DYNAMIC), staticProduct(0)];
  if (dynamicDim !== shape.lastIndexOf(DYNAMIC) || divisor === 0n)
    return packedDimensions(withAffineMaps(b), group, whole.stride);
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
  return {
    ...source,
    ...expanded(withAffineMaps(b), expand, source, (whole, group) => splitByDivision(b, whole, group)),
  };
}

/** The metadata of a `collapse_shape`. */
export function collapsedMetadata(b: Builder, collapse: ViewOf<typeof memref.CollapseShapeOp>): StridedMetadata {
  const source = metadataOf(b, collapse.src);
  return { ...source, ...collapsed(withAffineMaps(b), collapse, source) };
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
