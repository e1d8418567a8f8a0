import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Context, Value } from "../../../../src/ir/index.ts";
import { implies, isInfeasible } from "../../../../src/passes/analysis/constraints.ts";
import { Linear } from "../../../../src/passes/analysis/linear.ts";
import { Dependences } from "../../../../src/passes/analysis/loops/dependence.ts";
import { boundsOf } from "../../../../src/passes/analysis/loops/nest.ts";

const { index } = new Context();
const [i, j, n, array] = Array.from({ length: 4 }, () => new Value(index, undefined, 0));
const sum = ([a, b, constant]) => Linear.of(i).times(a).plus(Linear.of(j), b).plus(constant);
const range = (counter, lower, upper) => boundsOf({ counter, lower: [lower], upper: [upper] });
const access = (kind, subscripts, domain) => ({ kind, memref: array, subscripts, counters: [i, j], domain });

test("constraints are solved over the integers", () => {
  assert.ok(isInfeasible([], [sum([2, -2, 1])]));
  assert.ok(!isInfeasible([], [sum([2, -2, 4])]));
  assert.ok(implies([sum([2, 0, -1])], sum([1, 0, -1])));
  assert.ok(!implies([sum([2, 0, -1])], sum([1, 0, -2])));
});

test("the two triangles of a matrix are told apart, whatever its size", () => {
  const domain = [...range(i, new Linear(0), Linear.of(n)), ...range(j, new Linear(0), Linear.of(i))];
  const [lower, upper] = [
    [i, j],
    [j, i],
  ].map((counters) => counters.map(Linear.of));
  const dependences = new Dependences();
  assert.ok(!dependences.mayConflict(access("store", lower, domain), access("load", upper, domain), []));
  assert.ok(
    dependences.mayConflict(access("store", lower, domain), access("load", [undefined, undefined], domain), []),
  );
  assert.ok(!dependences.mayConflict(access("load", lower, domain), access("load", lower, domain), []));
});

test("no conflict is missed, and nearly all that are reported exist", () => {
  const coefficients = fc.tuple(
    fc.integer({ min: -1, max: 2 }),
    fc.integer({ min: -1, max: 2 }),
    fc.integer({ min: -3, max: 3 }),
  );
  const subscripts = fc.tuple(coefficients, coefficients);
  const relation = fc.constantFrom("<", "=", ">");
  const holds = (relation, a, b) => Math.sign(a - b) === "<=>".indexOf(relation) - 1;
  let falseAlarms = 0;
  const property = fc.property(
    subscripts,
    subscripts,
    relation,
    relation,
    fc.boolean(),
    (written, read, outer, inner, isTriangle) => {
      const points = [0, 1, 2, 3, 4, 5].flatMap((x) =>
        [0, 1, 2, 3, 4, 5].slice(0, isTriangle ? x : 6).map((y) => [x, y]),
      );
      const element = (rows, [x, y]) => String(rows.map(([a, b, constant]) => a * x + b * y + constant));
      const exists = points.some((p) =>
        points.some(
          (q) => holds(outer, p[0], q[0]) && holds(inner, p[1], q[1]) && element(written, p) === element(read, q),
        ),
      );
      const domain = [
        ...range(i, new Linear(0), new Linear(6)),
        ...range(j, new Linear(0), isTriangle ? Linear.of(i) : new Linear(6)),
      ];
      const reported = new Dependences().mayConflict(
        access("store", written.map(sum), domain),
        access("load", read.map(sum), domain),
        [
          [i, outer],
          [j, inner],
        ],
      );
      falseAlarms += Number(reported && !exists);
      return reported || !exists;
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
  assert.ok(falseAlarms < 20, `${falseAlarms} false alarms`);
});
