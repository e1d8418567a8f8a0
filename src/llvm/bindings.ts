import { readFileSync } from "node:fs";
import type llvm from "llvm-bindings";
import type { Addon } from "./addon.ts";
import { loadAhead } from "./dynamic-loader.ts";
import { lazy, NativeError, packagePath, require, requireNative } from "./installation.ts";
import { runtimeAddon } from "./runtime.ts";

/** What builds LLVM modules: llvm-bindings, and our addon for what it lacks. */
export interface Bindings {
  readonly llvm: typeof llvm;
  readonly addon: Addon;
}

/** All of the package. Its index.js only searches for this. */
const BINARY = "llvm-bindings/build/Release/llvm-bindings.node";

let isLoadingAhead = false;

/** Starts to bring llvm-bindings into the process on another thread. Only for a process whose threads are all ours. */
export function startLoadingBindings(): void {
  isLoadingAhead = true;
  void loadAhead(() => require.resolve(BINARY));
}

/** It keeps its classes in static variables, and aborts the process if a second thread loads it. */
function isAnotherThreads(): boolean {
  const isBinary = (path: string): boolean => path.endsWith("/llvm-bindings.node");
  if (isLoadingAhead || Object.keys(require.cache).some(isBinary)) return false;
  return readFileSync("/proc/self/maps", "utf8").split("\n").some(isBinary);
}

/** Loads both on first use. Throws a `NativeError` that says what to install. */
export const loadBindings: () => Bindings = lazy(() => ({
  // The order matters: the addon links to the llvm-bindings that is already in the process.
  llvm: runtimeAddon().exclusively(() => {
    const part = "the llvm-bindings package";
    if (!isAnotherThreads()) return requireNative<typeof llvm>(part, BINARY);
    throw new NativeError(`another thread has loaded ${part}, which works on only one; 'compile' works on any`);
  }),
  addon: requireNative<Addon>("memref-llvm's addon", packagePath("build", "memref_addon.node")),
}));
