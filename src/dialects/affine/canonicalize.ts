import {
  AffineMapAttr,
  AffineVariable,
  Flattener,
  InsertionPoint,
  IRMapping,
  type LinearForm,
  type MatchResult,
  NO_MATCH,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  sumOf,
  withoutRepeatedResults,
} from "../../ir/index.ts";
import { type AppliedMap, operandFor, sameAppliedMap } from "./applied-map.ts";
import { canonicalizeMapAndOperands, composeMapAndOperands, LARGEST_COMPOSITION, MapInputs } from "./compose.ts";
import { AffineIfOp } from "./control-ops.ts";
import { AffineApplyOp, AffineMaxOp, AffineMinOp, type Extremum } from "./map-ops.ts";
import {
  type AffineAccess,
  AffineLoadOp,
  AffinePrefetchOp,
  AffineStoreOp,
  AffineVectorLoadOp,
  AffineVectorStoreOp,
} from "./memory-ops.ts";
import { simplifyWithRanges } from "./ranges.ts";

function simplified(applied: AppliedMap): AppliedMap {
  const composed = canonicalizeMapAndOperands(composeMapAndOperands(applied));
  return { ...composed, map: simplifyWithRanges(composed) };
}

/** Gives `op` what `change` makes of its map and of the operands for it, which are its last. */
function changeMap(
  { op, map }: Pick<AffineAccess, "op" | "map">,
  rewriter: Rewriter,
  change: (applied: AppliedMap) => AppliedMap,
): MatchResult {
  const others = op.operands;
  const old = { map, operands: others.splice(others.length - map.inputCount) };
  const changed = change(old);
  if (sameAppliedMap(changed, old)) return NO_MATCH;
  // A new op, and not a change in place, so that the users and the old operands are looked at again.
  const copy = new IRMapping().cloneOp(op);
  copy.setOperands([...others, ...changed.operands]);
  copy.setAttribute("map", AffineMapAttr.get(op.context, changed.map));
  copy.attributes = op.context.emptyDictionary;
  rewriter.replace(op, rewriter.insert(copy).results);
}

function simplifyMap(view: Pick<AffineAccess, "op" | "map">, rewriter: Rewriter): MatchResult {
  return changeMap(view, rewriter, simplified);
}

/** `min(a, min(b, c))` is `min(a, b, c)`. */
function mergeNested(kind: Extremum, applied: AppliedMap): AppliedMap {
  const producers = applied.map.results.map((expr) =>
    expr instanceof AffineVariable ? kind.producerOf(operandFor(applied, expr)) : undefined,
  );
  if (sumOf(producers.map((producer) => producer?.map.results.length ?? 1)) > LARGEST_COMPOSITION) return applied;
  const inputs = new MapInputs();
  const own = inputs.absorb(applied).filter((_, i) => !producers[i]);
  return inputs.finish([...own, ...producers.flatMap((producer) => (producer ? inputs.absorb(producer) : []))]);
}

function compareForms(a: LinearForm, b: LinearForm): number {
  for (let i = 0; i < Math.max(a.coefficients.length, b.coefficients.length); i++) {
    const difference = (a.coefficients[i] ?? 0n) - (b.coefficients[i] ?? 0n);
    if (difference !== 0n) return Number(difference);
  }
  return Number(a.constant - b.constant);
}

/** Orders linear results by their coefficients, so that equal ops look alike. */
function sortResults(applied: AppliedMap): AppliedMap {
  const { map, operands } = applied;
  const flattener = new Flattener(map.dimCount, map.symbolCount);
  const forms = map.results.flatMap((expr) => flattener.flatten(expr) ?? []);
  if (forms.length < map.results.length || flattener.locals.length > 0) return applied;
  const sorted = forms.toSorted(compareForms);
  if (sorted.every((form, i) => form === forms[i])) return applied;
  return { map: map.withResults(sorted.map((form) => flattener.toExpr(form))), operands };
}

function extremumPatterns(kind: Extremum): RewritePattern[] {
  const changes: ((applied: AppliedMap) => AppliedMap)[] = [
    ({ map, operands }) => ({ map: withoutRepeatedResults(map), operands }),
    (applied) => mergeNested(kind, applied),
    simplified,
    sortResults,
  ];
  return [
    rewritePattern(kind, ({ op, map, operands }, rewriter) => {
      if (map.results.length > 1) return NO_MATCH;
      rewriter.replaceWithNew(op, AffineApplyOp, { map, mapOperands: operands });
    }),
    ...changes.map((change) => rewritePattern(kind, (extremum, rewriter) => changeMap(extremum, rewriter, change))),
  ];
}

const dropEmptyElse = rewritePattern(AffineIfOp, ({ op, results, elseRegion }, rewriter) => {
  const block = elseRegion.first;
  if (!block || block.first !== block.last || results.length > 0) return NO_MATCH;
  rewriter.modify(op, () => rewriter.eraseBlock(block));
});

/** Inlines the branch that the sets `0 == 0` and `1 == 0` select. */
const takeKnownBranch = rewritePattern(AffineIfOp, ({ op, condition, thenRegion, elseRegion }, rewriter) => {
  const value = condition.constraints.singleConstant;
  if (!condition.isEquality[0] || (value !== 0n && value !== 1n)) return NO_MATCH;
  const block = (value === 0n ? thenRegion : elseRegion).first;
  const terminator = block?.last;
  if (!terminator) return rewriter.erase(op);
  rewriter.inlineBlock(block, InsertionPoint.before(op));
  rewriter.replace(op, terminator.operands);
  rewriter.erase(terminator);
});

/** The canonicalisations of the ops that have a map or a set. */
export const canonicalizations: readonly RewritePattern[] = [
  rewritePattern(AffineApplyOp, simplifyMap),
  rewritePattern(AffineLoadOp, simplifyMap),
  rewritePattern(AffineStoreOp, simplifyMap),
  rewritePattern(AffineVectorLoadOp, simplifyMap),
  rewritePattern(AffineVectorStoreOp, simplifyMap),
  rewritePattern(AffinePrefetchOp, simplifyMap),
  ...extremumPatterns(AffineMinOp),
  ...extremumPatterns(AffineMaxOp),
  dropEmptyElse,
  takeKnownBranch,
];
