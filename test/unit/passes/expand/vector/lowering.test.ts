// Runs every vector op on random shapes, and compares what is printed with a model of the op.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { largeCases, memoryCases } from "./memory-cases.ts";
import { Program, range } from "./program.ts";
import { valueCases } from "./value-cases.ts";

function run(tool: string, args: string[], input: string) {
  const script = fileURLToPath(new URL(`../../../../../dist/bin/${tool}.cjs`, import.meta.url));
  return execFileSync(process.execPath, [script, ...args], { input, encoding: "utf8", maxBuffer: 2 ** 28 });
}

/** A module that runs `repeats` programs for each case, with the seeds from `firstSeed` on. */
function generate(cases: Record<string, (g: Program) => void>, repeats: number, firstSeed: number) {
  const programs = Object.entries(cases).flatMap(([name, build]) =>
    range(repeats).map((i) => {
      const program = new Program(Math.imul(firstSeed + i, 0x9e3779b1));
      build(program);
      return { name: `${name}_${firstSeed + i}`, ...program };
    }),
  );
  const func = (name: string, lines: string[]) => `func.func @${name}() {\n${lines.join("\n")}\nreturn\n}\n`;
  const calls = programs.map(({ name }) => `vector.print str "${name}\\n"\ncall @${name}() : () -> ()`);
  return {
    source: programs.map(({ name, lines }) => func(name, lines)).join("") + func("main", calls),
    expected: programs.flatMap(({ name, expected }) => [name, ...expected]),
  };
}

const cases = { ...valueCases, ...memoryCases };
const linesOf = (output: string) => output.trimEnd().split("\n");

test("memref-run computes what each op means", () => {
  const { source, expected } = generate(cases, 8, 1);
  assert.deepEqual(linesOf(run("memref-run", ["-O0"], source)), expected);
});

test("optimisation changes no result", () => {
  const { source, expected } = generate(cases, 2, 100);
  assert.deepEqual(linesOf(run("memref-run", ["-O3"], source)), expected);
});

test("large transfers, which become loops, do the same", () => {
  const { source, expected } = generate(largeCases, 2, 1);
  assert.deepEqual(linesOf(run("memref-run", ["-O0"], source)), expected);
});

test("the folds and the passes with MLIR's names do the same", () => {
  const { source, expected } = generate(cases, 4, 200);
  const passes = `--canonicalize --lower-vector-mask --lower-vector-multi-reduction --convert-vector-to-scf
    --convert-scf-to-cf --convert-vector-to-llvm`;
  const lowered = run("memref-opt", passes.split(/\s+/), source);
  assert.doesNotMatch(lowered, / vector\./);
  assert.deepEqual(linesOf(run("memref-run", ["-O0"], lowered)), expected);
});
