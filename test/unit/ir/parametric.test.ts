import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as api from "../../../src/core.ts";

const { defineAttribute, defineType, optional, parseAttribute, parseType } = api;

const initialized = [];
const GridType = defineType("my.grid", {
  parameters: {
    shape: api.shapeParameter,
    element: api.typeParameter(api.anyFloat),
    label: optional(api.stringParameter),
  },
  format: "`<` $shape `` $element (`,` `named` $label^)? `>`",
  verify: ({ shape }) => (shape.length > 2 ? "has at most two dimensions" : undefined),
  initialize: (type) => initialized.push(type),
});
const TuningAttr = defineAttribute("my.tuning", {
  parameters: {
    tiles: api.arrayParameter(api.integerParameter),
    unroll: optional(api.booleanParameter),
    access: optional(api.enumParameter(api.bitmask("an access", { none: 0, read: 1, write: 2 }))),
    extra: optional(api.attributeParameter),
  },
  format: "`<` struct(params) `>`",
});
const LevelAttr = defineAttribute("my.level", { parameters: { level: api.uint32Parameter }, format: "$level" });
const dialect = api.defineDialect("my", { types: [GridType], attributes: [TuningAttr, LevelAttr] });
const newContext = () => new api.Context({ dialects: [dialect, ...api.standardDialects] });

test("an instance is made and initialised once for each context and key", () => {
  const [context, other] = [newContext(), newContext()];
  const shape = [2, api.DYNAMIC];
  initialized.length = 0;
  const grid = GridType.get(context, { shape, element: context.f32 });
  shape[0] = 3;
  assert.equal(parseType(context, "!my.grid<2x?xf32>"), grid);
  assert.deepEqual(initialized, [grid]);
  assert.notEqual(parseType(other, "!my.grid<2x?xf32>"), grid);
  assert.deepEqual(grid.getAsKey(), [[2, api.DYNAMIC], context.f32, undefined]);
  assert.ok(grid instanceof GridType && grid instanceof api.Type);
});

test("an attribute knows its kind", () => {
  assert.deepEqual(LevelAttr.get(newContext(), { level: 1 }).getAbstractAttribute(), {
    dialect: "my",
    name: "my.level",
    interfaces: [],
  });
});

test("formats print what they parse", () => {
  const context = newContext();
  for (const text of ['!my.grid<4xf16, named "a\\22b">', '!my.grid<f64, named "">'])
    assert.equal(String(parseType(context, text)), text);
  for (const text of [
    "#my<level 0>",
    "#my.tuning<tiles = []>",
    "#my.tuning<tiles = [4, -8], unroll = false, extra = 1 : i8>",
  ])
    assert.equal(String(parseAttribute(context, text)), text);
  assert.equal(
    parseAttribute(context, "#my.tuning<access = write|read, tiles = [1]>"),
    TuningAttr.get(context, { tiles: [1], access: ["write", "read", "write"] }),
  );
});

test("bad parameters are a located error in text, and a TypeError in code", () => {
  const context = newContext();
  assert.throws(() => parseType(context, "!my.grid<1x1x1xf32>"), /1:9: error: !my.grid has at most two dimensions/);
  assert.throws(() => parseType(context, "!my.grid<1xi32>"), /1:12: error: expected a float/);
  assert.throws(() => parseAttribute(context, "#my.tuning<unroll = true>"), /error: #my.tuning needs 'tiles'/);
  assert.throws(() => parseAttribute(context, "#my.tuning<tile = []>"), /did you mean 'tiles'/);
  assert.throws(() => parseAttribute(context, "#my.tuning<tiles = [], tiles = []>"), /given twice/);
  assert.throws(() => LevelAttr.get(context, { level: -1 }), TypeError);
});

test("a mistake in a declaration is reported when it is made", () => {
  const declare = (parameters, format) => () => defineAttribute("my.bad", { parameters, format });
  const a = api.integerParameter;
  assert.throws(declare({ a }, "`<` `>`"), /leaves out 'a'/);
  assert.throws(declare({ a }, "$a $b"), /mentions '\$b'/);
  assert.throws(declare({ a: optional(a) }, "$a"), /in an optional group/);
  assert.throws(declare({ kind: a }, undefined), /cannot have a parameter named 'kind'/);
});

test("tt.arg_alloc is exact over all of uint64", () => {
  const context = newContext();
  const uint64 = fc.bigInt(0n, 2n ** 64n - 1n);
  fc.assert(
    fc.property(uint64, uint64, (address, size) => {
      const attribute = api.tt.ArgumentAllocationAttr.get(context, { address, size, memorySpace: "l1" });
      assert.equal(parseAttribute(context, `#tt.arg_alloc<${address}, ${size}, l1>`), attribute);
      assert.notEqual(parseAttribute(context, `#tt.arg_alloc<${address ^ 1n}, ${size}, l1>`), attribute);
      assert.deepEqual([attribute.address, attribute.size], [address, size]);
    }),
  );
});

test("plain and bitmask enums are attributes with a number for their key", () => {
  const context = newContext();
  const keys = [
    "#vector.kind<mul>",
    "#arith.fastmath<nnan,ninf>",
    "#arith.overflow<nsw, nuw>",
    "#tt.memory_space<l1>",
  ].map((text) => {
    const attribute = parseAttribute(context, text);
    assert.equal(String(attribute), text);
    return attribute.getAsKey()[0];
  });
  assert.deepEqual(keys, [1n, 6n, 3n, 3n]);
  assert.throws(() => parseAttribute(context, "#vector.kind<add|mul>"), api.CompileError);
});
