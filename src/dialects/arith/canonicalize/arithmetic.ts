import {
  constantOf,
  elementTypeOf,
  IntegerAttr,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import type { OverflowFlags } from "../attributes.ts";
import type { Binary, WithFastMath } from "../families.ts";
import * as ops from "../ops.ts";
import { AddIOp, constant, MulIOp, SubIOp, splatInteger } from "../ops.ts";
import { hasKnownShape } from "../type-rules.ts";

type Wrapping = typeof AddIOp;

/** An op between a value and a constant, by the side that the constant is on. */
type Form = readonly [op: Wrapping, constantSide: "lhs" | "rhs"];

const X_PLUS_C: Form = [AddIOp, "rhs"];
const X_MINUS_C: Form = [SubIOp, "rhs"];
const C_MINUS_X: Form = [SubIOp, "lhs"];
const X_TIMES_C: Form = [MulIOp, "rhs"];

function split(op: ViewOf<Wrapping> | undefined, [, side]: Form): { x: Value; c: IntegerAttr } | undefined {
  const c = op && constantOf(op[side]);
  return op && c instanceof IntegerAttr ? { x: side === "rhs" ? op.lhs : op.rhs, c } : undefined;
}

function commonFlags(a: ViewOf<Wrapping>, b: ViewOf<Wrapping>): OverflowFlags {
  return a.overflowFlags.filter((flag) => b.overflowFlags.includes(flag));
}

/** Turns `outer(inner(x, c0), c1)` into `merged(x, combine(c0, c1))`. */
function mergeConstants(
  inner: Form,
  outer: Form,
  merged: Form,
  combine: (c0: bigint, c1: bigint) => bigint,
): RewritePattern {
  return rewritePattern(outer[0], (op, rewriter) => {
    const second = split(op, outer);
    const producer = second && inner[0].producerOf(second.x);
    const first = split(producer, inner);
    if (!second || !producer || !first) return NO_MATCH;
    const value = IntegerAttr.get(first.c.type, combine(first.c.value, second.c.value));
    // A promise not to wrap carries over only if the new constant itself did not wrap.
    const overflowFlags = commonFlags(op, producer).filter((flag) => {
      const reading = flag === "nsw" ? "value" : "unsigned";
      return combine(first.c[reading], second.c[reading]) === value[reading];
    });
    const c = ops.materialize(rewriter, value);
    const [lhs, rhs] = merged[1] === "rhs" ? [first.x, c] : [c, first.x];
    rewriter.replaceWithNew(op, merged[0], { lhs, rhs, overflowFlags });
  });
}

/** The `x` of `x * -1`. */
function negated(value: Value): Value | undefined {
  const product = MulIOp.producerOf(value);
  return product && splatInteger(product.rhs) === -1n ? product.lhs : undefined;
}

/** `a + b * -1` is `a - b`. */
const subtractInsteadOfNegating = rewritePattern(AddIOp, (add, rewriter) => {
  const [lhs, rhs] = negated(add.rhs) ? [add.lhs, negated(add.rhs)] : [add.rhs, negated(add.lhs)];
  if (!rhs) return NO_MATCH;
  rewriter.replaceWithNew(add, SubIOp, { lhs, rhs });
});

/** `(a - b) - a` is `0 - b`. */
const cancelMinuend = rewritePattern(SubIOp, (outer, rewriter) => {
  const inner = SubIOp.producerOf(outer.lhs);
  if (inner?.lhs !== outer.rhs || !hasKnownShape(outer.result.type)) return NO_MATCH;
  const lhs = constant(rewriter, outer.result.type, 0);
  rewriter.replaceWithNew(outer, SubIOp, { lhs, rhs: inner.rhs, overflowFlags: commonFlags(outer, inner) });
});

const dropUnusedCarry = rewritePattern(ops.AddUIExtendedOp, ({ op, lhs, rhs, sum, overflow }, rewriter) => {
  if (overflow.hasUses) return NO_MATCH;
  rewriter.replaceAllUses(sum, rewriter.value(AddIOp, { lhs, rhs }));
  rewriter.erase(op);
});

function dropUnusedHighHalf(root: ops.ExtendedMultiplication): RewritePattern {
  return rewritePattern(root, ({ op, lhs, rhs, low, high }, rewriter) => {
    if (high.hasUses) return NO_MATCH;
    rewriter.replaceAllUses(low, rewriter.value(MulIOp, { lhs, rhs }));
    rewriter.erase(op);
  });
}

/** The high half of `x * 1` is the sign of `x`. */
const signedProductWithOne = rewritePattern(ops.MulSIExtendedOp, ({ op, lhs, rhs }, rewriter) => {
  // `arith.extsi` cannot give an index.
  if (splatInteger(rhs) !== 1n || elementTypeOf(lhs.type) === op.context.index) return NO_MATCH;
  const isNegative = rewriter.value(ops.CmpIOp, { predicate: "slt", lhs, rhs: constant(rewriter, lhs.type, 0) });
  rewriter.replace(op, [lhs, rewriter.value(ops.ExtSIOp, { in: isNegative, out: lhs.type })]);
});

/** `-a * -b` is `a * b`, and likewise for a division. */
function cancelSigns(root: Binary<WithFastMath>): RewritePattern {
  return rewritePattern(root, (op, rewriter) => {
    const [lhs, rhs] = [op.lhs, op.rhs].map((value) => ops.NegFOp.producerOf(value)?.operand);
    if (!lhs || !rhs) return NO_MATCH;
    rewriter.replaceWithNew(op, root, { lhs, rhs, fastmath: op.fastmath });
  });
}

/** Simplifies sums and products. */
export const arithmeticPatterns: readonly RewritePattern[] = [
  mergeConstants(X_PLUS_C, X_PLUS_C, X_PLUS_C, (c0, c1) => c0 + c1),
  mergeConstants(X_MINUS_C, X_PLUS_C, X_PLUS_C, (c0, c1) => c1 - c0),
  mergeConstants(C_MINUS_X, X_PLUS_C, C_MINUS_X, (c0, c1) => c0 + c1),
  mergeConstants(X_PLUS_C, X_MINUS_C, X_PLUS_C, (c0, c1) => c0 - c1),
  mergeConstants(X_PLUS_C, C_MINUS_X, C_MINUS_X, (c0, c1) => c1 - c0),
  mergeConstants(X_MINUS_C, X_MINUS_C, X_MINUS_C, (c0, c1) => c0 + c1),
  mergeConstants(C_MINUS_X, X_MINUS_C, C_MINUS_X, (c0, c1) => c0 - c1),
  mergeConstants(X_MINUS_C, C_MINUS_X, C_MINUS_X, (c0, c1) => c0 + c1),
  mergeConstants(C_MINUS_X, C_MINUS_X, X_PLUS_C, (c0, c1) => c1 - c0),
  mergeConstants(X_TIMES_C, X_TIMES_C, X_TIMES_C, (c0, c1) => c0 * c1),
  subtractInsteadOfNegating,
  cancelMinuend,
  dropUnusedCarry,
  signedProductWithOne,
  dropUnusedHighHalf(ops.MulSIExtendedOp),
  dropUnusedHighHalf(ops.MulUIExtendedOp),
  cancelSigns(ops.MulFOp),
  cancelSigns(ops.DivFOp),
];
