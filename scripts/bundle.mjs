// Bundles the library and the tools into dist/. Loading a few files instead of hundreds is most of a small job's
// time, and code splitting gives the tools and their plugins one instance of every module.
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const filesIn = (folder) => (existsSync(folder) ? readdirSync(folder).map((name) => `${folder}/${name}`) : []);
const libraries = ["src/index.ts", "src/core.ts"].filter(existsSync);
const tools = filesIn("tools").filter((path) => /^tools\/memref-.*\.ts$/.test(path));

rmSync("dist/chunks", { recursive: true, force: true });
await build({
  entryPoints: [...libraries, ...tools].map((path) => ({ in: path, out: basename(path, ".ts") })),
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["llvm-bindings", "koffi"],
  logLevel: "warning",
});

for (const tool of tools) {
  const path = `dist/${basename(tool, ".ts")}.js`;
  const code = readFileSync(path, "utf8");
  if (!code.startsWith("#!")) writeFileSync(path, `#!/usr/bin/env node\n${code}`);
  chmodSync(path, 0o755);
}
