// Programs that are large in one way. Nothing is timed: at these sizes, quadratic work shows as a hang.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Context, PassRegistry, parseModule, print, standardDialects, standardPasses } from "../../../src/core.ts";

const SIZE = 20_000;
const lines = (line, separator = "\n") => Array.from({ length: SIZE }, (_, i) => line(i)).join(separator);
const keep = (value) => `memref.store ${value}, %m[] : memref<i32>`;

function run(pass, body) {
  const text = `func.func @f(%x0: i32, %c: i1, %m: memref<i32>) {\n%z = arith.constant 0 : i32\n${body}\nreturn\n}`;
  const module = parseModule(new Context({ dialects: standardDialects }), text);
  new PassRegistry(standardPasses).parsePipeline(`builtin.module(${pass})`).run(module);
  return (pattern) => print(module).split(pattern).length - 1;
}

for (const pass of ["canonicalize{top-down=false}", "convert-arith-to-llvm"]) {
  test(`${pass} folds a long chain whose every link is used`, () => {
    const link = (i) => `%x${i + 1} = arith.addi %x${i}, %z : i32\n${keep(`%x${i + 1}`)}`;
    assert.equal(run(pass, lines(link))("store %arg0"), SIZE);
  });
}

test("cse tells apart many ops that differ only in their regions", () => {
  const choice = (i) => `%r${i} = scf.if %c -> i32 {
    %k = arith.constant ${1 + (i >> 1)} : i32
    scf.yield %k : i32 } else { scf.yield %z : i32 }\n${keep(`%r${i}`)}`;
  assert.equal(run("cse", lines(choice))("scf.if"), SIZE / 2);
});

test("canonicalize takes a switch that passes a value along each of many edges", () => {
  const cases = lines((i) => `${i}: ^b${i}(%x0 : i32)`, ",");
  const blocks = lines((i) => `^b${i}(%a${i}: i32):\n${keep(i % 2 ? `%a${i}` : "%z")}\nreturn`);
  assert.equal(run("canonicalize", `cf.switch %x0 : i32, [default: ^e, ${cases}]\n${blocks}\n^e:`)("store"), SIZE);
});
