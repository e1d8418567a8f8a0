import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { dlsym, RTLD, tryToOpen } from "./dynamic-loader.ts";
import type { Pointer } from "./ffi.ts";
import { lazy, NativeError, notInstalled } from "./installation.ts";
import { runtimePath } from "./runtime.ts";

const WHOLE_PROCESS = null;

/** Whether this is one of upstream's runner libraries, which our runtime stands in for. */
export function isBuiltInLibrary(path: string): boolean {
  return /^libmlir_(c_runner|runner|float16)_utils\./.test(basename(path));
}

function open(path: string, fail: (reason: string) => NativeError): Pointer {
  const { handle, error } = tryToOpen(path, RTLD.now);
  if (!handle) throw fail(String(error));
  return handle;
}

/** libgcc_s has the i128 arithmetic and the other helpers that LLVM calls. */
const builtIn = lazy(() => {
  const load = (path: string): Pointer => open(path, (reason) => notInstalled(basename(path), reason));
  return { libc: load("libc.so.6"), searched: [runtimePath("shared"), "libm.so.6", "libgcc_s.so.1"].map(load) };
});

/** Whether our runtime or the system's libraries define a symbol, whatever else is in this process. */
export function isBuiltIn(name: string): boolean {
  return builtIn().searched.some((library) => dlsym(library, name));
}

/**
 * Finds addresses in the given shared libraries, then our runtime, the system's libraries and the process.
 * A library is never unloaded, because its threads and exit handlers may outlive the code that called it.
 */
export function symbolSearch(sharedLibraries: readonly string[]): (name: string) => Pointer | undefined {
  const given = sharedLibraries
    .filter((path) => !isBuiltInLibrary(path))
    .map((path) =>
      open(
        existsSync(path) ? resolve(path) : path,
        (reason) => new NativeError(`cannot load a shared library: ${reason}`),
      ),
    );
  const libraries = [...given, ...builtIn().searched];
  return (name) => {
    // Every library leads to libc, but the process may have replaced a function of libc's, such as malloc.
    const inLibc = dlsym(builtIn().libc, name);
    for (const library of libraries) {
      const address = dlsym(library, name);
      if (address && address !== inLibc) return address;
    }
    return dlsym(WHOLE_PROCESS, name) ?? undefined;
  };
}
