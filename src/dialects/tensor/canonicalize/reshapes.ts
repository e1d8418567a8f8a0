// Joins casts and reshapes, and moves what types know across them.
import {
  DYNAMIC,
  type MatchResult,
  NO_MATCH,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  TensorType,
  type Type,
  type ViewOf,
} from "../../../ir/index.ts";
import { foldMixedList, type Mixed, staticPart } from "../../mixed-values.ts";
import { collapsedShape, outputShapeOf } from "../../reassociation.ts";
import { regroupingPatterns } from "../../regrouping.ts";
import { couldBeEqual, shapesAgree } from "../../shapes.ts";
import { castTo, collapseShape, expandShape, replaceWithCast } from "../builders.ts";
import { sourceOfForgetfulCast } from "../casts.ts";
import { BitcastOp, CastOp, CollapseShapeOp, ExpandShapeOp, FromElementsOp, SplatOp } from "../ops/index.ts";

/** Whether `middle` asserts a rank or a size that neither of the others has. */
function assertsMore(middle: Type, ...others: readonly Type[]): boolean {
  if (!(middle instanceof TensorType)) return false;
  const ranked = others.filter((type) => type instanceof TensorType);
  const isNew = (size: number, dim: number): boolean =>
    size !== DYNAMIC && ranked.every((type) => type.isDynamicDim(dim));
  return ranked.length === 0 || middle.shape.some(isNew);
}

const castOfCast = rewritePattern(CastOp, ({ op, source: middle, dest }, rewriter) => {
  const source = CastOp.producerOf(middle)?.source;
  if (!source || !shapesAgree(source.type, dest.type) || assertsMore(middle.type, source.type, dest.type))
    return NO_MATCH;
  replaceWithCast(rewriter, op, source);
});

const bitcastOfBitcast = rewritePattern(BitcastOp, ({ op, source: middle, dest }, rewriter) => {
  const source = BitcastOp.producerOf(middle)?.source;
  if (!source || !shapesAgree(source.type, dest.type)) return NO_MATCH;
  rewriter.replaceWithNew(op, BitcastOp, { source, dest: dest.type });
});

const collapseOfCast = rewritePattern(CollapseShapeOp, ({ op, src, reassociation, result }, rewriter) => {
  const source = sourceOfForgetfulCast(src);
  if (!source || !couldBeEqual(collapsedShape(source.type.shape, reassociation), result.type.shape)) return NO_MATCH;
  replaceWithCast(rewriter, op, collapseShape(rewriter, source, reassociation));
});

/** A size that is a constant moves into the type, where the cast's source knows the size of the whole group. */
const expandOfCast = rewritePattern(ExpandShapeOp, (expand, rewriter) => {
  const { src, reassociation, result } = expand;
  const source = sourceOfForgetfulCast(src);
  if (!source) return NO_MATCH;
  const given = outputShapeOf(expand);
  const folded = foldMixedList(given, (size) => size >= 0);
  const sizes: Mixed[] = reassociation.flatMap((group, i) =>
    group.map((dim) => (source.type.isDynamicDim(i) ? given : folded)[dim]),
  );
  const shape = sizes.map(staticPart);
  const merged = collapsedShape(shape, reassociation);
  const gains = merged.some((size, dim) => size !== src.type.shape[dim]);
  if (!gains || !couldBeEqual(merged, source.type.shape) || !couldBeEqual(shape, result.type.shape)) return NO_MATCH;
  const input = castTo(rewriter, src, src.type.with({ shape: merged }));
  replaceWithCast(rewriter, expand, expandShape(rewriter, input, reassociation, sizes));
});

function regroupScalars(
  { op, src, result: { type } }: ViewOf<typeof CollapseShapeOp> | ViewOf<typeof ExpandShapeOp>,
  rewriter: Rewriter,
): MatchResult {
  const [input, elements] = [SplatOp.producerOf(src)?.input, FromElementsOp.producerOf(src)?.elements];
  if (input && type.hasStaticShape) rewriter.replaceWithNew(op, SplatOp, { input, aggregate: type });
  else if (elements) rewriter.replaceWithNew(op, FromElementsOp, { elements, result: type });
  else return NO_MATCH;
}

/** The canonicalisations of cast, bitcast, expand_shape and collapse_shape. */
export const reshapePatterns: readonly RewritePattern[] = [
  castOfCast,
  bitcastOfBitcast,
  ...regroupingPatterns({ CollapseShapeOp, ExpandShapeOp, isDense: () => true, replaceWithCast }),
  collapseOfCast,
  expandOfCast,
  rewritePattern(CollapseShapeOp, regroupScalars),
  rewritePattern(ExpandShapeOp, regroupScalars),
];
