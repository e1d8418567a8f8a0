// The files that npm packs, in a folder with no other package: an installation without LLVM.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "memref-package-"));
after(() => rmSync(folder, { recursive: true }));

const installed = join(folder, "node_modules", "memref-llvm");
const listing = execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts", "--foreground-scripts=false"], {
  cwd: root,
});
for (const { path } of JSON.parse(listing)[0].files) cpSync(join(root, path), join(installed, path));

const node = (...args) => spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
const { bin } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
const hello = join(installed, "examples/hello.mlir");

test("the install step succeeds, and says how to add native code", () => {
  const { status, stderr } = node(join(installed, "scripts/install.mjs"));
  assert.equal(status, 0);
  assert.match(stderr, /installed without native code.*setup\.sh/);
});

test("memref-opt works, and memref-run says what to install", () => {
  assert.match(node(join(installed, bin["memref-opt"]), hello, "--lower-to-llvm").stdout, /llvm.func @main/);
  const { status, stderr } = node(join(installed, bin["memref-run"]), hello);
  assert.equal(status, 1);
  assert.match(stderr, /^memref-run: error: native code needs .*llvm-14-dev/s);
});

test("both entry points load, with the same classes, and compile says what to install", () => {
  const script = `
    import { Context, compile } from "memref-llvm";
    import * as core from "memref-llvm/core";
    await compile("").catch((error) => console.log(core.Context === Context, error.name));`;
  assert.equal(node("--input-type=module", "-e", script).stdout, "true NativeError\n");
});

test("the prebuilt tarball installs and makes a native call with no compiler, CMake or network", () => {
  const [project, commands] = ["project", "commands"].map((name) => mkdtempSync(join(folder, name)));
  const tarball = execFileSync(join(root, "scripts/pack-prebuilt.mjs"), [folder], { encoding: "utf8" }).trim();
  execFileSync("sh", ["-c", 'for name in node npm sh; do ln -s "$(command -v $name)" .; done'], { cwd: commands });
  writeFileSync(join(project, "package.json"), "{}");
  const options = { cwd: project, encoding: "utf8", env: { ...process.env, PATH: commands }, stdio: "pipe" };
  execFileSync("npm", ["install", "--offline", "--no-audit", tarball], options);
  const output = execFileSync("node", ["node_modules/memref-llvm/examples/javascript/main.mjs"], options);
  assert.match(output, /^12 14 16 18 20 22\n/);
});

test("V8 takes the cache of each tool's bytecode", () => {
  for (const path of Object.values(bin)) {
    const script = `console.log(require(${JSON.stringify(join(root, path))}).script.cachedDataRejected)`;
    assert.match(node("-e", script, "--", "tool", "--version").stdout, /^false$/m, path);
  }
});
