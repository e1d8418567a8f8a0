#!/usr/bin/env node
// Times our tools beside MLIR 22's, as whole processes, on a generated module.
// Usage: compiler.mjs [FUNCTIONS] [RUNS]
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { LOWERING, ours, output } from "./upstream.mjs";

const [functions = "2000", runs = "3"] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "memref-bench-"));
const [source, lowered, result, memory] = ["source.mlir", "lowered.mlir", "result", "memory"].map((name) =>
  join(folder, name),
);
process.on("exit", () => rmSync(folder, { recursive: true }));
writeFileSync(
  source,
  output([process.execPath, fileURLToPath(new URL("make-module.mjs", import.meta.url)), functions]),
);
output(["mlir-opt-22", source, ...LOWERING, "-o", lowered]);

function measure(command) {
  const start = performance.now();
  output(["time", "--format=%M", `--output=${memory}`, ...command, "-o", result]);
  return { seconds: (performance.now() - start) / 1000, mebibytes: Number(readFileSync(memory, "utf8")) / 1024 };
}

const JOBS = [
  ["parse and print", "opt", [source]],
  ["eight passes", "opt", [source, ...LOWERING]],
  ["--lower-to-llvm", "opt", [source, ...LOWERING], [source, "--lower-to-llvm"]],
  ["translate", "translate", [lowered, "--mlir-to-llvmir"]],
];

for (const [name, tool, theirFlags, ourFlags = theirFlags] of JOBS) {
  const pairs = Array.from({ length: Number(runs) }, () => [
    measure([`mlir-${tool}-22`, ...theirFlags]),
    measure([...ours(tool), ...ourFlags]),
  ]);
  const [theirs, mine] = [0, 1].map(
    (side) => pairs.map((pair) => pair[side]).sort((a, b) => a.seconds - b.seconds)[pairs.length >> 1],
  );
  const show = ({ seconds, mebibytes }) => `${seconds.toFixed(3)} s ${mebibytes.toFixed(0).padStart(5)} MiB`;
  console.log(
    `${name.padEnd(18)} MLIR ${show(theirs)}   ours ${show(mine)}   ${(mine.seconds / theirs.seconds).toFixed(2)}x`,
  );
}
