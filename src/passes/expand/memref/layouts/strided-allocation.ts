// An allocation with explicit strides becomes a flat one that reaches its last element, and a view of that.
import * as memref from "../../../../dialects/memref/index.ts";
import { type Mixed, mergeMixed, splitMixed, staticPart } from "../../../../dialects/mixed-values.ts";
import { type AffineExpr, DYNAMIC, NO_MATCH, type RewritePattern, rewritePattern } from "../../../../ir/index.ts";
import { reachOf } from "../../../analysis/views/extent.ts";
import { IndexArithmetic } from "../../arith/indices.ts";

/** Patterns for the `alloc` and `alloca` ops whose layout has strides, but is not the identity. */
export const stridedAllocationPatterns: readonly RewritePattern[] = [memref.AllocOp, memref.AllocaOp].map((kind) =>
  rewritePattern(kind, ({ op, memref: { type }, dynamicSizes, symbolOperands, alignment }, b) => {
    const { strided } = type;
    if (!strided || memref.hasIdentityLayout(type)) return NO_MATCH;
    const math = new IndexArithmetic(b);
    const [address] = memref.layoutMap(type).results;
    /** The position of the element that is one step along `dim` from the first. */
    const after = (dim: number | undefined, expr: AffineExpr = address): Mixed => {
      if (expr.isBinary()) return math[expr.kind](after(dim, expr.lhs), after(dim, expr.rhs));
      if (expr.isSymbol()) return symbolOperands[expr.position];
      return expr.isConstant() ? Number(expr.value) : Number(expr.isDim() && expr.position === dim);
    };
    const offset = strided.offset === DYNAMIC ? after(undefined) : strided.offset;
    const strides = strided.strides.map((stride, dim) => (stride === DYNAMIC ? math.sub(after(dim), offset) : stride));
    const sizes = mergeMixed(type.shape, dynamicSizes);
    const reach = reachOf(math, { offset, sizes: sizes.map((size) => math.max(size, 1)), strides }, 1);
    const length = math.add(math.add(offset, 1), reach);
    const source = b.value(kind, {
      memref: type.with({ shape: [staticPart(length)], layout: undefined }),
      dynamicSizes: splitMixed([length]).dynamics,
      alignment,
    });
    b.replaceWithNew(op, memref.ReinterpretCastOp, {
      source,
      result: type,
      ...memref.sliceParts({ offsets: [offset], sizes, strides }),
    });
  }),
);
