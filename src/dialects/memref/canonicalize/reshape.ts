// Joins two reshapes into one, and moves casts below reshapes.

import {
  InsertionPoint,
  MemRefType,
  NO_MATCH,
  type Operation,
  type RewritePattern,
  rewritePattern,
  sameElements,
  type Value,
} from "../../../ir/index.ts";
import { foldMixedList, staticPart } from "../../mixed-values.ts";
import { collapsedShape, outputShapeOf } from "../../reassociation.ts";
import { regroupingPatterns } from "../../regrouping.ts";
import { expandShape, loadSize } from "../builders.ts";
import { replaceWithCast, sourceOfForgetfulCast } from "../cast-folding.ts";
import { CollapseShapeOp, DimOp, ExpandShapeOp, ReshapeOp } from "../ops/index.ts";
import { canCast, hasIdentityLayout } from "../types/layouts.ts";
import { inferCollapsedType } from "../types/reshape.ts";

function isDense(src: Value): boolean {
  return src.is(MemRefType) && hasIdentityLayout(src.type);
}

const expandOfCast = rewritePattern(ExpandShapeOp, (expand, rewriter) => {
  const src = sourceOfForgetfulCast(expand.src);
  if (!src) return NO_MATCH;
  const sizes = foldMixedList(outputShapeOf(expand), (size) => size >= 0);
  if (!sameElements(collapsedShape(sizes.map(staticPart), expand.reassociation), src.type.shape)) return NO_MATCH;
  replaceWithCast(rewriter, expand, expandShape(rewriter, src, expand.reassociation, sizes));
});

const collapseOfCast = rewritePattern(CollapseShapeOp, (collapse, rewriter) => {
  const { reassociation } = collapse;
  const src = sourceOfForgetfulCast(collapse.src);
  const result = src && inferCollapsedType(src.type, reassociation);
  if (!result || !canCast(result, collapse.result.type)) return NO_MATCH;
  replaceWithCast(rewriter, collapse, rewriter.value(CollapseShapeOp, { src, reassociation, result }));
});

/** Whether `value`, which `user` has, is also there at `earlier`, an op that `user` depends on. Errs towards no. */
function isDefinedBefore(value: Value, earlier: Operation, user: Operation): boolean {
  if (value.block === earlier.block) return !value.definingOp || value.definingOp.isBefore(earlier);
  return user.block === earlier.block || value.region?.contains(earlier.parentOp?.parentRegion) === true;
}

/** Reads the size from the shape, right at the reshape, because the shape may be written to later. */
const dimOfReshape = rewritePattern(DimOp, ({ op, source, index }, rewriter) => {
  const reshape = ReshapeOp.producerOf(source);
  if (!reshape || !isDefinedBefore(index, reshape.op, op)) return NO_MATCH;
  rewriter.point = InsertionPoint.after(reshape.op);
  rewriter.replace(op, loadSize(rewriter, reshape.shape, index));
});

/** The canonicalisations of expand_shape and collapse_shape, and of the dim of a reshape. */
export const reshapePatterns: readonly RewritePattern[] = [
  ...regroupingPatterns({ CollapseShapeOp, ExpandShapeOp, isDense, replaceWithCast }),
  expandOfCast,
  collapseOfCast,
  dimOfReshape,
];
