import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const root = new URL("../../../", import.meta.url);

/** The URL of the built package, which starts several times faster than its sources. */
export const PACKAGE = new URL("dist/index.js", root).href;

/** Node's arguments for a program that has `compile`, `toLLVMModule` and `NativeError`. */
export function scriptArguments(code: string) {
  return ["--input-type=module", "-e", `import { compile, NativeError, toLLVMModule } from "${PACKAGE}"; ${code}`];
}

/** Runs such a program to its end. */
export function runScript(code: string) {
  const options = { cwd: fileURLToPath(root), encoding: "utf8", timeout: 120_000 } as const;
  return spawnSync(process.execPath, scriptArguments(code), options);
}
