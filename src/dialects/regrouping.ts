// Joins two of `expand_shape` and `collapse_shape` into one, whether they work on memrefs or on tensors.
import {
  type Builder,
  type Explicit,
  type FoldOutcome,
  type IndexType,
  NO_MATCH,
  type OpDefinition,
  type OpLike,
  type PropertyKind,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type Shape,
  type ShapedType,
  type Signature,
  sameElements,
  type TypeRule,
  type Value,
  type ViewOf,
} from "../ir/index.ts";
import * as arith from "./arith/index.ts";
import { foldMixed, type Mixed, splitMixed } from "./mixed-values.ts";
import {
  hasAtMostOneUnknown,
  inferReassociation,
  outputShapeOf,
  outputShapeParts,
  type Reassociation,
} from "./reassociation.ts";

type Regrouping<Operands = unknown, Properties = unknown> = OpDefinition<
  Signature<
    { src: Explicit<ShapedType> } & Operands,
    { result: Explicit<ShapedType> },
    { reassociation: PropertyKind<Reassociation> } & Properties
  >
>;

/** The two ops of one dialect. */
export interface RegroupingOps {
  readonly CollapseShapeOp: Regrouping;
  readonly ExpandShapeOp: Regrouping<
    { output_shape: TypeRule<IndexType, "variadic"> },
    { static_output_shape: PropertyKind<readonly number[]> }
  >;
  /** Whether any dimensions of `src` can be merged. */
  isDense(src: Value): boolean;
  replaceWithCast(rewriter: Rewriter, target: OpLike, replacement: Value): void;
}

function sameGroups(a: Reassociation, b: Reassociation): boolean {
  return a.length === b.length && a.every((group, i) => sameElements(group, b[i]));
}

/** Folds a reshape that changes nothing, or that undoes `inverse`. */
export function foldRegrouping(
  { src, result: { type }, reassociation }: ViewOf<Regrouping>,
  inverse: ViewOf<Regrouping> | undefined,
): FoldOutcome {
  if (src.type === type) return src;
  if (inverse?.src.type !== type) return undefined;
  if (hasAtMostOneUnknown(type.shape)) return inverse.src;
  if (!sameGroups(reassociation, inverse.reassociation)) return undefined;
  const isRestored = (group: readonly number[]): boolean => hasAtMostOneUnknown(group.map((dim) => type.shape[dim]));
  return type.rank < src.type.rank || reassociation.every(isRestored) ? inverse.src : undefined;
}

/** The groups of `fine` that each group of `coarse` stands for, joined. */
function joinGroups(coarse: Reassociation, fine: Reassociation): Reassociation {
  return coarse.map((group) => group.flatMap((dim) => fine[dim]));
}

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

/** The patterns for a reshape of a reshape. */
export function regroupingPatterns({
  CollapseShapeOp,
  ExpandShapeOp,
  isDense,
  replaceWithCast,
}: RegroupingOps): RewritePattern[] {
  /** Without `sizes`, the new op is a collapse. */
  const regroup = (
    rewriter: Rewriter,
    outer: ViewOf<Regrouping>,
    src: Value,
    reassociation: Reassociation,
    sizes?: readonly Mixed[],
  ): void => {
    const parts = { src, reassociation, result: outer.result.type };
    if (sizes) rewriter.replaceWithNew(outer, ExpandShapeOp, { ...parts, ...outputShapeParts(sizes) });
    else rewriter.replaceWithNew(outer, CollapseShapeOp, parts);
  };

  const expandOfExpand = rewritePattern(ExpandShapeOp, (outer, rewriter) => {
    const inner = ExpandShapeOp.producerOf(outer.src);
    if (!inner || !isDense(inner.src)) return NO_MATCH;
    regroup(rewriter, outer, inner.src, joinGroups(inner.reassociation, outer.reassociation), outputShapeOf(outer));
  });

  const collapseOfCollapse = rewritePattern(CollapseShapeOp, (outer, rewriter) => {
    const inner = CollapseShapeOp.producerOf(outer.src);
    if (!inner || !isDense(inner.src)) return NO_MATCH;
    regroup(rewriter, outer, inner.src, joinGroups(outer.reassociation, inner.reassociation));
  });

  const collapseOfExpand = rewritePattern(CollapseShapeOp, (collapse, rewriter) => {
    const expand = ExpandShapeOp.producerOf(collapse.src);
    const { type } = collapse.result;
    if (!expand || !isDense(expand.src) || expand.src.type === type) return NO_MATCH;
    const { src } = expand;
    const [coarse, fine] = src.type.rank > type.rank ? [collapse, expand] : [expand, collapse];
    const reassociation = nestGroups(coarse.reassociation, fine.reassociation);
    if (!reassociation) return NO_MATCH;
    if (src.type.rank === type.rank) return replaceWithCast(rewriter, collapse, src);
    if (src.type.rank > type.rank) return regroup(rewriter, collapse, src, reassociation);
    const parts = outputShapeOf(expand);
    const sizes = collapse.reassociation.map((group) =>
      product(
        rewriter,
        group.map((dim) => parts[dim]),
      ),
    );
    regroup(rewriter, collapse, src, reassociation, sizes);
  });

  const expandOfCollapse = rewritePattern(ExpandShapeOp, (expand, rewriter) => {
    const collapse = CollapseShapeOp.producerOf(expand.src);
    const { type } = expand.result;
    if (!collapse || !isDense(collapse.src) || collapse.src.type.rank === type.rank) return NO_MATCH;
    const { src } = collapse;
    const before = { shape: src.type.shape, groups: collapse.reassociation };
    const after = { shape: type.shape, groups: expand.reassociation };
    const shrinks = src.type.rank > type.rank;
    const reassociation = shrinks ? collapseDirectly(before, after) : collapseDirectly(after, before);
    if (!reassociation) return NO_MATCH;
    regroup(rewriter, expand, src, reassociation, shrinks ? undefined : outputShapeOf(expand));
  });

  return [expandOfExpand, expandOfCollapse, collapseOfCollapse, collapseOfExpand];
}
