import { constants } from "node:os";
import type { RuntimeAddon } from "../host/native-code.ts";
import { type Declare, functionsOf, loadKoffi } from "./ffi.ts";
import { lazy, notInstalled, packagePath } from "./installation.ts";

/** The C runtime's file: the shared library for the JIT, or the position-independent archive for a linker. */
export function runtimePath(kind: "shared" | "static"): string {
  return packagePath("build", kind === "shared" ? "libmemref_runtime.so" : "libmemref_runtime.a");
}

/** Node.js unloads a worker's addons when the worker ends, but the runtime's threads live on. */
const RTLD_NODELETE = 0x1000;

/** Loads the runtime on first use, as the addon that calls compiled code. */
export const runtimeAddon: () => RuntimeAddon = lazy(() => {
  // A typed view of what `dlopen` fills in.
  const module = { exports: {} as RuntimeAddon };
  try {
    process.dlopen(module, runtimePath("shared"), constants.dlopen.RTLD_NOW | RTLD_NODELETE);
  } catch (error) {
    throw notInstalled("memref-llvm's runtime", error);
  }
  return module.exports;
});

/** Declares a C function of the runtime, which must have been loaded by its first call. */
export const runtime: Declare = functionsOf(lazy(() => loadKoffi().load(runtimePath("shared"))));
