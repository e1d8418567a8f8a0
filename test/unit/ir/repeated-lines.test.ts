import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Context, parseModule, print, standardDialects } from "../../../src/core.ts";
import { outcomeOf } from "../../fuzz/stages.ts";

const parse = (text) => parseModule(new Context({ dialects: standardDialects }), text);
const inFunction = (lines) =>
  [
    "func.func @f(%a: i64, %b: i64, %c: i64, %x: f32, %p: !llvm.ptr, %m: memref<?x?xi64>, %i: index, %j: index) {",
    "%s = llvm.mlir.poison : !llvm.struct<(i64, i64)>",
    "%pair:2 = arith.mulsi_extended %a, %b : i64",
    ...lines,
    "return",
    "}",
  ].join("\n");

const integer = fc.constantFrom("%a", "%b", "%c", "%pair#0", "%pair#1");
const index = fc.constantFrom("%i", "%j");
const anyLine = fc.oneof(
  fc.tuple(integer, integer).map(([a, b]) => `= arith.subi ${a}, ${b} : i64`),
  fc.tuple(integer, integer).map(([a, b]) => `= llvm.icmp "slt" ${a}, ${b} : i64 // not %x or ^x`),
  fc.tuple(integer, fc.nat(1)).map(([a, at]) => `= llvm.insertvalue ${a}, %s[${at}] : !llvm.struct<(i64, i64)>`),
  fc.tuple(integer, index, index).map(([a, i, j]) => `memref.store ${a}, %m[${i}, ${j}] : memref<?x?xi64>`),
  fc.tuple(index, index).map(([i, j]) => `= affine.load %m[${i}, ${j}] : memref<?x?xi64>`),
  integer.map((a) => `= llvm.getelementptr %p[${a}, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x f32>`),
  fc.tuple(integer, integer).map(([a, b]) => `= arith.addi ${a}, %c {note = "${b} // ^bb"} : i64`),
  fc.constantFrom("= llvm.mlir.constant(1 : i64) : i64", "= llvm.mlir.constant(1 : i64)\n: i64"),
  integer.map((a) => `= llvm.add ${a}, %c {note = "at loc(x)", at = loc("h":5:6)} : i64`),
  fc.constantFrom("= arith.constant 1", "= arith.constant 1\n: i32", "= arith.constant 1\r"),
);

const ending = fc.constantFrom("", "", " loc(#here)", ' loc("f":1:2)', "\nloc(unknown)", ' // loc("no")');

test("repeated lines read and print as they do without caches", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(anyLine, ending), { minLength: 10, maxLength: 40 }), (ops) => {
      const lines = ops.map(([op, end], i) => (op.startsWith("=") ? `%v${i} ` : "") + op + end);
      const text = `${inFunction(lines)}\n#here = loc("g":3:4)`;
      const outcome = outcomeOf(text, { withCaches: true });
      assert.match(outcome, /func.func @f/);
      assert.equal(outcome, outcomeOf(text, { withCaches: false }));
    }),
    { seed: 1, numRuns: 200, includeErrorInReport: true },
  );
});

test("repeated branches lead to their own blocks, above or below", () => {
  const text = `llvm.func @f(%c: i1, %n: i64) {
    llvm.cond_br %c, ^a(%n : i64), ^b
  ^a(%x: i64):
    llvm.cond_br %c, ^d(%x : i64), ^c
  ^b:
    llvm.cond_br %c, ^a(%n : i64), ^c
  ^c:
    llvm.return
  ^d(%y: i64):
    llvm.return
  }`;
  assert.deepEqual(print(parse(text)).match(/cond_br .*/g), [
    "cond_br %arg0, ^bb1(%arg1 : i64), ^bb2",
    "cond_br %arg0, ^bb4(%0 : i64), ^bb3",
    "cond_br %arg0, ^bb1(%arg1 : i64), ^bb3",
  ]);
});

test("a fault in a repeated line is reported where it stands", () => {
  const withSecond = (operands) =>
    inFunction(["%0 = arith.subi %a, %b : i64", `%1 = arith.subi ${operands} : i64`, "%2 = arith.subi %a, %b : i64"]);
  assert.throws(() => parse(withSecond("%a, %x")), /5:21: error: %x has the type f32, but is used as i64/);
  assert.throws(() => parse(withSecond("%nowhere, %a")), /5:17: error: %nowhere is not defined/);
  assert.throws(() => parse(withSecond("%a, %2")), /5:6: error: .*does not dominate/);
});

test("like ops that span lines are indented each for its own depth", () => {
  const choice = "llvm.switch %n : i32, ^end [ 0: ^end ]\n^end:";
  const inner = `llvm.func @g(%n: i32) { ${choice} llvm.return }`;
  const indents = print(parse(`${inner}\nmodule { ${inner} }`)).match(/^ *(?=0: )/gm);
  assert.deepEqual(
    indents.map(({ length }) => length),
    [6, 8],
  );
});
