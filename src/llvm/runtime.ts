import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import type { RuntimeAddon } from "../host/native-code.ts";
import { type Declare, functionsOf, loadKoffi } from "./ffi.ts";
import { lazy, NativeError, notInstalled, packagePath, requireNative } from "./installation.ts";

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

/** Like `requireNative`, for a package whose addon, `NAME.node`, would abort the process if two threads loaded it. */
export function requireOnOneThread<T>(part: string, name: string): T {
  const isAddon = (path: string): boolean => path.endsWith(`/${name}.node`);
  return runtimeAddon().exclusively(() => {
    const isOurs = Object.keys(createRequire(import.meta.url).cache).some(isAddon);
    if (!isOurs && readFileSync("/proc/self/maps", "utf8").split("\n").some(isAddon))
      throw new NativeError(`another thread has loaded ${part}, which works on only one; 'compile' works on any`);
    return requireNative<T>(part, name);
  });
}
