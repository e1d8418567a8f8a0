import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import {
  AffineBinary,
  AffineExpr,
  AffineMap,
  compressUnusedDims,
  evaluateAffineExpr,
  foldKnownResults,
  inversePermutation,
  simplifyAffineExpr,
  UNDEFINED_RESULT,
} from "../../../src/ir/index.ts";

const [d0, d1, d2] = [0, 1, 2].map(AffineExpr.dim);
const [s0, s1] = [0, 1].map(AffineExpr.symbol);
const simplified = (expr: AffineExpr) => String(simplifyAffineExpr(expr, 2, 2));

test("like terms are collected and common factors cancelled", () => {
  assert.equal(simplified(d0.mul(4).add(d1.mul(2)).sub(d0.mul(2)).floorDiv(2)), "d0 + d1");
  assert.equal(simplified(d0.mod(4).add(d0.floorDiv(4).mul(4))), "d0");
  assert.equal(simplified(d0.mul(s0).add(s0).floorDiv(s0)), "d0 + 1");
});

test("a number rounded down to a multiple has no remainder, but keeps its quotient", () => {
  const roundedDown = s0.sub(s0.mod(s1));
  assert.equal(simplified(roundedDown.mod(s1)), "0");
  assert.equal(evaluateAffineExpr(simplifyAffineExpr(roundedDown.floorDiv(s1), 0, 2), 0, [14n, 4n]), 3n);
});

test("simplifying never changes a value", () => {
  const positive = fc.oneof(fc.integer({ min: 1, max: 8 }).map(AffineExpr.constant), fc.constantFrom(s0, s1));
  const leaf = fc.oneof(fc.constantFrom(d0, d1, s0, s1), fc.integer({ min: -9, max: 9 }).map(AffineExpr.constant));
  const expressions = (depth: number): fc.Arbitrary<AffineExpr> => {
    if (depth === 0) return leaf;
    const inner = expressions(depth - 1);
    const kinds = fc.constantFrom("mul", "mod", "floordiv", "ceildiv");
    return fc.oneof(
      leaf,
      fc.tuple(inner, inner).map(([lhs, rhs]) => new AffineBinary("add", lhs, rhs)),
      { weight: 3, arbitrary: fc.tuple(kinds, inner, positive).map((parts) => new AffineBinary(...parts)) },
    );
  };
  const [dim, symbol] = [fc.bigInt(-50n, 50n), fc.bigInt(1n, 9n)];
  fc.assert(
    fc.property(expressions(4), fc.tuple(dim, dim, symbol, symbol), (expr, inputs) => {
      assert.equal(evaluateAffineExpr(simplifyAffineExpr(expr, 2, 2), 2, inputs), evaluateAffineExpr(expr, 2, inputs));
    }),
    { numRuns: 3000 },
  );
});

test("divisions round as their names say, and have no value for a divisor of zero", () => {
  const values = [d0.floorDiv(s0), d0.ceilDiv(s0), d0.mod(s0)].map((expr) => evaluateAffineExpr(expr, 1, [-7n, 2n]));
  assert.deepEqual(values, [-4n, -3n, 1n]);
  assert.equal(evaluateAffineExpr(d0.floorDiv(s0), 1, [1n, 0n]), UNDEFINED_RESULT);
});

test("maps are folded in part, inverted and compressed", () => {
  assert.equal(String(foldKnownResults(new AffineMap(2, 0, [d0.add(1), d1]), [4n])), "(d0, d1) -> (5, d1)");
  assert.equal(String(inversePermutation(AffineMap.ofDims(3, [1, 2, 0]))), "(d0, d1, d2) -> (d2, d0, d1)");
  assert.equal(inversePermutation(AffineMap.ofDims(3, [1, 0])), undefined);
  assert.equal(String(compressUnusedDims(new AffineMap(3, 0, [d2, d0]))), "(d0, d1) -> (d1, d0)");
});
