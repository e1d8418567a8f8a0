import assert from "node:assert/strict";
import { test } from "node:test";
import * as api from "../../../src/index.ts";

const { arith, func, index, scf } = api;

// `outer.square` expands to `inner.times`, and that to arith. `!inner.count` is an index.
const CountType = api.defineType("inner.count", { parameters: {} });
const TimesOp = api.defineOp("inner.times", { operands: { lhs: index, rhs: index }, results: { result: index } });
const SquareOp = api.defineOp("outer.square", { operands: { x: index }, results: { result: index } });
const StuckOp = api.defineOp("inner.stuck", {});
const inner = api.defineDialect("inner", { ops: [TimesOp, StuckOp], types: [CountType] });
const outer = api.defineDialect("outer", { ops: [SquareOp] });

const square = api.rewritePattern(SquareOp, (op, rewriter) => {
  rewriter.replaceWithNew(op, TimesOp, { lhs: op.x, rhs: op.x });
});
const times = api.conversionPattern(TimesOp, (op, operands, rewriter) => {
  rewriter.replaceWithNew(op, arith.MulIOp, operands);
});
api.implementLLVMLowering(outer, { expand: (module) => api.applyPatternsGreedily(module, [square]) });
api.implementLLVMLowering(inner, {
  expand(module) {
    const converter = new api.TypeConverter().addConversion((type) =>
      type instanceof CountType ? type.context.index : undefined,
    );
    const target = new api.ConversionTarget().illegal(inner).otherwise((op) => converter.isLegal(op));
    api.applyConversion(module, { target, converter, patterns: [times, ...api.funcTypeConversionPatterns] });
  },
});

const parse = (text) => api.parseModule(new api.Context({ dialects: [...api.standardDialects, inner, outer] }), text);

test("a dialect expands into another, in a program made with the builder's helpers", async () => {
  const module = parse("");
  const { context } = module;
  const b = new api.Builder(context, api.InsertionPoint.atEnd(module.regions[0].entry));
  const squared = func.buildFunc(b, "squared", [context.index], ([x]) => [b.value(SquareOp, { x })]);
  func.buildFunc(b, "sum", [context.index, context.i1], ([upperBound, isSquared]) => {
    const [zero, step] = [0, 1].map((number) => arith.constantIndex(b, number));
    return scf.buildFor(b, { lowerBound: zero, upperBound, step, initArgs: [zero] }, (i, [lhs]) => {
      const [rhs] = scf.buildIf(
        b,
        isSquared,
        () => func.buildCall(b, squared, [i]),
        () => [i],
      ).results;
      return [b.value(arith.AddIOp, { lhs, rhs })];
    }).results;
  });
  const { functions, dispose } = await api.compile(module);
  assert.deepEqual([functions.sum(5, true), functions.sum(5, false)].map(Number), [30, 10]);
  dispose();
});

test("a dialect's types are converted where none of its ops is", async () => {
  const { functions, dispose } = await api.compile(
    parse(`
      func.func @same(%n: !inner.count) -> !inner.count { return %n : !inner.count }
      func.func @call(%n: !inner.count) -> !inner.count {
        %m = call @same(%n) : (!inner.count) -> !inner.count
        return %m : !inner.count
      }`),
  );
  assert.equal(Number(functions.call(7)), 7);
  dispose();
});

test("an op that no pattern converts is a located error", async () => {
  await assert.rejects(
    api.compile(parse('func.func @f() {\n  "inner.stuck"() : () -> ()\n  return\n}')),
    /2:3: error: 'inner.stuck'/,
  );
});
