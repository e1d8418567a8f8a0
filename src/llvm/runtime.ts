import { functionsOf, loadKoffi } from "./ffi.ts";
import { lazy, notInstalled, packagePath } from "./installation.ts";

/** The C runtime's file: the shared library for the JIT, or the position-independent archive for a linker. */
export function runtimePath(kind: "shared" | "static"): string {
  return packagePath("build", kind === "shared" ? "libmemref_runtime.so" : "libmemref_runtime.a");
}

const runtime = functionsOf(
  lazy(() => {
    const koffi = loadKoffi();
    try {
      return koffi.load(runtimePath("shared"));
    } catch (error) {
      throw notInstalled("memref-llvm's runtime", error);
    }
  }),
);
const beginOutput = runtime("memrefBeginOutput", "int");
const endOutput = runtime("memrefEndOutput", "void", "int");

/** Runs native code that may print. When this returns, all that it printed is written, even to a slow pipe. */
export function withNativeOutput<T>(run: () => T): T {
  const flags = beginOutput();
  try {
    return run();
  } finally {
    endOutput(flags);
  }
}
