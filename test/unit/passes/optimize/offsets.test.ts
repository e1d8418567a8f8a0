import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assignOffsets } from "../../../../src/passes/optimize/memory/offsets.ts";

test("buffers that are in use together never meet, however many there are", () => {
  const tenant = fc
    .record({ size: fc.nat(999), alignment: fc.constantFrom(16, 64, 256), first: fc.nat(999), span: fc.nat(999) })
    .map(({ first, span, ...rest }) => ({ ...rest, lifetime: { first, last: first + span } }));
  const apart = fc.property(fc.array(tenant, { maxLength: 1800, size: "max" }), (tenants) => {
    const placed = [...assignOffsets(tenants)];
    assert.equal(placed.length, tenants.length);
    return placed.every(
      ([a, start], i) =>
        start % a.alignment === 0 &&
        placed.slice(0, i).every(([b, other]) => {
          const areTogether = a.lifetime.first <= b.lifetime.last && b.lifetime.first <= a.lifetime.last;
          return !areTogether || start + a.size <= other || other + b.size <= start;
        }),
    );
  });
  fc.assert(apart, { seed: 1, numRuns: 8 });
});

test("a long chain takes the room of two links", () => {
  const chain = Array.from({ length: 3000 }, (_, i) => ({
    size: 64,
    alignment: 64,
    lifetime: { first: i, last: i + 1 },
  }));
  assert.deepEqual(new Set(assignOffsets(chain).values()), new Set([0, 64]));
});
