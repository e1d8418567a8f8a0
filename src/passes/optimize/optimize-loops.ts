import { lowerAffine } from "../expand/affine/lower-affine.ts";
import { convertLinalgToLoops } from "../expand/linalg/to-loops.ts";
import { scfForallToParallel } from "../expand/scf/forall.ts";
import { definePass } from "../framework/pass.ts";
import { canonicalize } from "../simplify/canonicalize.ts";
import { cse } from "../simplify/cse.ts";
import { loopInvariantCodeMotion } from "../simplify/licm.ts";
import { promoteScalars } from "../simplify/promote-scalars.ts";
import { scheduleLoops, scheduleOptions } from "./schedule-loops.ts";

export const optimizeLoops = definePass("optimize-loops", {
  summary: "Brings affine, linalg and scf loops into one form, and runs schedule-loops on them.",
  options: scheduleOptions,
  run(root, options) {
    const stages = [
      convertLinalgToLoops(),
      scfForallToParallel(),
      lowerAffine(),
      promoteScalars(),
      // Equal bounds and subscripts must be one value for the analysis to see that they are equal.
      loopInvariantCodeMotion(),
      cse(),
      canonicalize(),
      cse(),
      scheduleLoops(options),
    ];
    for (const stage of stages) stage.run(root);
  },
});
