// How the subscripts of a subview, an expand_shape or a collapse_shape translate into those of its source.
import * as affine from "../../../dialects/affine/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { knownConstant, type Mixed, mergeMixed } from "../../../dialects/mixed-values.ts";
import { AffineExpr, type Builder, type MemRefType, type Value, type ViewOf } from "../../../ir/index.ts";
import { metadataOf } from "./strided-metadata.ts";

/** A memref that shows elements of another. */
export interface Alias {
  readonly source: Value<MemRefType>;
  /** For each dimension, the one of the source along which one step is the same step, if there is one. */
  readonly sourceDims: readonly (number | undefined)[];
  /** Builds the subscripts into the source. `inBounds` promises that `indices` are within the alias. */
  resolve(b: Builder, indices: readonly Value[], inBounds: boolean): Value[];
}

/** The positions in the source of a subview that `indices` stand for. */
export function resolveThroughSubView(
  b: Builder,
  subview: ViewOf<typeof memref.SubViewOp>,
  indices: readonly Mixed[],
): Value[] {
  const { offsets, strides } = memref.sliceOf(subview);
  const position = AffineExpr.symbol(0).add(AffineExpr.symbol(1).mul(AffineExpr.symbol(2)));
  let next = 0;
  return memref.droppedDims(subview).map((isDropped, dim) => {
    const operands = [offsets[dim], isDropped ? 0 : indices[next++], strides[dim]];
    return memref.materializeIndex(b, affine.makeComposedFoldedAffineApply(b, position, operands));
  });
}

function subViewAlias(subview: ViewOf<typeof memref.SubViewOp>): Alias {
  const dims = memref.sliceOf(subview).strides.map((stride, dim) => (knownConstant(stride) === 1 ? dim : undefined));
  return {
    source: subview.source,
    sourceDims: memref.keptDims(dims, memref.droppedDims(subview)),
    resolve: (b, indices) => resolveThroughSubView(b, subview, indices),
  };
}

function expandedAlias(expand: ViewOf<typeof memref.ExpandShapeOp>): Alias {
  const { src, reassociation } = expand;
  const shape = mergeMixed(expand.static_output_shape, expand.output_shape);
  const join = (b: Builder, digits: Value[], basis: Mixed[], inBounds: boolean): Value =>
    digits.length === 1 ? digits[0] : affine.linearize(b, digits, basis, inBounds);
  return {
    source: src,
    sourceDims: reassociation.flatMap((group, dim) => group.map((i) => (i === group.at(-1) ? dim : undefined))),
    resolve: (b, indices, inBounds) =>
      reassociation.map((group) =>
        join(
          b,
          group.map((i) => indices[i]),
          group.map((i) => shape[i]),
          inBounds,
        ),
      ),
  };
}

function collapsedAlias({ src, reassociation }: ViewOf<typeof memref.CollapseShapeOp>): Alias {
  return {
    source: src,
    // Only the innermost group may be crossed by a vector, which reads on into the next row.
    sourceDims: reassociation.map((group, dim) =>
      group.length === 1 || dim === reassociation.length - 1 ? group.at(-1) : undefined,
    ),
    resolve(b, indices) {
      const { sizes } = metadataOf(b, src);
      if (reassociation.length === 0) return sizes.map(() => memref.materializeIndex(b, 0));
      return reassociation.flatMap((group, dim) =>
        group.length === 1
          ? indices[dim]
          : affine.delinearize(
              b,
              indices[dim],
              group.map((i) => sizes[i]),
            ),
      );
    },
  };
}

/** What `value` is an alias of, if it is one. */
export function aliasOf({ definingOp: op }: Value): Alias | undefined {
  const subview = memref.SubViewOp.match(op);
  if (subview) return subViewAlias(subview);
  const expand = memref.ExpandShapeOp.match(op);
  if (expand) return expandedAlias(expand);
  const collapse = memref.CollapseShapeOp.match(op);
  // A basis cannot hold a zero, and an empty memref has no element to reach.
  return collapse && !collapse.src.type.shape.includes(0) ? collapsedAlias(collapse) : undefined;
}
