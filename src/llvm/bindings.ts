import type llvm from "llvm-bindings";
import type { Addon } from "./addon.ts";
import { lazy, packagePath, requireNative } from "./installation.ts";
import { requireOnOneThread } from "./runtime.ts";

/** What builds LLVM modules: llvm-bindings, and our addon for what it lacks. */
export interface Bindings {
  readonly llvm: typeof llvm;
  readonly addon: Addon;
}

/** Loads both on first use. Throws a `NativeError` that says what to install. */
export const loadBindings: () => Bindings = lazy(() => ({
  // The order matters: the addon links to the llvm-bindings that is already in the process.
  llvm: requireOnOneThread<typeof llvm>("the llvm-bindings package", "llvm-bindings"),
  addon: requireNative<Addon>("memref-llvm's addon", packagePath("build", "memref_addon.node")),
}));
