import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { NativeError } from "../host/fault.ts";

export { NativeError };

/** For what is optional, or not an ES module. */
export const require: NodeJS.Require = createRequire(import.meta.url);

/** A path inside this package, whether it runs from `src` or from the bundle. */
export function packagePath(...parts: string[]): string {
  return join(dirname(require.resolve("memref-llvm/package.json")), ...parts);
}

/** The error for a part of the native side that would not load. */
export function notInstalled(part: string, reason: unknown): NativeError {
  const firstLine = (reason instanceof Error ? reason.message : String(reason)).split("\n", 1)[0];
  return new NativeError(
    `native code needs ${part}, which did not load: ${firstLine}\n` +
      "It takes LLVM 14's development files, CMake and a C++ compiler (on Debian: llvm-14-dev cmake g++ make).\n" +
      `To install them and build the native parts, run ${packagePath("scripts", "setup.sh")}`,
  );
}

/** Loads an optional dependency or an addon, which the caller declares to be a `T`. */
export function requireNative<T>(part: string, specifier: string): T {
  try {
    return require(specifier);
  } catch (error) {
    throw notInstalled(part, error);
  }
}

/** Puts off `create` until its result is first needed, and then keeps the result. */
export function lazy<T>(create: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= create());
}
