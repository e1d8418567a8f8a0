import { type Declare, functionsOf, loadKoffi } from "./ffi.ts";
import { lazy, notInstalled, packagePath } from "./installation.ts";

/** The C runtime's file: the shared library for the JIT, or the position-independent archive for a linker. */
export function runtimePath(kind: "shared" | "static"): string {
  return packagePath("build", kind === "shared" ? "libmemref_runtime.so" : "libmemref_runtime.a");
}

/** Declares a function of the runtime, which is loaded at the first call. */
export const runtime: Declare = functionsOf(
  lazy(() => {
    const koffi = loadKoffi();
    try {
      return koffi.load(runtimePath("shared"));
    } catch (error) {
      throw notInstalled("memref-llvm's runtime", error);
    }
  }),
);
