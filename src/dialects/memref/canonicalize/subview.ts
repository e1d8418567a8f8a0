import {
  constantOf,
  type MatchResult,
  type MemRefType,
  NO_MATCH,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { checkInBounds, isWholeSlice, type Slice, sliceOf, sliceParts, withConstantsFolded } from "../../slices.ts";
import { replaceWithCast, sourceOfForgetfulCast } from "../cast-folding.ts";
import { droppedDims, SubViewOp } from "../ops/index.ts";
import { inferSubViewType, withoutDims } from "../types/subview.ts";

/** Replaces a subview with one that knows more of its source or slice, unless that shows it to be out of bounds. */
function refine(
  rewriter: Rewriter,
  subview: ViewOf<typeof SubViewOp>,
  source: Value<MemRefType>,
  slice: Slice,
): MatchResult {
  // MLIR takes a stride of zero in the text, but never infers a type from one.
  if (checkInBounds(source.type.shape, slice) || slice.strides.includes(0)) return NO_MATCH;
  const result = withoutDims(inferSubViewType(source.type, slice), droppedDims(subview));
  replaceWithCast(rewriter, subview, rewriter.value(SubViewOp, { source, result, ...sliceParts(slice) }));
}

const absorbConstants = rewritePattern(SubViewOp, (subview, rewriter) => {
  const slice = withConstantsFolded(sliceOf(subview));
  return slice ? refine(rewriter, subview, subview.source, slice) : NO_MATCH;
});

const skipCast = rewritePattern(SubViewOp, (subview, rewriter) => {
  const source = sourceOfForgetfulCast(subview.source);
  if (!source || subview.op.operands.some(constantOf)) return NO_MATCH;
  return refine(rewriter, subview, source, sliceOf(subview));
});

const dropWholeView = rewritePattern(SubViewOp, (subview, rewriter) => {
  const { source, result } = subview;
  if (source.type.rank !== result.type.rank || !isWholeSlice(source.type.shape, sliceOf(subview))) return NO_MATCH;
  replaceWithCast(rewriter, subview, source);
});

/** The canonicalisations of subview. */
export const subViewPatterns: readonly RewritePattern[] = [absorbConstants, skipCast, dropWholeView];
