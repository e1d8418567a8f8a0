import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../../../src/index.ts";

/** For each function: the most ulps by which it may differ from the reference, and the largest argument that holds for. */
// biome-ignore format: a table
const FUNCTIONS = {
  exp: [2], exp2: [2], expm1: [3], log: [2], log2: [3], log10: [3], log1p: [3], sinh: [3], cosh: [3], tanh: [4], erf: [2],
  sin: [3, 1e8], cos: [3, 1e8], tan: [4, 1e8], asin: [4], acos: [4], atan: [3],
};

const map = (name, op, type, flags) => `
  func.func @${name}(%x: memref<?x${type}>, %y: memref<?x${type}>) {
    linalg.map ins(%x : memref<?x${type}>) outs(%y : memref<?x${type}>) (%v: ${type}, %old: ${type}) {
      %r = math.${op} %v fastmath<${flags}> : ${type}
      linalg.yield %r : ${type}
    }
    return
  }`;

const range = (count, at) => Array.from({ length: count }, (_, i) => at((i * 0.6180339887498949) % 1, i));
const MAGNITUDES = [
  ...[0, 1, 2, 0.5, Infinity, Number.NaN, Number.MIN_VALUE, Number.MAX_VALUE, 2 ** -149, 3.4028234e38],
  ...[2, 10, 110, 760].flatMap((limit) => range(4000, (u) => u * limit)),
  ...range(4000, (u) => 2 ** (2098 * u - 1074)),
  ...range(4000, (u) => 2 ** (60 * u - 30)),
  ...range(1000, (u, i) => 1 + (-1) ** i * 2 ** (-50 * u)),
  ...range(1000, (_, i) => (i ** 2 * Math.PI) / 2),
];
const ARGUMENTS = MAGNITUDES.flatMap((x) => [x, -x]);

const TYPES = {
  f32: { Array: Float32Array, round: Math.fround, precision: 23, least: 2 ** -149 },
  f64: { Array: Float64Array, round: Number, precision: 52, least: Number.MIN_VALUE },
};

function ulps(actual, exact, { round, precision, least }) {
  if (Object.is(actual, round(exact))) return 0;
  if (exact === 0 || !Number.isFinite(actual - exact)) return Infinity;
  return Math.abs(actual - exact) / Math.max(least, 2 ** (Math.floor(Math.log2(Math.abs(exact))) - precision));
}

// JavaScript has no erf and no accurate exp2, so those come from the C library.
const library = await compile(map("erf_of", "erf", "f64", "none") + map("exp2_of", "exp2", "f64", "none"), {
  optLevel: 0,
});
function reference(name, x) {
  const y = Float64Array.from(x, Math[name]);
  library.functions[`${name}_of`]?.(y.slice(), y);
  return y;
}

// The oldest x86-64 has no fused multiply-add.
for (const cpu of process.arch === "x64" ? [undefined, "x86-64"] : [undefined]) {
  for (const [type, format] of Object.entries(TYPES)) {
    test(`approximations on ${type} stay within their bounds on ${cpu ?? "this CPU"}`, async () => {
      const source = Object.keys(FUNCTIONS).map((name) => map(`${name}_of`, name, type, "afn"));
      const { functions } = await compile(source.join("\n"), { cpu, threads: 1 });
      const x = format.Array.from(ARGUMENTS);
      const faults = Object.entries(FUNCTIONS).flatMap(([name, [bound, largest = Infinity]]) => {
        const [y, exact] = [x.slice(), reference(name, x)];
        functions[`${name}_of`](x, y);
        const isExcused = (i) => Math.abs(x[i]) > largest && Number.isFinite(x[i]) && !Number.isNaN(y[i]);
        const errors = Array.from(y, (actual, i) => (isExcused(i) ? 0 : ulps(actual, exact[i], format)));
        const worst = errors.indexOf(Math.max(...errors));
        return errors[worst] > bound ? [`${name}(${x[worst]}) = ${y[worst]}, ${errors[worst]} ulps off`] : [];
      });
      assert.deepEqual(faults, []);
    });
  }
}
