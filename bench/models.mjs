#!/usr/bin/env node
// Times whole nets beside ONNX Runtime, turn about, with the same weights, and checks that their results agree.
//   bench/models.mjs [--threads N] [--chart FILE] [NET...]
// It needs ONNX Runtime, which is too large to be a dependency: npm install --no-save --ignore-scripts onnxruntime-node@1
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { compile } from "memref-llvm";
import { barChart } from "./chart.mjs";
import { randomArray } from "./models/net.mjs";
import * as nets from "./models/nets.mjs";

const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { threads: { type: "string", default: "1" }, chart: { type: "string" } },
});
const threads = Number(options.threads);
const { InferenceSession, Tensor } = createRequire(import.meta.url)("onnxruntime-node");
const ROUNDS = 5;

/** The least milliseconds of one call, over a fifth of a second of calls. */
async function best(work) {
  let least = Infinity;
  for (let start = performance.now(), end = start + 200; start < end; start = performance.now()) {
    await work();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

const speeds = [];
for (const [name, build] of Object.entries(nets)) {
  if (names.length > 0 && !names.includes(name)) continue;
  const { mlir, onnx, shape } = build();
  // Its threads would otherwise spin on the cores while ours run.
  const extra = { session: { force_spinning_stop: "1" } };
  const session = await InferenceSession.create(onnx, { intraOpNumThreads: threads, extra });
  const kernels = await compile(mlir, { threads, fastMath: true });
  const input = randomArray(
    shape.reduce((a, b) => a * b),
    -1,
    1,
    0,
  );
  const sides = [
    async () => Object.values(await session.run({ input: new Tensor("float32", input, shape) }))[0].data,
    () => kernels.functions.forward(input).data,
  ];
  const [expected, actual] = [await sides[0](), sides[1]()];
  const tolerance = 1e-3 * expected.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
  const agrees = expected.every((x, i) => Math.abs(x - actual[i]) <= tolerance);
  if (!agrees) process.exitCode = 1;
  let [theirs, ours] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++)
    [theirs, ours] = [Math.min(theirs, await best(sides[0])), Math.min(ours, await best(sides[1]))];
  speeds.push([name, theirs / ours]);
  const times = `ONNX Runtime ${theirs.toFixed(3)} ms   ours ${ours.toFixed(3)} ms`;
  console.log(`${name.padEnd(12)} ${times}   ${(theirs / ours).toFixed(2)}x${agrees ? "" : "   RESULTS DIFFER"}`);
  kernels.dispose();
  await session.release();
}
const mean = speeds.reduce((product, [, ratio]) => product * ratio, 1) ** (1 / speeds.length);
console.log(`geometric mean ${mean.toFixed(2)}x`);
if (options.chart) writeFileSync(options.chart, barChart("Speed as a multiple of ONNX Runtime's", speeds));
