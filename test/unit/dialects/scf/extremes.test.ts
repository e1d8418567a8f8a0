// Loops and affine maps next to the least and the greatest index, against exact arithmetic.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../../../src/index.ts";
import { ceilDivide, floorDivide } from "../../../../src/ir/index.ts";

const [LEAST, MOST] = [-(2n ** 63n), 2n ** 63n - 1n];

const sum = "^bb0(%a: index, %b: index):\n %c = arith.addi %a, %b : index\n scf.reduce.return %c : index";
const count =
  "%n = memref.load %m[] : memref<index>\n %k = arith.addi %n, %one : index\n memref.store %k, %m[] : memref<index>";
const counting = (loop) => `%m = memref.alloca() : memref<index>
  memref.store %zero, %m[] : memref<index>
  ${loop} { ${count} }
  %r = memref.load %m[] : memref<index>`;
const carrying = (loop, dialect) =>
  `%r = ${loop} iter_args(%n = %zero) -> index { %k = arith.addi %n, %one : index\n ${dialect}.yield %k : index }`;

/** Each counts its trips. Those that end in 4 have that step, whatever they are given. */
const LOOPS = {
  for: carrying("scf.for %i = %lower to %upper step %step", "scf"),
  for4: carrying("scf.for %i = %lower to %upper step %four", "scf"),
  affine4: carrying("affine.for %i = %lower to %upper step 4", "affine"),
  stores4: counting("affine.for %i = %lower to %upper step 4"),
  parallel: `%r = scf.parallel (%i) = (%lower) to (%upper) step (%step) init(%zero) -> index { scf.reduce(%one : index) { ${sum} } }`,
  parallel4: `%r = affine.parallel (%i) = (%lower) to (%upper) step (4) reduce ("addi") -> i64 {
    %k = arith.constant 1 : i64\n affine.yield %k : i64 }`,
};
const RANGES = [
  [0n, 5n, MOST],
  [3n, 5n, MOST],
  [MOST - 5n, MOST, 4n],
  [MOST - 70n, MOST - 1n, 4n],
  [LEAST, LEAST + 2n, 4n],
  [LEAST, MOST, 2n ** 62n],
  [-1n, MOST, MOST],
  [MOST, LEAST, 4n],
  [MOST, MOST, 4n],
];
const MAPS = {
  "a floordiv 10": (a) => floorDivide(a, 10n),
  "a ceildiv 10": (a) => ceilDivide(a, 10n),
  "a ceildiv b": ceilDivide,
  "a floordiv b": floorDivide,
  "a ceildiv -3": (a) => ceilDivide(a, -3n),
  "a floordiv -3": (a) => floorDivide(a, -3n),
  "a mod b": (a, b) => a - floorDivide(a, b) * b,
  "(a mod 10) * 3": (a) => (a - floorDivide(a, 10n) * 10n) * 3n,
  "-1 - a": (a) => -1n - a,
};

const constants = Object.entries({ zero: 0, one: 1, four: 4 }).map(
  ([name, n]) => `%${name} = arith.constant ${n} : index`,
);
const source = [
  ...Object.entries(LOOPS).map(([name, body]) => {
    const type = body.includes("i64") ? "i64" : "index";
    return `func.func @${name}(%lower: index, %upper: index, %step: index) -> ${type} {
      ${constants.join("\n")}\n ${body}\n return %r : ${type} }`;
  }),
  ...Object.keys(MAPS).map(
    (expr, i) => `func.func @map${i}(%a: index, %b: index) -> index {
      %r = affine.apply affine_map<()[a, b] -> (${expr})>()[%a, %b]\n return %r : index }`,
  ),
  ...["", "unsigned"].map(
    (sign) => `func.func @narrow${sign}(%lower: i8, %upper: i8, %step: i8) -> i8 {
      %r = scf.for ${sign} %i = %lower to %upper step %step iter_args(%last = %upper) -> i8 : i8 { scf.yield %i : i8 }
      return %r : i8 }`,
  ),
].join("\n");

for (const optLevel of [0, 3]) {
  const { functions } = await compile(source, { optLevel });

  test(`loops run as often as their bounds say at -O${optLevel}`, () => {
    for (const name of Object.keys(LOOPS)) {
      for (const [lower, upper, step] of RANGES.filter(([, , step]) => step === 4n || !name.endsWith("4"))) {
        const trips = upper > lower ? ceilDivide(upper - lower, step) : 0n;
        assert.equal(BigInt(functions[name](lower, upper, step)), trips, `${name} ${lower} ${upper} ${step}`);
      }
    }
    assert.equal(functions.narrow(0, 127, 100), 100);
    assert.equal(functions.narrow(-128, 127, 64), 64);
    assert.equal(functions.narrowunsigned(10, -1, 100), 210 - 256);
  });

  test(`affine maps are exact at -O${optLevel}`, () => {
    for (const [i, [expr, exact]] of Object.entries(MAPS).entries())
      for (const a of [LEAST, LEAST + 1n, -1n, 0n, 1n, MOST])
        for (const b of [1n, 7n, MOST])
          assert.equal(BigInt(functions[`map${i}`](a, b)), exact(a, b), `${expr} of ${a}, ${b}`);
  });
}
