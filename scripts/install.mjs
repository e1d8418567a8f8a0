// npm's `install` step. It comes before every `postinstall`, so llvm-bindings finds itself compiled already, by a build
// that takes half the time of its own. It never fails: memref-opt and the pass API need nothing native.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { writeCodeCaches } from "./code-cache.mjs";

const script = (name) => fileURLToPath(new URL(name, import.meta.url));

function buildNative() {
  const { status } = spawnSync("bash", [script("build-native.sh")], { stdio: "inherit" });
  if (status !== 0) console.error(`memref-llvm is installed without native code. To add it, run ${script("setup.sh")}`);
}

// npm installs a git dependency twice. The first time is in a clone, only to pack it.
if (!process.env._PACOTE_NO_PREPARE_) {
  if (!process.argv.includes("--prebuilt")) buildNative();
  // A packed tarball comes without caches. A checkout has no tools yet, and its build makes both.
  if (existsSync(script("../dist/bin"))) writeCodeCaches();
}
