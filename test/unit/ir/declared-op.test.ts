// All that follows from one `defineOp`.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as api from "../../../src/core.ts";
import { ownEffects } from "../../../src/ir/index.ts";

const { arith, func, index, optional, variadic } = api;

const ProbeOp = api.defineOp("my.probe", {
  operands: { buffer: api.rankedMemRef, at: variadic(index), bias: optional(index) },
  results: { found: variadic(api.anyType), missed: variadic(api.anyType) },
  sizedResultGroups: true,
  properties: { depth: api.i64Attr, label: optional(api.stringAttr), eager: api.withDefault(api.boolAttr, false) },
  effects: [api.reads("buffer")],
  format:
    "$buffer `[` $at `]` (`+` $bias^)? `depth` $depth attr-dict `:` type($buffer) `->` `(` type($found) `)` `(` type($missed) `)`",
});
const foldedWith = [];
const fold = api.defineFold(ProbeOp, (_, constants) => void foldedWith.push(constants));
const dialect = api.defineDialect("my", { ops: [ProbeOp], folds: [fold] });
const context = new api.Context({ dialects: [dialect, ...api.standardDialects] });
const dictionary = (text) => api.parseAttribute(context, text);

/** A module with one probe, given to `use` while its function is still being built. */
function withProbe(use) {
  const module = api.parseModule(context, "");
  const b = new api.Builder(context, api.InsertionPoint.atEnd(module.regions[0].entry));
  func.buildFunc(b, "f", [api.MemRefType.get([4], context.f32), context.index], ([buffer, i]) => {
    const at = [i, arith.constantIndex(b, 3)];
    const parts = { buffer, at, depth: 2, found: [context.f32], missed: [context.i1, context.i8] };
    return use(b.create(ProbeOp, parts), b, parts) ?? [];
  });
  api.verify(module);
  return module;
}

test("the builders from plain values, from attributes and from flat lists agree", () => {
  withProbe(({ op }, b, parts) => {
    const fromAttribute = b.create(ProbeOp, { ...parts, depth: api.IntegerAttr.get(context.i64, 2) }).op;
    const generic = b.insert(
      ProbeOp.buildGeneric(context, op.loc, {
        operands: op.operands,
        resultTypes: op.results.map(({ type }) => type),
        attributes: ProbeOp.propertiesAsAttribute(op),
      }),
    );
    for (const other of [fromAttribute, generic]) {
      assert.equal(ProbeOp.propertiesAsAttribute(other), ProbeOp.propertiesAsAttribute(op));
      assert.equal(ProbeOp.hashProperties(other), ProbeOp.hashProperties(op));
    }
  });
});

test("accessors read and write the groups and the properties", () => {
  withProbe((probe, _, { at }) => {
    assert.deepEqual([probe.at.length, probe.bias, probe.found.length, probe.missed.length], [2, undefined, 1, 2]);
    assert.deepEqual([probe.depth, probe.label, probe.eager], [2, undefined, false]);
    const hash = ProbeOp.hashProperties(probe.op);
    probe.label = "x";
    assert.notEqual(ProbeOp.hashProperties(probe.op), hash);
    probe.bias = at[0];
    probe.at = [];
    assert.equal(probe.bias, at[0]);
    assert.equal(
      String(ProbeOp.propertiesAsAttribute(probe.op)),
      '{depth = 2 : i64, eager = false, label = "x", operandSegmentSizes = array<i32: 1, 0, 1>, resultSegmentSizes = array<i32: 1, 2>}',
    );
  });
});

test("adaptors file values and constants under the operands' names", () => {
  const module = withProbe(({ op, found }) => {
    assert.deepEqual(ProbeOp.adaptor(op, ["a", "b", "c"]), { buffer: "a", at: ["b", "c"], bias: undefined });
    return found;
  });
  api.applyPatternsGreedily(module, []);
  assert.deepEqual(foldedWith[0].at.map(String), ["undefined", "3 : index"]);
});

test("inherent attributes are named, listed, set and verified", () => {
  withProbe((probe) => {
    const { op } = probe;
    assert.deepEqual(ProbeOp.attributeNames, ["depth", "label", "eager", "operandSegmentSizes", "resultSegmentSizes"]);
    op.setAttribute("label", api.StringAttr.get(context, "y"));
    op.setAttribute("my.note", context.unit);
    assert.deepEqual(
      [probe.label, String(op.getAttribute("depth")), String(op.attributes)],
      ["y", "2 : i64", "{my.note}"],
    );
    assert.deepEqual(
      ProbeOp.inherentAttributes(op).map(([name]) => name),
      ProbeOp.attributeNames.sort(),
    );
    assert.equal(ProbeOp.verifyInherentAttributes(dictionary("{depth = 1, other = 1.0}")), undefined);
    assert.match(ProbeOp.verifyInherentAttributes(dictionary("{label = 1}")), /'label' to be a string/);
  });
});

test("properties come from an attribute whole, or not at all", () => {
  withProbe((probe) => {
    const saved = ProbeOp.propertiesAsAttribute(probe.op);
    probe.depth = 9;
    const set = (attribute) => ProbeOp.setPropertiesFromAttribute(probe.op, attribute);
    assert.match(set(saved.with("depth", undefined)), /needs the attribute 'depth'/);
    assert.match(set(saved.with("width", context.unit)), /has no property 'width'/);
    assert.match(set(context.unit), /needs a dictionary/);
    assert.equal(probe.depth, 9);
    assert.equal(set(saved), undefined);
    assert.equal(probe.depth, 2);
  });
});

test("the effects name their values, and CSE tells ops apart by their properties", () => {
  const module = withProbe((probe, b, parts) => {
    assert.deepEqual(ownEffects(probe.op), [{ kind: "read", value: parts.buffer }]);
    return [probe, b.create(ProbeOp, parts), b.create(ProbeOp, { ...parts, depth: 3 })].map(({ found }) => found[0]);
  });
  new api.PassRegistry(api.standardPasses).parsePipeline("builtin.module(cse)").run(module);
  assert.deepEqual(api.print(module).match(/depth \d/g), ["depth 2", "depth 3"]);
});

test("both forms of text are read back, and broken invariants are refused", () => {
  const module = withProbe(() => {});
  const [custom, generic] = [api.print(module), api.print(module, { generic: true })];
  assert.match(custom, /= my.probe %arg0\[%arg1, %c3\] depth 2 : memref<4xf32> -> \(f32\) \(i1, i8\)\n/);
  for (const text of [custom, generic])
    assert.equal(api.print(api.parseModule(context, text), { generic: true }), generic);
  const broken = (from, to) => () => api.parseModule(context, generic.replace(from, to));
  assert.throws(broken("array<i32: 1, 2>", "array<i32: 1, 1>"), /has 3 results, but 'resultSegmentSizes' adds up to 2/);
  assert.throws(broken("array<i32: 1, 2, 0>", "array<i32: 1, 0, 2>"), /cannot have 2 operands for 'bias'/);
  assert.throws(broken("depth = 2 : i64", "depth = 2 : i8"), /needs 'depth' to be an i64 attribute/);
});

test("a written type is checked against a fixed one, also without the verifier", () => {
  const text = `func.func @f(%m: memref<f32>) {
    %0 = memref.extract_aligned_pointer_as_index %m : memref<f32> -> i32
    return
  }`;
  assert.throws(
    () => api.parseModule(context, text, { verify: false }),
    /2:10: error: .* needs result 'aligned_pointer' to be index, but it is i32/,
  );
});
