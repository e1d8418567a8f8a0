// Moves constants and the sizes that casts know into slices.
import {
  constantOf,
  DYNAMIC,
  InsertionPoint,
  type MatchResult,
  NO_MATCH,
  type OpLike,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type Shape,
  type TensorType,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { staticPart } from "../../mixed-values.ts";
import { checkInBounds, keptDims, type Slice, sliceOf, sliceParts, withConstantsFolded } from "../../slices.ts";
import { castTo, extractSlice, insertSlice, replaceWithCast } from "../builders.ts";
import { asRefinement, sourceOfForgetfulCast } from "../casts.ts";
import { CastOp, droppedDims, ExtractSliceOp, InsertSliceOp, ParallelInsertSliceOp } from "../ops/index.ts";

/** `slice` with the sizes that `shape` has, which lacks the `dropped` dimensions. */
function withSizesOf(slice: Slice, dropped: readonly boolean[], shape: Shape): Slice {
  let kept = 0;
  const sizes = slice.sizes.map((size, dim) => {
    const known = dropped[dim] ? DYNAMIC : shape[kept++];
    return known === DYNAMIC ? size : known;
  });
  return { ...slice, sizes };
}

/** Replaces `target` with an extract that knows more of its source or slice, unless that shows it to be out of bounds. */
function refineExtract(
  rewriter: Rewriter,
  extract: ViewOf<typeof ExtractSliceOp>,
  source: Value<TensorType>,
  slice: Slice | undefined,
  target: OpLike = extract,
): MatchResult {
  if (!slice || checkInBounds(source.type.shape, slice)) return NO_MATCH;
  const shape = keptDims(slice.sizes.map(staticPart), droppedDims(extract, extract.result.type));
  replaceWithCast(rewriter, target, extractSlice(rewriter, source, slice, shape));
}

const extractWithConstants = rewritePattern(ExtractSliceOp, (extract, rewriter) =>
  refineExtract(rewriter, extract, extract.source, withConstantsFolded(sliceOf(extract))),
);

const extractOfCast = rewritePattern(ExtractSliceOp, (extract, rewriter) => {
  const source = sourceOfForgetfulCast(extract.source);
  if (!source || extract.op.operands.some(constantOf)) return NO_MATCH;
  return refineExtract(rewriter, extract, source, sliceOf(extract));
});

const castOfExtract = rewritePattern(CastOp, (cast, rewriter) => {
  const [extract, type] = [ExtractSliceOp.producerOf(cast.source), asRefinement(cast)];
  if (!extract || !type) return NO_MATCH;
  const slice = withSizesOf(sliceOf(extract), droppedDims(extract, extract.result.type), type.shape);
  return refineExtract(rewriter, extract, extract.source, slice, cast);
});

type Insertion = ViewOf<typeof InsertSliceOp> | ViewOf<typeof ParallelInsertSliceOp>;

/** The same for an insert. Its source is cast to the sizes of the new slice. */
function refineInsert(
  rewriter: Rewriter,
  insert: Insertion,
  source: Value,
  dest: Value<TensorType>,
  slice: Slice | undefined,
): MatchResult {
  if (!slice || checkInBounds(dest.type.shape, slice)) return NO_MATCH;
  const { op } = insert;
  const shape = keptDims(slice.sizes.map(staticPart), droppedDims(insert, insert.source.type));
  const cast = (): Value => castTo(rewriter, source, insert.source.type.with({ shape }));
  if (op.info === InsertSliceOp) return replaceWithCast(rewriter, op, insertSlice(rewriter, cast(), dest, slice));
  // Only insertions may stand in the terminator of an `scf.forall`.
  const part = rewriter.at(InsertionPoint.before(op.parentOp ?? op), cast);
  rewriter.replaceWithNew(op, ParallelInsertSliceOp, { source: part, dest, ...sliceParts(slice) });
}

function insertWithConstants(insert: Insertion, rewriter: Rewriter): MatchResult {
  return refineInsert(rewriter, insert, insert.source, insert.dest, withConstantsFolded(sliceOf(insert)));
}

function insertOfCasts(insert: Insertion, rewriter: Rewriter): MatchResult {
  const [source, dest] = [insert.source, insert.dest].map(sourceOfForgetfulCast);
  if (!(source ?? dest) || insert.op.operands.some(constantOf)) return NO_MATCH;
  const part = source ?? insert.source;
  const slice = withSizesOf(sliceOf(insert), droppedDims(insert, insert.source.type), part.type.shape);
  return refineInsert(rewriter, insert, part, dest ?? insert.dest, slice);
}

/** The canonicalisations of the ops on slices. */
export const slicePatterns: readonly RewritePattern[] = [
  extractWithConstants,
  extractOfCast,
  castOfExtract,
  ...[insertWithConstants, insertOfCasts].flatMap((rewrite) => [
    rewritePattern(InsertSliceOp, rewrite),
    rewritePattern(ParallelInsertSliceOp, rewrite),
  ]),
];
