import { runLinker } from "../linker.ts";
import { runtimePath } from "../runtime.ts";

/** What the runtime needs. Since glibc 2.34 the last two are a part of libc. */
export const SYSTEM_LIBRARIES = ["-lm", "-ldl", "-lpthread"];

/** Links an object file and the parts of the runtime that it uses. */
export function linkSharedLibrary(object: Uint8Array): Buffer {
  // Each library keeps its copy of the runtime to itself.
  const words = ["-shared", "module.o", runtimePath("static"), "-Wl,--exclude-libs,ALL", ...SYSTEM_LIBRARIES];
  return runLinker({ command: "cc", product: "shared library", files: { "module.o": object }, words });
}
