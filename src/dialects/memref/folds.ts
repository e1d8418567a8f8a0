import {
  Builder,
  DYNAMIC,
  defineFold,
  type Fold,
  type FoldOutcome,
  IN_PLACE,
  IntegerAttr,
  MemRefType,
  type Operation,
  sameElements,
  type Value,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { knownConstant, type Mixed, mergeMixed } from "../mixed-values.ts";
import { foldRegrouping } from "../regrouping.ts";
import { shapesAgree } from "../shapes.ts";
import { keptDims, sliceOf } from "../slices.ts";
import { foldMemRefCasts, sourceOfForgetfulCast } from "./cast-folding.ts";
import * as ops from "./ops/index.ts";
import { canCast, isFullyStatic, stridesAndOffset } from "./types/layouts.ts";

const isZero = (entry: Mixed): boolean => knownConstant(entry) === 0;

/** Points the first operand of `op` at `source`, if there is one. */
function readFrom(op: Operation, source: Value | undefined): FoldOutcome {
  if (!source) return undefined;
  op.operandUses[0].set(source);
  return IN_PLACE;
}

/** The sizes that the op which made `memref` was given. */
function sizesAtCreation(memref: Value<MemRefType>): readonly Mixed[] | undefined {
  const subview = ops.SubViewOp.producerOf(memref);
  if (subview) return keptDims(sliceOf(subview).sizes, ops.droppedDims(subview));
  const allocation = ops.AllocOp.producerOf(memref) ?? ops.AllocaOp.producerOf(memref);
  const dynamicSizes = allocation?.dynamicSizes ?? ops.ViewOp.producerOf(memref)?.sizes;
  return dynamicSizes && mergeMixed(memref.type.shape, dynamicSizes);
}

const foldDim = defineFold(ops.DimOp, ({ op, source, index }) => {
  const dim = knownConstant(index) ?? -1;
  if (!source.is(MemRefType) || dim < 0 || dim >= source.type.rank) return undefined;
  const size = source.type.isDynamicDim(dim) ? sizesAtCreation(source)?.[dim] : source.type.shape[dim];
  return typeof size === "number" ? IntegerAttr.get(op.context.index, size) : (size ?? foldMemRefCasts(op));
});

/** The buffer is never a constant, so the op stays. That is why this fold, alone, makes the constants itself. */
const foldMetadata = defineFold(ops.ExtractStridedMetadataOp, ({ op, source }) => {
  const { strides, offset } = stridesAndOffset(source.type);
  let outcome: FoldOutcome;
  for (const [i, extent] of [offset, ...source.type.shape, ...strides].entries()) {
    const result = op.results[1 + i];
    if (extent === DYNAMIC || !result.hasUses) continue;
    result.replaceAllUsesWith(arith.constantIndex(Builder.before(op), extent));
    outcome = IN_PLACE;
  }
  return foldMemRefCasts(op) ?? outcome;
});

const foldCast = defineFold(ops.CastOp, ({ op, source, dest }) => {
  if (source.type === dest.type) return source;
  const original = ops.CastOp.producerOf(source)?.source;
  // Two casts may contradict each other in code that never runs, which must stay valid.
  return original && canCast(original.type, dest.type) ? foldMemRefCasts(op) : undefined;
});

const foldCopy = defineFold(ops.CopyOp, (copy) => {
  const [source, target] = [copy.source, copy.target].map(sourceOfForgetfulCast);
  if (!(source ?? target) || !shapesAgree((source ?? copy.source).type, (target ?? copy.target).type)) return undefined;
  copy.op.setOperands([source ?? copy.source, target ?? copy.target]);
  return IN_PLACE;
});

const foldReinterpretCast = defineFold(ops.ReinterpretCastOp, ({ op, source, result, static_offsets }) => {
  const subview = ops.SubViewOp.producerOf(source);
  const view =
    ops.ReinterpretCastOp.producerOf(source) ??
    ops.CastOp.producerOf(source) ??
    (subview && sliceOf(subview).offsets.every(isZero) ? subview : undefined);
  if (view) return readFrom(op, view.source);
  return source.type === result.type && isFullyStatic(result.type) && static_offsets[0] === 0 ? source : undefined;
});

const foldSubView = defineFold(ops.SubViewOp, (subview) => {
  const { source, result } = subview;
  if (source.type !== result.type) return undefined;
  if (isFullyStatic(result.type)) return source;
  const inner = ops.SubViewOp.producerOf(source);
  const { offsets, sizes, strides } = sliceOf(subview);
  const isWhole = offsets.every(isZero) && strides.every((stride) => knownConstant(stride) === 1);
  return inner && isWhole && sameElements(sizes, sliceOf(inner).sizes) ? source : undefined;
});

const foldTranspose = defineFold(ops.TransposeOp, (transpose) => {
  if (transpose.permutation.isIdentity && transpose.in.type === transpose.result.type) return transpose.in;
  const inner = ops.TransposeOp.producerOf(transpose.in);
  if (inner) transpose.permutation = transpose.permutation.compose(inner.permutation);
  return readFrom(transpose.op, inner?.in);
});

/** The folds of the dialect's ops. */
export const folds: readonly Fold[] = [
  ...[ops.LoadOp, ops.PrefetchOp, ops.AtomicRMWOp, ops.DeallocOp, ops.DmaStartOp, ops.DmaWaitOp].map(
    (root): Fold => ({ root, folder: foldMemRefCasts }),
  ),
  defineFold(ops.StoreOp, ({ op, value }) => foldMemRefCasts(op, value)),
  foldCopy,
  foldDim,
  defineFold(ops.RankOp, ({ op, memref }) =>
    memref.is(MemRefType) ? IntegerAttr.get(op.context.index, memref.type.rank) : undefined,
  ),
  foldMetadata,
  foldCast,
  defineFold(ops.MemorySpaceCastOp, ({ op, source, dest }) =>
    source.type === dest.type ? source : readFrom(op, ops.MemorySpaceCastOp.producerOf(source)?.source),
  ),
  defineFold(ops.AssumeAlignmentOp, ({ memref, alignment }) =>
    ops.AssumeAlignmentOp.producerOf(memref)?.alignment === alignment ? memref : undefined,
  ),
  foldReinterpretCast,
  foldSubView,
  defineFold(ops.ExpandShapeOp, (expand) => foldRegrouping(expand, ops.CollapseShapeOp.producerOf(expand.src))),
  defineFold(ops.CollapseShapeOp, (collapse) => foldRegrouping(collapse, ops.ExpandShapeOp.producerOf(collapse.src))),
  foldTranspose,
  defineFold(ops.ViewOp, ({ source, byte_shift, result }) =>
    source.type === result.type && result.type.hasStaticShape && isZero(byte_shift) ? source : undefined,
  ),
];
