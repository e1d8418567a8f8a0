#!/usr/bin/env node
// Times the whole way from each kernel's source to machine code at -O3, as whole processes, beside MLIR 22's.
// Usage: builds.mjs [RUNS]
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LOWERING, ours, output } from "./upstream.mjs";

const [runs = "3"] = process.argv.slice(2);
const kernels = new URL("kernels/", import.meta.url);
const folder = mkdtempSync(join(tmpdir(), "memref-bench-"));
const [source, lowered, object, cache] = ["source.mlir", "lowered.mlir", "out.o", "cache"].map((name) =>
  join(folder, name),
);
process.on("exit", () => rmSync(folder, { recursive: true }));

const library = `${output(["llvm-config-22", "--libdir"]).trim()}/libmlir_c_runner_utils.so`;
const compile = [...ours("compile"), source, "--fast-math", "-o", object];
const WAYS = {
  // Its runner compiles the whole module, and then calls an empty function.
  MLIR: [
    ["mlir-opt-22", source, "--convert-linalg-to-loops", "--convert-math-to-llvm", ...LOWERING, "-o", lowered],
    ["mlir-runner-22", lowered, "-O3", "-e", "nothing", "--entry-point-result=void", `--shared-libs=${library}`],
  ],
  ours: [compile],
  cached: [[...compile, `--cache=${cache}`]],
};

function seconds(commands) {
  const start = performance.now();
  for (const command of commands) output(command);
  return (performance.now() - start) / 1000;
}

const show = (name, times) =>
  console.log(
    name.padEnd(24) +
      Object.keys(WAYS)
        .map((way, i) => `${way} ${times[i].toFixed(2)} s`)
        .join("   "),
  );

const all = readdirSync(kernels).map((name) => {
  writeFileSync(source, `${readFileSync(new URL(name, kernels))}\nfunc.func @nothing() { return }`);
  const rounds = Array.from({ length: Number(runs) }, () => Object.values(WAYS).map(seconds));
  const best = rounds[0].map((_, i) => Math.min(...rounds.map((round) => round[i])));
  show(name, best);
  return best;
});
show(
  "geometric mean",
  all[0].map((_, i) => all.reduce((product, times) => product * times[i], 1) ** (1 / all.length)),
);
