import type { AnyPassDefinition } from "../framework/pass.ts";
import { approximateMath } from "./approximate-math.ts";
import { allowFastMath } from "./fast-math.ts";
import { chooseBufferLayouts, fuseLoops } from "./fuse-loops.ts";
import { planMemory } from "./memory/plan-memory.ts";
import { optimizeLoops } from "./optimize-loops.ts";
import { outlineNests } from "./outline-nests.ts";
import { scheduleLoops } from "./schedule-loops.ts";
import { specializeCopies } from "./specialize-copies.ts";

/** The passes that make loops and their memory fast. */
export const optimizePasses: readonly AnyPassDefinition[] = [
  planMemory,
  optimizeLoops,
  chooseBufferLayouts,
  fuseLoops,
  scheduleLoops,
  outlineNests,
  allowFastMath,
  approximateMath,
  specializeCopies,
];
