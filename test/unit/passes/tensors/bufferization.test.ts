// A write in place that should have had a copy fails silently, so random programs look for one.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { randomModule } from "./random/program.ts";

/** Set these to search further. */
const [FIRST, COUNT] = [process.env.TENSOR_SEED ?? 1, process.env.TENSOR_PROGRAMS ?? 30].map(Number);

function tool(name: string, input: string, ...flags: string[]) {
  const script = fileURLToPath(new URL(`../../../../dist/bin/${name}.cjs`, import.meta.url));
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...flags], {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return stdout;
}

const programs = (count: number) => randomModule(Array.from({ length: Math.ceil(count) }, (_, i) => FIRST + i));
const run = (text: string, ...flags: string[]) =>
  tool("memref-run", text, "--entry-point-result=void", ...flags)
    .trim()
    .split("\n");
const copiesIn = (text: string) => text.split("memref.copy").length;

test("random programs print what their meaning says, in place and with a copy before every write", () => {
  const { text, expected } = programs(COUNT);
  const [inPlace, copying] = ["", "=copy-before-write"].map((option) =>
    tool("memref-opt", text, `--tensors-to-buffers${option}`),
  );
  assert.ok(copiesIn(inPlace) < copiesIn(copying) * 0.75);
  assert.deepEqual(run(inPlace, "-O0"), expected);
  assert.deepEqual(run(copying, "-O0"), expected);
});

test("they neither fault nor leak in checked mode", () => {
  const { text, expected } = programs(COUNT / 3);
  assert.deepEqual(run(text, "-O0", "--checked"), expected);
});

test("they print the same when optimised", () => {
  const { text, expected } = programs(COUNT / 5);
  assert.deepEqual(run(text, "-O3"), expected);
});

for (const options of ["", "bufferize-function-boundaries", "dialect-filter=tensor,scf"]) {
  test(`they print the same after --one-shot-bufferize=${options}`, () => {
    const { text, expected } = programs(COUNT / 6);
    assert.deepEqual(run(tool("memref-opt", text, `--one-shot-bufferize=${options}`), "-O0"), expected);
  });
}
