// The folds and canonicalisations of `affine.linearize_index` and `affine.delinearize_index`.
import {
  type Builder,
  constantInteger,
  defineFold,
  type Fold,
  floorDivide,
  IN_PLACE,
  InsertionPoint,
  IntegerAttr,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  sameElements,
  type Value,
  type ViewOf,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { foldMixedList, knownConstant, type Mixed } from "../mixed-values.ts";
import { composedProduct, delinearize, linearize } from "./builders.ts";
import {
  AffineDelinearizeIndexOp,
  AffineLinearizeIndexOp,
  basisOf,
  basisParts,
  type HasBasis,
  innerBasisOf,
} from "./index-ops.ts";

type HasDigits = HasBasis & { readonly multi_index: readonly Value[] };
/** The bound of a digit; the first digit may have none. */
type Bound = Mixed | undefined;

function boundsOf(op: HasDigits): Bound[] {
  return op.static_basis.length < op.multi_index.length ? [undefined, ...basisOf(op)] : basisOf(op);
}

function written(bounds: readonly Bound[]): Mixed[] {
  return bounds.filter((bound) => bound !== undefined);
}

function foldBasis(op: HasBasis): typeof IN_PLACE | undefined {
  const basis = basisOf(op);
  const folded = foldMixedList(basis, (size) => size > 0);
  if (sameElements(folded, basis)) return undefined;
  Object.assign(op, basisParts(folded));
  return IN_PLACE;
}

function constantInnerBasis(op: HasDigits): bigint[] | undefined {
  return op.dynamic_basis.length > 0 ? undefined : innerBasisOf(op).map((size) => BigInt(Number(size)));
}

const foldDelinearize = defineFold(AffineDelinearizeIndexOp, (split) => {
  if (foldBasis(split)) return IN_PLACE;
  if (split.multi_index.length <= 1) return split.multi_index.length === 1 ? split.linear_index : undefined;
  const [whole, basis] = [constantInteger(split.linear_index), constantInnerBasis(split)];
  if (whole === undefined || !basis) return undefined;
  const digits = [whole];
  for (const size of basis.reverse()) {
    const rest = floorDivide(digits[0], size);
    digits.splice(0, 1, rest, digits[0] - rest * size);
  }
  return digits.map((digit) => IntegerAttr.get(split.op.context.index, digit));
});

const foldLinearize = defineFold(AffineLinearizeIndexOp, (join) => {
  if (foldBasis(join)) return IN_PLACE;
  if (join.multi_index.length === 1) return join.multi_index[0];
  const [digits, basis] = [join.multi_index.map(constantInteger), constantInnerBasis(join)];
  if (!basis || !digits.every((digit) => digit !== undefined)) return undefined;
  const whole = digits.reduce((total, digit, i) => total * (basis[i - 1] ?? 0n) + digit, 0n);
  return IntegerAttr.get(join.op.context.index, whole);
});

function isUnit(bound: Bound): boolean {
  return bound !== undefined && knownConstant(bound) === 1;
}

/** A digit whose bound is 1 is zero. */
const dropUnitResults = rewritePattern(AffineDelinearizeIndexOp, (split, rewriter) => {
  const bounds = boundsOf(split);
  const kept = bounds.filter((bound) => !isUnit(bound));
  if (kept.length === bounds.length) return NO_MATCH;
  const zero = arith.constantIndex(rewriter, 0);
  const digits = kept.length > 0 ? delinearize(rewriter, split.linear_index, written(kept), kept.length) : [];
  let next = 0;
  rewriter.replace(
    split,
    bounds.map((bound) => (isUnit(bound) ? zero : digits[next++])),
  );
});

/** Splitting a disjoint join gives back its last digits, as far as the two bases end alike. */
const cancelCommonTail = rewritePattern(AffineDelinearizeIndexOp, (split, rewriter) => {
  const join = AffineLinearizeIndexOp.producerOf(split.linear_index);
  if (!join?.disjoint) return NO_MATCH;
  const [joined, parted] = [basisOf(join), basisOf(split)];
  let common = 0;
  while (common < Math.min(joined.length, parted.length) && joined.at(-1 - common) === parted.at(-1 - common)) common++;
  if (common === 0) return NO_MATCH;
  const headCount = split.multi_index.length - common;
  const tail = join.multi_index.slice(-common);
  if (headCount === 0) return rewriter.replace(split, tail);
  const rest = linearize(rewriter, join.multi_index.slice(0, -common), joined.slice(0, -common), true);
  rewriter.replace(split, [...delinearize(rewriter, rest, parted.slice(0, -common), headCount), ...tail]);
});

/** The last digit of a disjoint join is split on its own, where its bound is the product of the last of the other basis. */
const splitLastDigit = rewritePattern(AffineDelinearizeIndexOp, (split, rewriter) => {
  const join = AffineLinearizeIndexOp.producerOf(split.linear_index);
  const target = join?.disjoint ? basisOf(join).at(-1) : undefined;
  if (!join || typeof target !== "number") return NO_MATCH;
  const basis = basisOf(split);
  let [taken, product] = [0, 1];
  while (product < target) {
    const size = basis.at(-++taken);
    if (typeof size !== "number") return NO_MATCH;
    product *= size;
  }
  if (product !== target || taken < 2) return NO_MATCH;
  const digits = join.multi_index;
  const headCount = split.multi_index.length - taken;
  const rest = linearize(rewriter, digits.slice(0, -1), basisOf(join).slice(0, -1), true);
  const head = headCount > 0 ? delinearize(rewriter, rest, basis.slice(0, -taken), headCount) : [];
  rewriter.replace(split, [...head, ...delinearize(rewriter, digits[digits.length - 1], basis.slice(-taken))]);
});

/** Consecutive digits of a split that a join takes in the same order, with the same bounds. */
interface Run {
  readonly split: ViewOf<typeof AffineDelinearizeIndexOp>;
  /** The position of the first among the results of the split. */
  readonly start: number;
  readonly length: number;
}

function runAt(join: ViewOf<typeof AffineLinearizeIndexOp>, at: number): Run | undefined {
  const digits = join.multi_index;
  const split = AffineDelinearizeIndexOp.producerOf(digits[at]);
  if (!split) return undefined;
  const start = digits[at].index;
  const [joined, parted] = [boundsOf(join).slice(at), boundsOf(split).slice(start)];
  const firstFits =
    joined[0] === parted[0] || (at === 0 && start === 0) || (join.disjoint && start === 0 && !parted[0]);
  let length = 1;
  while (length < joined.length && digits[at + length] === split.multi_index[start + length]) {
    if (joined[length] !== parted[length]) break;
    length++;
  }
  return firstFits && length > 1 ? { split, start, length } : undefined;
}

function mergedBound(b: Builder, bounds: readonly Bound[]): Bound {
  return bounds.includes(undefined) ? undefined : composedProduct(b, written(bounds));
}

/** Joins a run of digits by not splitting them in the first place. Other users get them from a second split. */
const cancelRun = rewritePattern(AffineLinearizeIndexOp, (join, rewriter) => {
  const at = join.multi_index.findIndex((_, i) => runAt(join, i));
  const run = at < 0 ? undefined : runAt(join, at);
  if (!run) return NO_MATCH;
  const { split, start, length } = run;
  const bounds = boundsOf(join);
  const old = boundsOf(split);
  const [joined, inner] = [bounds.slice(at, at + length), old.slice(start, start + length)];
  // A product of the join's own values may not be available as early as the split.
  const isShared = sameElements(joined, inner) || joined.every((size) => typeof size === "number" && size > 1);
  const early = InsertionPoint.before(split.op);
  const bound = rewriter.at(isShared ? early : rewriter.point, () => mergedBound(rewriter, joined));
  let merged: Value = split.linear_index;
  if (length < split.multi_index.length) {
    const replacements = rewriter.at(early, () => {
      const outer = old.toSpliced(start, length, isShared ? bound : mergedBound(rewriter, inner));
      const digits = delinearize(rewriter, split.linear_index, written(outer), outer.length);
      merged = digits[start];
      return digits.toSpliced(start, 1, ...delinearize(rewriter, merged, written(inner), length));
    });
    rewriter.replace(split, replacements);
  }
  const digits = [...join.multi_index.slice(0, at), merged, ...join.multi_index.slice(at + length)];
  rewriter.replace(join, linearize(rewriter, digits, written(bounds.toSpliced(at, length, bound)), join.disjoint));
});

const dropLeadingZero = rewritePattern(AffineLinearizeIndexOp, (join, rewriter) => {
  const [first, ...others] = join.multi_index;
  if (others.length === 0 || constantInteger(first) !== 0n) return NO_MATCH;
  rewriter.replace(join, linearize(rewriter, others, innerBasisOf(join), join.disjoint));
});

/** A digit whose bound is 1 adds nothing, if it is known to be zero. */
const dropUnitDigits = rewritePattern(AffineLinearizeIndexOp, (join, rewriter) => {
  const bounds = boundsOf(join);
  const keeps = join.multi_index.map(
    (digit, i) => !isUnit(bounds[i]) || (!join.disjoint && constantInteger(digit) !== 0n),
  );
  if (keeps.every(Boolean)) return NO_MATCH;
  const digits = join.multi_index.filter((_, i) => keeps[i]);
  const basis = written(bounds.filter((_, i) => keeps[i]));
  rewriter.replace(
    join,
    digits.length > 0 ? linearize(rewriter, digits, basis, join.disjoint) : arith.constantIndex(rewriter, 0),
  );
});

/** The folds of the two ops. */
export const indexFolds: readonly Fold[] = [foldDelinearize, foldLinearize];

/** The canonicalisations of the two ops. */
export const indexCanonicalizations: readonly RewritePattern[] = [
  cancelCommonTail,
  dropUnitResults,
  splitLastDigit,
  cancelRun,
  dropLeadingZero,
  dropUnitDigits,
];
