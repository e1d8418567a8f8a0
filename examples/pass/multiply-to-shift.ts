import {
  applyPatternsGreedily,
  arith,
  constantInteger,
  definePass,
  integerOption,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
} from "memref-llvm/core";

function shiftPattern(maxShift: number): RewritePattern {
  return rewritePattern(arith.MulIOp, (multiply, rewriter) => {
    const factor = constantInteger(multiply.rhs);
    if (factor === undefined || factor < 2n || (factor & (factor - 1n)) !== 0n) return NO_MATCH;
    const shift = factor.toString(2).length - 1;
    if (shift > maxShift) return NO_MATCH;
    const rhs = arith.constant(rewriter, multiply.result.type, shift);
    rewriter.replaceWithNew(multiply, arith.ShLIOp, { lhs: multiply.lhs, rhs });
  });
}

export const multiplyToShift = definePass("multiply-to-shift", {
  summary: "Turns a multiplication by a power of two into a shift.",
  anchor: "func.func",
  options: { maxShift: integerOption("The largest shift to make.", 63) },
  run(fn, { maxShift }) {
    applyPatternsGreedily(fn, [shiftPattern(maxShift)]);
  },
});
