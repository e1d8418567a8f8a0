// Makes V8's cache of each tool's bytecode, for the Node.js that runs this. Under any other, the tools start without one.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { devNull } from "node:os";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SAMPLE = "scripts/warm-up.mlir";
const KERNELS = "scripts/warm-up-kernels.mlir";
const LOWERED = "dist/warm-up.mlir";
const PASSES = `--expand-strided-metadata --lower-affine --convert-scf-to-cf --finalize-memref-to-llvm
  --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts`.split(/\s+/);

/** A typical job for each tool. The cache holds the functions that it calls; V8 compiles any other when it is needed. */
const WARM_UPS = {
  "memref-opt": [SAMPLE, ...PASSES, "-o", LOWERED],
  "memref-translate": [LOWERED, "--mlir-to-llvmir"],
  "memref-run": [KERNELS],
  "memref-compile": [KERNELS, "--fast-math", "-o", devNull],
  "memref-explore": ["--version"],
  "compile-helper": [KERNELS],
};

/** The names of the commands. */
export const TOOLS = Object.keys(WARM_UPS);

/** A warm-up that fails, as where LLVM is not installed, still leaves a cache of what it got through. */
function writeCache(tool) {
  // V8 would note which functions it compiled to machine code here, and compile them at their first call in every run.
  // It takes a cache only under the flags that it was made with, so the tool must leave them as they are at a start.
  const warmUp = `const { setFlagsFromString } = require("node:v8");
    const { renameSync, writeFileSync } = require("node:fs");
    setFlagsFromString("--no-sparkplug");
    require("node:v8").setFlagsFromString = () => {};
    const { cacheFile, script } = require("./dist/bin/${tool}.cjs");
    const cache = cacheFile("${tool}");
    process.on("exit", () => {
      setFlagsFromString("--sparkplug");
      writeFileSync(cache + ".part", script.createCachedData());
      renameSync(cache + ".part", cache);
      process.exitCode = 0;
    });`;
  execFileSync(process.execPath, ["--eval", warmUp, "--", tool, ...WARM_UPS[tool]], { cwd: ROOT, stdio: "pipe" });
}

/** Writes the cache of every tool in dist/bin. */
export function writeCodeCaches() {
  TOOLS.forEach(writeCache);
  rmSync(ROOT + LOWERED, { force: true });
}
