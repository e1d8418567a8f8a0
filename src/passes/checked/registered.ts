import type { AnyPassDefinition } from "../framework/pass.ts";
import { guardAllocations, guardShapes } from "./guards.ts";
import { generateRuntimeVerification, insertChecks } from "./passes.ts";

/** The passes that add checks at run time. */
export const checkedPasses: readonly AnyPassDefinition[] = [
  insertChecks,
  generateRuntimeVerification,
  guardShapes,
  guardAllocations,
];
