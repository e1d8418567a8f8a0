// Shipped folders in a temporary place, far from any node_modules.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { emitJS } from "../../../../src/index.ts";

export const root = fileURLToPath(new URL("../../../../", import.meta.url));
export const KERNELS = join(root, "examples/javascript/kernels.mlir");

const scratch = mkdtempSync(join(tmpdir(), "memref ship #é-"));
after(() => rmSync(scratch, { recursive: true }));

/** An empty folder, whose path a URL has to escape. */
export const newFolder = () => mkdtempSync(join(scratch, "a"));

export const indexOf = (folder: string) => pathToFileURL(join(folder, "index.mjs")).href;

/** Ships a program, by default for one CPU, and gives its folder and what that exports. */
export async function ship(source, options = {}) {
  const folder = join(newFolder(), "kernels");
  await emitJS(source, folder, { ...(options.target !== "wasm32" && { cpu: "x86-64" }), ...options });
  return { folder, ...(await import(indexOf(folder))) };
}

export const contentsOf = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));

export const run = (command: string, words: string[], options = {}) =>
  spawnSync(command, words, { encoding: "utf8", timeout: 300_000, ...options });

export const memrefCompile = (words: string[], options = {}) =>
  run(process.execPath, [join(root, "dist/bin/memref-compile.cjs"), ...words], options);

/** Node's arguments for a program that has a folder's `load`. */
export const scriptFor = (folder: string, code: string) => [
  "--input-type=module",
  "-e",
  `import { load } from ${JSON.stringify(indexOf(folder))}; ${code}`,
];
