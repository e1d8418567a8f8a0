import { test } from "node:test";
import fc from "fast-check";
import { FLOAT_FORMATS, type FloatName } from "../../../../src/ir/index.ts";
import { checkFolds, checkNativeCode, fold, type Kernel } from "./kernels.ts";

const EDGES = [0, -0, 1, -1, 0.5, 2.5, -3.5, Infinity, -Infinity, NaN];

/** Edge cases, any bits at all, and numbers close enough to each other that a sum must be rounded. */
function pairs(type: FloatName): bigint[][] {
  const format = FLOAT_FORMATS[type];
  const edges = EDGES.map((edge) => format.fromNumber(edge));
  const significand = fc.bigInt(1n, (1n << BigInt(format.precision)) - 1n);
  const near = (exponent: fc.Arbitrary<number>) =>
    fc.tuple(fc.boolean(), fc.record({ significand, exponent })).map(([sign, size]) => format.round(sign, size));
  const anywhere = near(fc.integer({ min: -format.bias - 2 * format.precision, max: format.bias }));
  const aroundOne = near(fc.integer({ min: -format.precision - 2, max: 2 - format.precision }));
  const pair = fc.oneof(fc.tuple(anywhere, anywhere), fc.tuple(aroundOne, aroundOne));
  return [...edges.flatMap((a) => edges.map((b) => [a, b])), ...fc.sample(pair, { seed: format.width, numRuns: 60 })];
}

const roundEven = (x: number) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "arith.addf %a, %b": (a, b) => a + b,
  "arith.subf %a, %b": (a, b) => a - b,
  "arith.mulf %a, %b": (a, b) => a * b,
  "arith.divf %a, %b": (a, b) => a / b,
  "arith.remf %a, %b": (a, b) => a % b,
  "arith.negf %a": (a) => -a,
  "arith.maximumf %a, %b": Math.max,
  "arith.minimumf %a, %b": Math.min,
  "math.absf %a": Math.abs,
  "math.ceil %a": Math.ceil,
  "math.floor %a": Math.floor,
  "math.trunc %a": Math.trunc,
  "math.round %a": (a) => Math.sign(a) * Math.round(Math.abs(a)),
  "math.roundeven %a": roundEven,
};

const TESTS: Record<string, (a: number, b: number) => boolean> = {
  "arith.cmpf oeq, %a, %b": (a, b) => a === b,
  "arith.cmpf olt, %a, %b": (a, b) => a < b,
  "arith.cmpf uge, %a, %b": (a, b) => !(a < b),
  "arith.cmpf one, %a, %b": (a, b) => a < b || a > b,
  "arith.cmpf uno, %a, %b": (a, b) => Number.isNaN(a) || Number.isNaN(b),
  "math.isfinite %a": Number.isFinite,
  "math.isinf %a": (a) => Math.abs(a) === Infinity,
};

/** A double has over twice the digits of the narrower types, so rounding its result again gives the right one. */
function kernels(type: FloatName): Kernel[] {
  const format = FLOAT_FORMATS[type];
  const [inputs, samples] = [[type, type], pairs(type)];
  const kernel = (op: string, output: string, meaning: (a: number, b: number) => bigint): Kernel => ({
    inputs,
    output,
    samples,
    body: `%r = ${op} : ${type}`,
    expected: (a, b) => meaning(format.toNumber(a), format.toNumber(b)),
  });
  return [
    ...Object.entries(ARITHMETIC).map(([op, meaning]) => kernel(op, type, (a, b) => format.fromNumber(meaning(a, b)))),
    ...Object.entries(TESTS).map(([op, meaning]) => kernel(op, "i1", (a, b) => BigInt(meaning(a, b)))),
    kernel("math.isnormal %a", "i1", (a) => BigInt(Number.isFinite(a) && Math.abs(a) >= 2 ** (1 - format.bias))),
  ];
}

for (const type of ["f64", "f32", "f16", "bf16", "f8E5M2", "f8E4M3FN"] as const) {
  test(`ops on ${type} fold to what JavaScript gives`, () => checkFolds(kernels(type)));
  test(`ops on ${type} run to what JavaScript gives`, () => checkNativeCode(kernels(type)));
}

