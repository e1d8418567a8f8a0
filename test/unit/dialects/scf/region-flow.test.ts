import assert from "node:assert/strict";
import { test } from "node:test";
import * as api from "../../../../src/core.ts";
import { compile } from "../../../../src/index.ts";
import { addChannel, channelsOf, RegionFlow, removeUnusedChannels } from "../../../../src/ir/index.ts";
import { controlFlowTypeConversionPatterns } from "../../../../src/passes/expand/scf/type-conversion.ts";

const context = new api.Context({ dialects: api.standardDialects });

/** Each gives `%a` or `%b`, which it carries as `!t`. The loops swap them `%n` times, and the branches if `%n` is odd. */
const SWAPS = {
  "scf.for": `%r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (!t, !t) { scf.yield %y, %x : !t, !t }`,
  "affine.for": `%r:2 = affine.for %i = 0 to %n iter_args(%x = %a, %y = %b) -> (!t, !t) { affine.yield %y, %x : !t, !t }`,
  "scf.while": `%r:2 = scf.while (%x = %a, %y = %b, %go = %odd) : (!t, !t, i1) -> (!t, !t) { scf.condition(%go) %x, %y : !t, !t }
    do { ^bb0(%x: !t, %y: !t): scf.yield %y, %x, %false : !t, !t, i1 }`,
  "scf.if": "%r:2 = scf.if %odd -> (!t, !t) { scf.yield %b, %a : !t, !t } else { scf.yield %a, %b : !t, !t }",
  "affine.if": `%r:2 = affine.if affine_set<(n) : (n mod 2 == 1)>(%n) -> (!t, !t) { affine.yield %b, %a : !t, !t }
    else { affine.yield %a, %b : !t, !t }`,
  "scf.index_switch": `%r:2 = scf.index_switch %n -> !t, !t case 3 { scf.yield %b, %a : !t, !t } default { scf.yield %a, %b : !t, !t }`,
  "scf.execute_region": `%r:2 = scf.execute_region -> (!t, !t) { cf.cond_br %odd, ^end(%b, %a : !t, !t), ^end(%a, %b : !t, !t)
    ^end(%x: !t, %y: !t): scf.yield %x, %y : !t, !t }`,
};

function program(type) {
  const functions = Object.entries(SWAPS).map(
    ([name, body]) => `func.func @"${name}"(%a: !t, %b: !t, %n: index) -> !t {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %false = arith.constant false
      %odd = arith.index_cast %n : index to i1
      ${body}
      return %r#0 : !t
    }`,
  );
  const module = api.parseModule(context, `!t = ${type}\n${functions.join("\n")}`);
  const ops = [];
  module.walk((op) => RegionFlow.of(op) && ops.push(op));
  return { module, ops };
}

async function assertSwaps(module) {
  const { functions } = await compile(api.print(module), { optLevel: 0 });
  for (const name of Object.keys(SWAPS))
    assert.deepEqual(
      [0, 3].map((n) => functions[name](5, 7, n)),
      [5, 7],
      name,
    );
}

test("a channel joins the values that must share a type", () => {
  const { module, ops } = program("i64");
  assert.deepEqual(
    ops.map((op) => channelsOf(op).length),
    [2, 2, 5, 2, 2, 2, 2],
  );
  assert.deepEqual(
    ops.filter((op) => RegionFlow.of(op).repeats).map(({ name }) => name),
    ["scf.for", "affine.for", "scf.while"],
  );
  const [{ sources, receivers }] = channelsOf(ops[1]);
  assert.deepEqual(
    sources.map(({ owner, index }) => `${owner.name} ${index}`),
    ["affine.for 1", "affine.yield 0"],
  );
  assert.deepEqual(receivers, [ops[1].regions[0].entry.arguments[1], ops[1].results[0]]);
  api.verify(module);
});

test("a channel can be added, and removed again", async () => {
  const { module, ops } = program("i32");
  for (const op of ops) {
    const count = channelsOf(op).length;
    addChannel(op, op, context.index, () => op.block.arguments[2]);
    assert.equal(channelsOf(op).length, count + 1);
    assert.equal(op.results[2].type, context.index);
  }
  api.verify(module);
  for (const op of ops) {
    const smaller = removeUnusedChannels(op, new api.Rewriter(context, api.InsertionPoint.before(op)));
    assert.ok(smaller.results.every(({ type }) => type === context.i32));
  }
  await assertSwaps(module);
});

test("a type is converted wherever control flow carries it", async () => {
  const { module } = program("tuple<>");
  const converter = new api.TypeConverter().addConversion((type) =>
    type.kind === "builtin.tuple" ? context.i32 : undefined,
  );
  const target = new api.ConversionTarget().otherwise((op) => converter.isLegal(op));
  api.applyConversion(module, {
    target,
    converter,
    patterns: [...api.funcTypeConversionPatterns, ...controlFlowTypeConversionPatterns()],
  });
  assert.doesNotMatch(api.print(module), /tuple|unrealized/);
  await assertSwaps(module);
});
