import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../../src/index.ts";

const UNARY = [
  "sin",
  "cos",
  "tan",
  "asin",
  "acos",
  "atan",
  "sinh",
  "cosh",
  "tanh",
  "exp",
  "exp2",
  "log",
  "log2",
  "log10",
];
const NUMBERS = Array.from({ length: 24 }, (_, i) => (0.013 + 0.0407 * i).toFixed(4));

/** The bits of each expression, where `#` is a number that LLVM can see and `%x` is one that it cannot. */
async function bitsOf(type: string, expressions: string[], numbers: string[], optLevel: 0 | 3) {
  const steps = expressions.flatMap((expression) => numbers.map((number) => [expression, number]));
  const body = steps.map(
    ([expression, number], i) => `
      %c${i} = llvm.mlir.constant(${number} : ${type}) : ${type}
      %r${i} = ${expression.replaceAll("#", `%c${i}`).replaceAll("T", type)}
      %w${i} = ${type === "f64" ? `llvm.freeze %r${i} : f64` : `llvm.fpext %r${i} : ${type} to f64`}
      affine.store %w${i}, %out[${i}] : memref<?xf64>`,
  );
  const source = `
    llvm.func @erff(f32) -> f32
    llvm.func @powf(f32, f32) -> f32
    func.func @run(%x: ${type}, %n: i32, %out: memref<?xf64>) {
      %seven = llvm.mlir.constant(-7 : i32) : i32
      ${body.join("")}
      return
    }`;
  const module = await compile(source, { optLevel });
  const results = [3.852440118789673, -0.28216552734375, 0.7312].map((x) => {
    const out = new Float64Array(steps.length);
    module.functions.run(x, -7, out);
    return Array.from(out, (value, i) => `${steps[i].join(" with ")} at ${x}: ${value}`);
  });
  module.dispose();
  return results.flat();
}

async function assertSameBits(type: string, expressions: string[], numbers = NUMBERS) {
  assert.deepEqual(await bitsOf(type, expressions, numbers, 3), await bitsOf(type, expressions, numbers, 0));
}

test("a function of a constant has the bits that libm gives", async () => {
  const calls = ["llvm.call @erff(#) : (T) -> T", "llvm.intr.atan2(#, %x) : (T, T) -> T"];
  await assertSameBits("f32", [...UNARY.map((name) => `llvm.intr.${name}(#) : (T) -> T`), ...calls]);
});

test("a power with a constant base or exponent is not computed another way", async () => {
  const numbers = ["2.0", "8.0", "10.0", "0.25", "0.5", "-1.0", "3.0", "1.1"];
  const powers = ["llvm.intr.pow(#, %x) : (T, T) -> T", "llvm.intr.pow(%x, #) : (T, T) -> T"];
  await assertSameBits("f32", [...powers, "llvm.call @powf(#, %x) : (T, T) -> T"], numbers);
  await assertSameBits("f64", powers, numbers);
});

test("an integer power is the same whether or not it is known", async () => {
  for (const type of ["f32", "f64"]) {
    const values = async (power: string) =>
      (await bitsOf(type, [`llvm.intr.powi(#, ${power}) : (T, i32) -> T`], NUMBERS, 3)).map((line) =>
        line.split(": ").at(-1),
      );
    assert.deepEqual(await values("%seven"), await values("%n"));
  }
});
