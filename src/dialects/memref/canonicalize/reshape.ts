// Joins two reshapes into one, and moves casts below reshapes.
import {
  type Builder,
  InsertionPoint,
  type MemRefType,
  NO_MATCH,
  type Operation,
  type RewritePattern,
  rewritePattern,
  type Shape,
  sameElements,
  type Value,
} from "../../../ir/index.ts";
import * as arith from "../../arith/index.ts";
import { foldMixed, foldMixedList, type Mixed, splitMixed, staticPart } from "../../mixed-values.ts";
import { expandShape, loadSize } from "../builders.ts";
import { replaceWithCast, sourceOfForgetfulCast } from "../cast-folding.ts";
import { CollapseShapeOp, DimOp, ExpandShapeOp, outputShapeOf, ReshapeOp } from "../ops/index.ts";
import { canCast, hasIdentityLayout } from "../types/layouts.ts";
import {
  collapsedShape,
  hasAtMostOneUnknown,
  inferCollapsedType,
  inferReassociation,
  type Reassociation,
} from "../types/reshape.ts";

function isDense({ src }: { src: Value<MemRefType> }): boolean {
  return hasIdentityLayout(src.type);
}

/** The groups of `fine` that each group of `coarse` stands for, joined. */
function joinGroups(coarse: Reassociation, fine: Reassociation): Reassociation {
  return coarse.map((group) => group.flatMap((dim) => fine[dim]));
}

const expandOfExpand = rewritePattern(ExpandShapeOp, (outer, rewriter) => {
  const inner = ExpandShapeOp.producerOf(outer.src);
  if (!inner || !isDense(inner)) return NO_MATCH;
  const reassociation = joinGroups(inner.reassociation, outer.reassociation);
  rewriter.replace(outer, expandShape(rewriter, inner.src, reassociation, outputShapeOf(outer), outer.result.type));
});

const collapseOfCollapse = rewritePattern(CollapseShapeOp, (outer, rewriter) => {
  const inner = CollapseShapeOp.producerOf(outer.src);
  if (!inner || !isDense(inner)) return NO_MATCH;
  const reassociation = joinGroups(outer.reassociation, inner.reassociation);
  rewriter.replaceWithNew(outer, CollapseShapeOp, { src: inner.src, reassociation, result: outer.result.type });
});

/** Of two groupings of the same dimensions, which groups of `fine` make up each of `coarse`; nothing if one is cut. */
function nestGroups(coarse: Reassociation, fine: Reassociation): Reassociation | undefined {
  const nested = coarse.map((group) =>
    fine.flatMap((part, i) => (part.every((dim) => group.includes(dim)) ? [i] : [])),
  );
  return coarse.length === 0 || nested.flat().length === fine.length ? nested : undefined;
}

function product(builder: Builder, factors: readonly Mixed[]): Mixed {
  const folded = factors.map(foldMixed);
  const constant = folded.reduce<number>((total, factor) => (typeof factor === "number" ? total * factor : total), 1);
  const { dynamics } = splitMixed(folded);
  if (dynamics.length === 0) return constant;
  const multiply = (lhs: Value, rhs: Value): Value => builder.value(arith.MulIOp, { lhs, rhs });
  const unknown = dynamics.reduce(multiply);
  return constant === 1 ? unknown : multiply(unknown, arith.constantIndex(builder, constant));
}

const collapseOfExpand = rewritePattern(CollapseShapeOp, (collapse, rewriter) => {
  const expand = ExpandShapeOp.producerOf(collapse.src);
  const { type } = collapse.result;
  if (!expand || !isDense(expand) || expand.src.type === type) return NO_MATCH;
  const { src } = expand;
  const [coarse, fine] = src.type.rank > type.rank ? [collapse, expand] : [expand, collapse];
  const reassociation = nestGroups(coarse.reassociation, fine.reassociation);
  if (!reassociation) return NO_MATCH;
  if (src.type.rank === type.rank) return replaceWithCast(rewriter, collapse, src);
  if (src.type.rank > type.rank)
    return rewriter.replace(collapse, rewriter.value(CollapseShapeOp, { src, reassociation, result: type }));
  const parts = outputShapeOf(expand);
  const sizes = collapse.reassociation.map((group) =>
    product(
      rewriter,
      group.map((dim) => parts[dim]),
    ),
  );
  rewriter.replace(collapse, expandShape(rewriter, src, reassociation, sizes, type));
});

/** A shape, and the groups of its dimensions that each make one dimension of a shape in between. */
interface Grouped {
  readonly shape: Shape;
  readonly groups: Reassociation;
}

/** How `larger` collapses straight into `smaller`, group by group, if the sizes in their types tell. */
function collapseDirectly(larger: Grouped, smaller: Grouped): Reassociation | undefined {
  if (larger.groups.length === 0) return inferReassociation(larger.shape, smaller.shape);
  const direct: number[][] = [];
  for (const [i, dims] of larger.groups.entries()) {
    const [from, to] = [larger, smaller].map(({ shape, groups }) => groups[i].map((dim) => shape[dim]));
    const groups = hasAtMostOneUnknown(from) || hasAtMostOneUnknown(to) ? inferReassociation(from, to) : undefined;
    if (!groups) return undefined;
    direct.push(...groups.map((group) => group.map((dim) => dims[dim])));
  }
  return direct;
}

const expandOfCollapse = rewritePattern(ExpandShapeOp, (expand, rewriter) => {
  const collapse = CollapseShapeOp.producerOf(expand.src);
  const { type } = expand.result;
  if (!collapse || !isDense(collapse) || collapse.src.type.rank === type.rank) return NO_MATCH;
  const { src } = collapse;
  const before = { shape: src.type.shape, groups: collapse.reassociation };
  const after = { shape: type.shape, groups: expand.reassociation };
  const shrinks = src.type.rank > type.rank;
  const reassociation = shrinks ? collapseDirectly(before, after) : collapseDirectly(after, before);
  if (!reassociation) return NO_MATCH;
  rewriter.replace(
    expand,
    shrinks
      ? rewriter.value(CollapseShapeOp, { src, reassociation, result: type })
      : expandShape(rewriter, src, reassociation, outputShapeOf(expand), type),
  );
});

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
  expandOfExpand,
  expandOfCollapse,
  expandOfCast,
  collapseOfCollapse,
  collapseOfExpand,
  collapseOfCast,
  dimOfReshape,
];
