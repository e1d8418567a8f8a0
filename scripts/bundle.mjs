// Bundles the package into dist/, in two forms.
//
//   dist/*.js    The library and the tools as ES modules, which share one instance of every module with plugins.
//   dist/bin     Each tool as one script with V8's cache of its bytecode, which starts in a fraction of the time.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const SAMPLE = "scripts/warm-up.mlir";
const LOWERED = "dist/warm-up.mlir";
const PASSES = `--expand-strided-metadata --lower-affine --convert-scf-to-cf --finalize-memref-to-llvm
  --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts`.split(/\s+/);

/** A typical job for each tool. The cache holds the functions that it calls; V8 compiles any other when it is needed. */
const WARM_UPS = {
  "memref-opt": [SAMPLE, ...PASSES, "-o", LOWERED],
  "memref-translate": [LOWERED, "--mlir-to-llvmir"],
  "memref-run": [SAMPLE],
  "memref-compile": [SAMPLE, "-o", devNull],
};
const tools = Object.keys(WARM_UPS);

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["llvm-bindings", "koffi"],
  logLevel: "warning",
};

function buildModules() {
  return build({
    ...common,
    entryPoints: ["src/index.ts", "src/core.ts", ...tools.map((tool) => `tools/${tool}.ts`)],
    outdir: "dist",
    entryNames: "[name]",
    chunkNames: "chunks/[name]-[hash]",
    splitting: true,
    format: "esm",
  });
}

function buildScripts() {
  return build({
    ...common,
    entryPoints: tools.map((tool) => `tools/${tool}.ts`),
    outdir: "dist/bin",
    outExtension: { ".js": ".script" },
    format: "cjs",
    // Only `--help` loads it.
    external: [...common.external, "yargs"],
    // For a stack trace that can be read, run the tool from dist/*.js.
    minify: true,
    lineLimit: 200,
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "script.url" },
    banner: {
      js: `(function (require, filename) {"use strict"; const script = { get url() { return require("node:url").pathToFileURL(filename).href; } };`,
    },
    footer: { js: "})" },
  });
}

/** A warm-up that fails, as where LLVM is not installed, still leaves a cache of what it got through. */
function writeCommand(tool) {
  // A copy of the launcher in each command spares it the search for a second module.
  const command = `#!/usr/bin/env node\n${readFileSync("tools/launcher.cjs", "utf8")}exports.launch("${tool}");\n`;
  writeFileSync(`dist/bin/${tool}.cjs`, command, { mode: 0o755 });
  // V8 would note which functions it compiled to machine code here, and compile them at their first call in every run.
  const warmUp = `const { setFlagsFromString } = require("node:v8");
    setFlagsFromString("--no-sparkplug");
    const script = require("./dist/bin/launcher.cjs").launch("${tool}", { useCache: false });
    process.on("exit", () => {
      setFlagsFromString("--sparkplug");
      require("node:fs").writeFileSync("dist/bin/${tool}.cache", script.createCachedData());
      process.exitCode = 0;
    });`;
  execFileSync(process.execPath, ["--eval", warmUp, "--", tool, ...WARM_UPS[tool]], { stdio: "pipe" });
}

rmSync("dist/chunks", { recursive: true, force: true });
await Promise.all([buildModules(), buildScripts()]);
copyFileSync("tools/launcher.cjs", "dist/bin/launcher.cjs");
for (const tool of tools) writeCommand(tool);
for (const scratch of [LOWERED, "dist/bin/launcher.cjs"]) rmSync(scratch, { force: true });
