import assert from "node:assert/strict";
import { test } from "node:test";
import { Builder, Context, func, InsertionPoint, parseModule, print, standardDialects } from "../../../../src/core.ts";
import { operators } from "../../../../src/dialects/arith/index.ts";
import { compile } from "../../../../src/index.ts";

const context = new Context({ dialects: standardDialects });

function moduleOf(body, ...types) {
  const module = parseModule(context, "module {}");
  const b = new Builder(context, InsertionPoint.atEnd(module.regions[0].entry));
  for (const type of types) func.buildFunc(b, `of_${type}`, [type, type], ([x, y]) => body(operators(b), x, y));
  return module;
}

test("the same expressions serve floats and signed integers", async () => {
  const expressions = ({ add, sub, mul, div, rem, min, max, neg, compare, select }, x, y) => [
    add(mul(x, y), 1),
    sub(10, x),
    div(x, y),
    rem(x, y),
    min(x, y),
    max(x, 0),
    neg(x),
    ...["==", "!=", "<", "<=", ">", ">="].map((relation) => select(compare(x, relation, y), y, 0)),
  ];
  const { functions } = await compile(print(moduleOf(expressions, context.f64, context.i32)), { optLevel: 0 });
  assert.deepEqual(functions.of_f64(-7, 2), [-13, 17, -3.5, -1, -7, 0, 7, 0, 2, 2, 2, 0, 0]);
  assert.deepEqual(functions.of_i32(-7, 2), [-13, 17, -3, -1, -7, 0, 7, 0, 2, 2, 2, 0, 0]);
  assert.deepEqual(functions.of_f64(Number.NaN, 2).slice(7), [0, 2, 0, 0, 0, 0]);
});

test("a number that cannot take the other operand's type is refused", () => {
  assert.throws(() => moduleOf(({ mul }, x) => [mul(x, 0.5)], context.i32), /0.5 is not an integer.* i32/);
  assert.throws(() => moduleOf(({ mul }) => [mul(2, 3)], context.i32), /must be a value/);
});
