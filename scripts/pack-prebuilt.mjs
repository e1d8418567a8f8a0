#!/usr/bin/env node
// Packs a tarball that installs without a compiler, CMake or a network: every native part is built, and every
// dependency is inside. Run scripts/setup.sh first.
//
//   pack-prebuilt.mjs [FOLDER]
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const BINDINGS = "node_modules/llvm-bindings";
const BINDINGS_BINARY = "build/Release/llvm-bindings.node";
const BINARIES = ["build/memref_addon.node", "build/libmemref_runtime.so", "build/libmemref_runtime.a"];

const destination = resolve(process.argv[2] ?? ".");
process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const stage = mkdtempSync(join(tmpdir(), "memref-pack-"));
process.on("exit", () => rmSync(stage, { recursive: true }));

const npm = (cwd, ...words) => execFileSync("npm", [...words, "--foreground-scripts=false"], { cwd, encoding: "utf8" });
const copy = (path, filter) => cpSync(path, join(stage, path), { recursive: true, filter });

function editManifest(folder, changes) {
  const path = join(stage, folder, "package.json");
  const manifest = JSON.parse(readFileSync(path, "utf8"));
  writeFileSync(path, JSON.stringify({ ...manifest, ...changes(manifest) }, undefined, 2));
}

npm(".", "run", "build:types");
for (const { path } of JSON.parse(npm(".", "pack", "--dry-run", "--json", "--ignore-scripts"))[0].files) copy(path);
for (const { location } of JSON.parse(npm(".", "query", ":root .prod, :root .optional:not(.dev)")))
  copy(location, (path) => path !== `${BINDINGS}/build`);
for (const path of [...BINARIES, `${BINDINGS}/${BINDINGS_BINARY}`]) copy(path);
execFileSync("strip", ["--strip-unneeded", join(stage, BINDINGS, BINDINGS_BINARY)]);

editManifest(BINDINGS, ({ dependencies: { bindings } }) => ({
  scripts: {},
  dependencies: { bindings },
  files: ["index.js", "llvm-bindings.d.ts", BINDINGS_BINARY],
}));
editManifest(".", ({ files, dependencies, optionalDependencies }) => ({
  os: [process.platform],
  cpu: [process.arch],
  files: [...files, ...BINARIES],
  scripts: { install: "node scripts/install.mjs --prebuilt" },
  bundleDependencies: Object.keys({ ...dependencies, ...optionalDependencies }),
}));

const packed = npm(stage, "pack", "--silent").trim();
const tarball = join(destination, packed.replace(/\.tgz$/, `-${process.platform}-${process.arch}.tgz`));
mkdirSync(destination, { recursive: true });
cpSync(join(stage, packed), tarball);
console.log(tarball);
