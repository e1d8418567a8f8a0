import * as memref from "../../../dialects/memref/index.ts";
import { foldMixedList, knownConstant } from "../../../dialects/mixed-values.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  AffineExpr,
  type AffineMap,
  type MatchResult,
  type MemRefType,
  NO_MATCH,
  type Operation,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type Value,
  type VectorType,
} from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";
import { type Alias, aliasOf, resolveThroughSubView } from "./aliases.ts";
import { rewriteViews } from "./view-chains.ts";

/** The parts of an op that say where it reads or writes. Assigning to one changes the op. */
interface Access {
  readonly op: Operation;
  indices: readonly Value[];
}

interface VectorAccess extends Access {
  base: Value<MemRefType>;
}

function foldIntoScalarAccess(access: Access & { memref: Value<MemRefType> }, b: Rewriter): MatchResult {
  const alias = aliasOf(access.memref);
  if (!alias) return NO_MATCH;
  const indices = alias.resolve(b, access.indices, true);
  b.modify(access, () => Object.assign(access, { memref: alias.source, indices }));
}

/** Whether the last dimensions of the alias, along which a vector runs, are the last ones of its source too. */
function keepsVector({ source, sourceDims }: Alias, { shape }: VectorType): boolean {
  const { rank, strided } = source.type;
  const runsAlike = shape
    .toReversed()
    .every((size, i) => size === 1 || i >= sourceDims.length || sourceDims.at(-1 - i) === rank - 1 - i);
  return runsAlike && rank >= shape.length && (shape.every((size) => size === 1) || strided?.strides.at(-1) === 1);
}

function foldIntoVectorAccess(access: VectorAccess, moved: Value<VectorType>, b: Rewriter): MatchResult {
  const alias = aliasOf(access.base);
  if (!alias || !keepsVector(alias, moved.type)) return NO_MATCH;
  const indices = alias.resolve(b, access.indices, false);
  b.modify(access, () => Object.assign(access, { base: alias.source, indices }));
}

function hasUnitStrides(subview: Parameters<typeof memref.sliceOf>[0]): boolean {
  return memref.sliceOf(subview).strides.every((stride) => knownConstant(stride) === 1);
}

function foldIntoTransfer(
  transfer: VectorAccess & { permutation_map: AffineMap; readonly in_bounds: readonly boolean[] },
  b: Rewriter,
): MatchResult {
  const { base, permutation_map: map, op } = transfer;
  const subview = memref.SubViewOp.producerOf(base);
  const isExpandedRead = op.info === vector.TransferReadOp && memref.ExpandShapeOp.producerOf(base);
  const alias = (subview ? hasUnitStrides(subview) : isExpandedRead) ? aliasOf(base) : undefined;
  // The source ends elsewhere than the alias, so a transfer that may need padding stays.
  if (!alias || transfer.in_bounds.includes(false) || op.parentOp?.info === vector.MaskOp) return NO_MATCH;
  if (vector.transferDims(map).some((dim) => dim !== undefined && alias.sourceDims[dim] === undefined)) return NO_MATCH;
  if (base.type.rank === 0 && map.results.length > 0) return NO_MATCH;
  const dims = alias.sourceDims.map((dim) => (dim === undefined ? undefined : AffineExpr.dim(dim)));
  const permutation_map = map.replace(dims, [], alias.source.type.rank, 0);
  const indices = alias.resolve(b, transfer.indices, false);
  b.modify(transfer, () => Object.assign(transfer, { base: alias.source, indices, permutation_map }));
}

const mergeSubViews = rewritePattern(memref.SubViewOp, (outer, b) => {
  const inner = memref.SubViewOp.producerOf(outer.source);
  if (!inner || !hasUnitStrides(outer) || !hasUnitStrides(inner)) return NO_MATCH;
  const { offsets, sizes } = memref.sliceOf(outer);
  let next = 0;
  const slice = {
    offsets: foldMixedList(resolveThroughSubView(b, inner, offsets)),
    sizes: memref.droppedDims(inner).map((isDropped) => (isDropped ? 1 : sizes[next++])),
    strides: memref.sliceOf(inner).strides,
  };
  // Constants may have made the offset static, which the type must then show.
  const { type } = outer.result;
  const { offset } = memref.stridesAndOffset(memref.inferSubViewType(inner.source.type, slice));
  const declared = memref.stridesAndOffset(type);
  const result = offset === declared.offset ? type : memref.stridedLike(type, type.shape, { ...declared, offset });
  const merged = b.value(memref.SubViewOp, { source: inner.source, result, ...memref.sliceParts(slice) });
  b.replace(outer, memref.castTo(b, merged, type));
});

/** Make loads, stores and subviews reach through subview, expand_shape and collapse_shape to their source. */
const foldMemRefAliasPatterns: readonly RewritePattern[] = [
  rewritePattern(memref.LoadOp, foldIntoScalarAccess),
  rewritePattern(memref.StoreOp, foldIntoScalarAccess),
  rewritePattern(vector.LoadOp, (load, b) => foldIntoVectorAccess(load, load.result, b)),
  rewritePattern(vector.StoreOp, (store, b) => foldIntoVectorAccess(store, store.valueToStore, b)),
  rewritePattern(vector.MaskedLoadOp, (load, b) => foldIntoVectorAccess(load, load.result, b)),
  rewritePattern(vector.MaskedStoreOp, (store, b) => foldIntoVectorAccess(store, store.valueToStore, b)),
  rewritePattern(vector.TransferReadOp, (read, b) => (vector.isOnBuffer(read) ? foldIntoTransfer(read, b) : NO_MATCH)),
  rewritePattern(vector.TransferWriteOp, (write, b) =>
    vector.isOnBuffer(write) ? foldIntoTransfer(write, b) : NO_MATCH,
  ),
  mergeSubViews,
];

export const foldMemRefAliasOps = definePass("fold-memref-alias-ops", {
  summary: "Makes loads and stores reach through subview, expand_shape and collapse_shape to the memref behind them.",
  run: (op) => rewriteViews(op, foldMemRefAliasPatterns),
});
