// Lowers the ops that move elements about to 1-D shuffles.
import * as vector from "../../../dialects/vector/index.ts";
import { NO_MATCH, type RewritePattern, rewritePattern, rowMajorStrides, VectorType } from "../../../ir/index.ts";
import { fromLanes, fromView, lanesOf, viewAlong } from "./lanes.ts";
import { fromRows, rowType } from "./rows.ts";

const lowerBroadcast = rewritePattern(vector.BroadcastOp, (op, rewriter) => {
  const {
    source,
    vector: { type },
  } = op;
  if (source.is(VectorType)) {
    const dims = type.shape.map((_, dim) => dim - type.rank + source.type.rank);
    return rewriter.replace(op, fromView(rewriter, source, viewAlong(source.type, dims, type.shape)));
  }
  if (type.rank < 2) return NO_MATCH;
  const row = rewriter.folded(vector.BroadcastOp, { source, vector: rowType(type) });
  rewriter.replace(
    op,
    fromRows(rewriter, type, () => row),
  );
});

const lowerShapeCast = rewritePattern(vector.ShapeCastOp, (op, rewriter) => {
  const { source, result } = op;
  if (source.type.rank < 2 && result.type.rank < 2) return NO_MATCH;
  rewriter.replace(op, fromLanes(rewriter, result.type, lanesOf(rewriter, source)));
});

const lowerTranspose = rewritePattern(vector.TransposeOp, (op, rewriter) =>
  rewriter.replace(op, fromView(rewriter, op.vector, viewAlong(op.vector.type, op.permutation, op.result.type.shape))),
);

const lowerExtractSlice = rewritePattern(vector.ExtractStridedSliceOp, (op, rewriter) => {
  const { shape } = op.source.type;
  const view = {
    shape: op.result.type.shape,
    strides: rowMajorStrides(shape),
    offset: vector.flatIndex(shape, op.offsets),
  };
  rewriter.replace(op, fromView(rewriter, op.source, view));
});

const lowerInsertSlice = rewritePattern(vector.InsertStridedSliceOp, (op, rewriter) => {
  const { valueToStore, dest, offsets } = op;
  const [part, whole] = [lanesOf(rewriter, valueToStore), lanesOf(rewriter, dest)];
  const sizes = vector.padShape(valueToStore.type.shape, dest.type.rank);
  const result = fromLanes(rewriter, dest.type, (index) => {
    const position = vector.positionAt(dest.type.shape, index).map((entry, dim) => entry - offsets[dim]);
    const isInside = position.every((entry, dim) => entry >= 0 && entry < sizes[dim]);
    return isInside ? part(vector.flatIndex(sizes, position)) : whole(index);
  });
  rewriter.replace(op, result);
});

const lowerShuffle = rewritePattern(vector.ShuffleOp, (op, rewriter) => {
  const {
    v1,
    v2,
    mask,
    vector: { type },
  } = op;
  if (type.rank === 1) return NO_MATCH;
  const [first, second] = [lanesOf(rewriter, v1), lanesOf(rewriter, v2)];
  const entrySize = type.elementCount / mask.length;
  const result = fromLanes(rewriter, type, (index) => {
    const entry = mask[Math.floor(index / entrySize)];
    if (entry === vector.POISON_INDEX) return undefined;
    const picked = entry * entrySize + (index % entrySize);
    return picked < v1.type.elementCount ? first(picked) : second(picked - v1.type.elementCount);
  });
  rewriter.replace(op, result);
});

const lowerInterleave = rewritePattern(vector.InterleaveOp, (op, rewriter) => {
  const sources = [lanesOf(rewriter, op.lhs), lanesOf(rewriter, op.rhs)];
  rewriter.replace(
    op,
    fromLanes(rewriter, op.result.type, (index) => sources[index % 2](index >> 1)),
  );
});

const lowerDeinterleave = rewritePattern(vector.DeinterleaveOp, (op, rewriter) => {
  const lanes = lanesOf(rewriter, op.source);
  rewriter.replace(
    op,
    [0, 1].map((parity) => fromLanes(rewriter, op.res1.type, (index) => lanes(2 * index + parity))),
  );
});

/** Leaves 1-D shuffles, broadcasts of scalars to a row, and shape casts between 0-D and 1-D. */
export const rearrangePatterns: readonly RewritePattern[] = [
  lowerBroadcast,
  lowerShapeCast,
  lowerTranspose,
  lowerExtractSlice,
  lowerInsertSlice,
  lowerShuffle,
  lowerInterleave,
  lowerDeinterleave,
];
