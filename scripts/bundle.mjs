// Bundles the package into dist/, in two forms.
//
//   dist/*.js    The library and the tools as ES modules, which share one instance of every module with plugins.
//   dist/bin     Each tool as one script with V8's cache of its bytecode, which starts in a fraction of the time.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { TOOLS, writeCodeCaches } from "./code-cache.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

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
    entryPoints: ["src/index.ts", "src/core.ts", ...TOOLS.map((tool) => `tools/${tool}.ts`)],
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
    entryPoints: TOOLS.map((tool) => `tools/${tool}.ts`),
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

/** What `--emit=js` copies into each index.mjs. */
function buildLoader() {
  return build({
    entryPoints: ["src/driver/ship/loader.ts"],
    outfile: "dist/shipped-loader.js",
    bundle: true,
    format: "esm",
    platform: "neutral",
    target: "es2022",
    logLevel: "warning",
  });
}

/** The parts that `memref-explore` puts into a page. */
function buildExplorer() {
  return build({
    entryPoints: ["index.html", "style.css", "main.ts", "worker.ts"].map((name) => `src/explorer/page/${name}`),
    outdir: "dist/explorer",
    bundle: true,
    minify: true,
    loader: { ".html": "copy" },
    target: "es2022",
    tsconfig: "tsconfig.json",
    logLevel: "warning",
  });
}

/** A copy of the launcher in each command spares it the search for a second module. */
function writeCommand(tool) {
  const launcher = readFileSync("tools/launcher.cjs", "utf8");
  const command = `#!/usr/bin/env node\n${launcher}exports.script = exports.launch("${tool}");\n`;
  writeFileSync(`dist/bin/${tool}.cjs`, command, { mode: 0o755 });
}

// V8 would take the cache of an earlier script of the same length.
for (const folder of ["dist/chunks", "dist/bin"]) rmSync(folder, { recursive: true, force: true });
await Promise.all([buildModules(), buildScripts(), buildLoader(), buildExplorer()]);
TOOLS.forEach(writeCommand);
writeCodeCaches();
