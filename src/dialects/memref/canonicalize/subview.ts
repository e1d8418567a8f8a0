import {
  constantOf,
  type MatchResult,
  type MemRefType,
  NO_MATCH,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  sameElements,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { foldMixedList, knownConstant } from "../../mixed-values.ts";
import { replaceWithCast, sourceOfForgetfulCast } from "../cast-folding.ts";
import { checkInBounds, droppedDims, SubViewOp, sliceOf, sliceParts } from "../ops/index.ts";
import { inferSubViewType, type Slice, withoutDims } from "../types/subview.ts";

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

/** One list at a time, so that the offsets still fold where the sizes would reach out of bounds. */
const absorbConstants = rewritePattern(SubViewOp, (subview, rewriter) => {
  const slice = sliceOf(subview);
  for (const list of ["offsets", "sizes", "strides"] as const) {
    const folded = foldMixedList(slice[list], (constant) => list === "strides" || constant >= 0);
    if (!sameElements(folded, slice[list]))
      return refine(rewriter, subview, subview.source, { ...slice, [list]: folded });
  }
  return NO_MATCH;
});

const skipCast = rewritePattern(SubViewOp, (subview, rewriter) => {
  const source = sourceOfForgetfulCast(subview.source);
  if (!source || subview.op.operands.some(constantOf)) return NO_MATCH;
  return refine(rewriter, subview, source, sliceOf(subview));
});

const dropWholeView = rewritePattern(SubViewOp, (subview, rewriter) => {
  const { source, result } = subview;
  const { offsets, sizes, strides } = sliceOf(subview);
  const isWhole = (size: number, dim: number): boolean =>
    knownConstant(offsets[dim]) === 0 && knownConstant(sizes[dim]) === size && knownConstant(strides[dim]) === 1;
  if (source.type.rank !== result.type.rank || !source.type.shape.every(isWhole)) return NO_MATCH;
  replaceWithCast(rewriter, subview, source);
});

/** The canonicalisations of subview. */
export const subViewPatterns: readonly RewritePattern[] = [absorbConstants, skipCast, dropWholeView];
