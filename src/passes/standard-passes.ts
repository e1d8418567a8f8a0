import type { AnyPassDefinition } from "./pass.ts";
import { canonicalize } from "./transforms/canonicalize.ts";
import { reconcileUnrealizedCasts } from "./transforms/reconcile-casts.ts";

/** Every pass that comes with the package. */
export const standardPasses: readonly AnyPassDefinition[] = [
  // Transformations of any dialect
  canonicalize,
  reconcileUnrealizedCasts,
  // Within and between the upper dialects
  // To the LLVM dialect
];
