import {
  DYNAMIC,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  sameElements,
  type ViewOf,
} from "../../../ir/index.ts";
import { foldMixed, foldMixedList, type Mixed } from "../../mixed-values.ts";
import { type Slice, sliceOf } from "../../slices.ts";
import { reinterpretCast } from "../builders.ts";
import { replaceWithCast } from "../cast-folding.ts";
import { ExtractStridedMetadataOp, ReinterpretCastOp } from "../ops/index.ts";
import { stridesAndOffset } from "../types/layouts.ts";

function flatten({ offsets, sizes, strides }: Slice): Mixed[] {
  return [...offsets, ...sizes, ...strides];
}

/** The offset, sizes and strides that the op gives, as numbers where its source's type has them. */
function extractedEntries({ op, source: { type } }: ViewOf<typeof ExtractStridedMetadataOp>): Mixed[] {
  const { strides, offset } = stridesAndOffset(type);
  return [offset, ...type.shape, ...strides].map((extent, i) => (extent === DYNAMIC ? op.results[1 + i] : extent));
}

/** A memref that is taken apart and put together again is itself; in any other layout, it still has the same buffer. */
const skipExtraction = rewritePattern(ReinterpretCastOp, (cast, rewriter) => {
  const metadata = ExtractStridedMetadataOp.producerOf(cast.source);
  if (!metadata) return NO_MATCH;
  const isUnchanged = sameElements(flatten(sliceOf(cast)).map(foldMixed), extractedEntries(metadata));
  if (isUnchanged) return replaceWithCast(rewriter, cast, metadata.source);
  rewriter.modify(cast, () => {
    cast.source = metadata.source;
  });
});

const absorbConstants = rewritePattern(ReinterpretCastOp, (cast, rewriter) => {
  const given = sliceOf(cast);
  const folded = {
    offsets: foldMixedList(given.offsets, (offset) => offset >= 0),
    sizes: foldMixedList(given.sizes, (size) => size >= 0),
    strides: foldMixedList(given.strides),
  };
  if (sameElements(flatten(folded), flatten(given))) return NO_MATCH;
  replaceWithCast(rewriter, cast, reinterpretCast(rewriter, cast.source, folded));
});

/** The canonicalisations of reinterpret_cast. */
export const reinterpretCastPatterns: readonly RewritePattern[] = [skipExtraction, absorbConstants];
