import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../../src/index.ts";

/** Every way to write `count` as a product of factors above 1, in order. */
function shapesOf(count: number): number[][] {
  const divisors = Array.from({ length: count - 2 }, (_, i) => i + 2).filter((factor) => count % factor === 0);
  return [[count], ...divisors.flatMap((factor) => shapesOf(count / factor).map((rest) => [factor, ...rest]))];
}

/** Runs each body, which makes `%r` from `%v`, on the numbers from 0 on, and compares the result with `expected`. */
async function check(element: "i32" | "i64", cases: { count: number; body: string; expected: number[] }[]) {
  const functions = cases.map(
    ({ count, body, expected }, i) => `
    func.func @f${i}(%in: memref<?x${element}>, %out: memref<?x${element}>) {
      %c0 = arith.constant 0 : index
      %v = vector.load %in[%c0] : memref<?x${element}>, vector<${count}x${element}>
      ${body.replaceAll("xT", `x${element}`).replaceAll(": T", `: ${element}`)}
      vector.store %r, %out[%c0] : memref<?x${element}>, vector<${expected.length}x${element}>
      return
    }`,
  );
  const arrayOf = (numbers: number[]) =>
    element === "i32" ? Int32Array.from(numbers) : BigInt64Array.from(numbers, BigInt);
  for (const optLevel of [0, 3] as const) {
    const module = await compile(functions.join(""), { optLevel });
    for (const [i, { count, body, expected }] of cases.entries()) {
      const out = arrayOf(expected.map(() => -1));
      module.functions[`f${i}`](arrayOf(range(0, count)), out);
      assert.deepEqual(Array.from(out, Number), expected, `at -O${optLevel}: ${body}`);
    }
    module.dispose();
  }
}

const range = (start: number, length: number) => Array.from({ length }, (_, i) => start + i);

test("shape casts keep the order of up to 30 lanes", async () => {
  const cases = range(4, 27).flatMap((count) =>
    shapesOf(count)
      .slice(1)
      .map((shape) => {
        const [flat, one, other] = [[count], shape, shape.toReversed()].map((each) => `vector<${each.join("x")}xT>`);
        const body = `
          %a = vector.shape_cast %v : ${flat} to ${one}
          %b = vector.shape_cast %a : ${one} to ${other}
          %r = vector.shape_cast %b : ${other} to ${flat}`;
        return { count, body, expected: range(0, count) };
      }),
  );
  await check("i64", cases);
  await check(
    "i32",
    cases.filter(({ count }) => count >= 24),
  );
});

test("lanes from the middle of a vector are the right ones, however they are taken", async () => {
  const middle = (count: number, width: number) => {
    const [type, half, start] = [`vector<${count}xT>`, `vector<${width}xT>`, count / 2];
    const join = `%r = vector.shuffle %a, %b [${range(0, 2 * width)}] : ${half}, ${half}`;
    const shuffled = (name: string, from: number) =>
      `${name} = vector.shuffle %v, %v [${range(from, width)}] : ${type}, ${type}\n`;
    const gathered = (name: string, from: number) => {
      const lanes = range(from, width);
      const extractions = lanes.map((lane) => `%e${lane} = vector.extract %v[${lane}] : T from ${type}\n`);
      return `${extractions.join("")}${name} = vector.from_elements ${lanes.map((lane) => `%e${lane}`)} : ${half}\n`;
    };
    return [shuffled, gathered].map((take) => ({
      count,
      body: take("%a", start) + take("%b", start + width) + join,
      expected: range(start, 2 * width),
    }));
  };
  await check("i64", [middle(12, 2), middle(20, 2), middle(28, 2), middle(24, 4)].flat());
  await check("i32", [middle(24, 4), middle(40, 4), middle(48, 8)].flat());
});
