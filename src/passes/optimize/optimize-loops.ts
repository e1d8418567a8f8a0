import { lowerAffine } from "../expand/affine/lower-affine.ts";
import { lowerLinalg } from "../expand/linalg/to-loops.ts";
import { scfForallToParallel } from "../expand/scf/forall.ts";
import { definePipeline, stage } from "../framework/pass.ts";
import { canonicalize } from "../simplify/canonicalize.ts";
import { cse } from "../simplify/cse.ts";
import { loopInvariantCodeMotion } from "../simplify/licm.ts";
import { promoteScalars } from "../simplify/promote-scalars.ts";
import { chooseBufferLayouts, fuseLoops } from "./fuse-loops.ts";
import { allowedBy, machineOf, scheduleLoops, scheduleOptions } from "./schedule-loops.ts";

export const optimizeLoops = definePipeline("optimize-loops", {
  summary: "Lays out and fuses linalg ops, brings all loops into one form, and runs schedule-loops on them.",
  options: scheduleOptions,
  passes: (options) => [
    ...(allowedBy(options).has("lay-out")
      ? [chooseBufferLayouts({ target: machineOf(options), explain: options.explain })]
      : []),
    ...(allowedBy(options).has("fuse") ? [fuseLoops({ explain: options.explain })] : []),
    stage("lower-linalg", lowerLinalg),
    scfForallToParallel(),
    lowerAffine({ exact: true }),
    promoteScalars(),
    // Equal bounds and subscripts must be one value for the analysis to see that they are equal.
    loopInvariantCodeMotion(),
    cse(),
    canonicalize({ exact: true }),
    cse(),
    scheduleLoops(options),
  ],
});