test("arithmetic on f80 and f128 folds to what it runs to", () => {
  const agreeing = (type: FloatName, op: string): Kernel => {
    const kernel = {
      inputs: [type, type],
      output: type,
      body: `%r = arith.${op} %a, %b : ${type}`,
      samples: pairs(type),
    };
    const folded = fold({ ...kernel, expected: () => undefined });
    const results = new Map(kernel.samples.map((sample, i) => [String(sample), folded[i] ?? -1n]));
    return { ...kernel, expected: (...sample) => results.get(String(sample)) };
  };
  const ops = ["addf", "subf", "mulf", "divf"];
  return checkNativeCode(ops.flatMap((op) => [agreeing("f80", op), agreeing("f128", op)]));
});

const allBits = (width: number) => Array.from({ length: 2 ** width }, (_, bits) => BigInt(bits));

function cast(op: string, from: FloatName, to: FloatName, inputs: bigint[], expected?: Kernel["expected"]): Kernel {
  return {
    inputs: [from],
    output: to,
    body: `%r = arith.${op} : ${from} to ${to}`,
    samples: inputs.map((bits) => [bits]),
    expected: expected ?? ((bits) => FLOAT_FORMATS[to].convert(bits, FLOAT_FORMATS[from])),
  };
}

/** The bits of each value of a narrow type, of the points halfway between two, and of their neighbours. */
function roundingCases(narrow: FloatName, wide: FloatName): bigint[] {
  const values = allBits(FLOAT_FORMATS[narrow].width).map((bits) => FLOAT_FORMATS[narrow].toNumber(bits));
  const halfway = values.slice(1).map((value, i) => (value + values[i]) / 2);
  const points = [...values, ...halfway, 1e30, -1e30, 1e-30, Infinity].filter((point) => !Number.isNaN(point));
  const around = (bits: bigint, point: number) =>
    point && Number.isFinite(point) ? [bits - 1n, bits, bits + 1n] : [bits];
  return points.flatMap((point) => around(FLOAT_FORMATS[wide].fromNumber(point), point));
}

test("every value of the small float types is widened, and rounded to, exactly", () => {
  const small = [
    "f8E5M2",
    "f8E4M3",
    "f8E3M4",
    "f8E4M3FN",
    "f8E5M2FNUZ",
    "f8E4M3B11FNUZ",
    "f6E2M3FN",
    "f4E2M1FN",
  ] as const;
  return checkNativeCode(
    small.flatMap((type) => [
      cast("extf %a", type, "f32", allBits(FLOAT_FORMATS[type].width)),
      cast("truncf %a", "f32", type, roundingCases(type, "f32")),
      cast("truncf %a", "f64", type, roundingCases(type, "f64")),
    ]),
  );
});

test("truncf goes the way that its rounding mode says", () => {
  const format = FLOAT_FORMATS.f8E5M2;
  const values = allBits(8)
    .map((bits) => format.toNumber(bits))
    .filter((value) => !Number.isNaN(value));
  const down = (x: number) => Math.max(...values.filter((value) => value <= x));
  const up = (x: number) => -down(-x);
  const inwards = (x: number) => (x > 0 ? down(x) : up(x));
  const modes: Record<string, (x: number) => number> = {
    downward: down,
    upward: up,
    toward_zero: inwards,
    to_nearest_away: (x) => (x - down(x) === up(x) - x ? (x > 0 ? up(x) : down(x)) : x),
  };
  const inputs = roundingCases("f8E5M2", "f32").filter((bits) => Number.isFinite(1 / FLOAT_FORMATS.f32.toNumber(bits)));
  const exact = 1 + 2 ** -30;
  const toF32 = (mode: string, result: number) =>
    cast(`truncf %a ${mode}`, "f64", "f32", [FLOAT_FORMATS.f64.fromNumber(exact)], () =>
      FLOAT_FORMATS.f32.fromNumber(result),
    );
  return checkNativeCode([
    toF32("upward", 1 + 2 ** -23),
    toF32("downward", 1),
    ...Object.entries(modes).map(([mode, round]) =>
      cast(`truncf %a ${mode}`, "f32", "f8E5M2", inputs, (bits) => {
        const x = FLOAT_FORMATS.f32.toNumber(bits);
        return format.fromNumber(Math.sign(x) * Math.abs(round(x)));
      }),
    ),
  ]);
});
