import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NativeError } from "../installation.ts";
import { runtimePath } from "../runtime.ts";

/** What the runtime needs. Since glibc 2.34 the last two are a part of libc. */
const LIBRARIES = ["-lm", "-ldl", "-lpthread"];

/** Links an object file and the parts of the runtime that it uses. No text of the user's reaches the command. */
export function linkSharedLibrary(object: Uint8Array): Buffer {
  const folder = mkdtempSync(join(tmpdir(), "memref-compile-"));
  try {
    writeFileSync(join(folder, "module.o"), object);
    // Each library keeps its copy of the runtime to itself.
    const words = [
      "-shared",
      "-o",
      "module.so",
      "module.o",
      runtimePath("static"),
      "-Wl,--exclude-libs,ALL",
      ...LIBRARIES,
    ];
    const { error, status, stderr } = spawnSync("cc", words, { cwd: folder, encoding: "utf8" });
    if (error) throw new NativeError(`a shared library is linked by 'cc', which did not run: ${error.message}`);
    if (status !== 0) throw new NativeError(`'cc' could not link the shared library:\n${stderr.trimEnd()}`);
    return readFileSync(join(folder, "module.so"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
