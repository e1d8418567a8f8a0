import type { AnyPassDefinition } from "../framework/pass.ts";
import { canonicalize } from "./canonicalize.ts";
import { cse } from "./cse.ts";
import { inline, inlineByCost } from "./inline.ts";
import { loopInvariantCodeMotion } from "./licm.ts";
import { promoteScalars } from "./promote-scalars.ts";
import { reconcileUnrealizedCasts } from "./reconcile-casts.ts";
import { symbolDCE } from "./symbol-dce.ts";

/** The passes that tidy the ops of any dialect. */
export const simplifyPasses: readonly AnyPassDefinition[] = [
  canonicalize,
  cse,
  loopInvariantCodeMotion,
  symbolDCE,
  reconcileUnrealizedCasts,
  promoteScalars,
  inline,
  inlineByCost,
];
