import type { AnyPassDefinition } from "../framework/pass.ts";
import { approximateMath } from "./approximate-math.ts";
import { allowFastMath } from "./fast-math.ts";
import { chooseBufferLayouts, fuseLoops } from "./fuse-loops.ts";
import { planMemory } from "./memory/plan-memory.ts";
import { optimizeLoops } from "./optimize-loops.ts";
import { scheduleLoops } from "./schedule-loops.ts";
import { specializeCopies } from "./specialize-copies.ts";

/** The passes that make loops and their memory fast. */
export const optimizePasses: readonly AnyPassDefinition[] = [
  planMemory,
  optimizeLoops,
  chooseBufferLayouts,
  fuseLoops,
  scheduleLoops,
  allowFastMath,
  approximateMath,
  specializeCopies,
];
