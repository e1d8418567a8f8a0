import { lowerAffine } from "../affine/lower-affine.ts";
import { scfForallToParallel } from "../loops/forall.ts";
import { convertLinalgToLoops } from "../loops/linalg-to-loops.ts";
import { definePass } from "../pass.ts";
import { canonicalize } from "../transforms/canonicalize.ts";
import { cse } from "../transforms/cse.ts";
import { loopInvariantCodeMotion } from "../transforms/licm.ts";
import { promoteScalars } from "./promote-scalars.ts";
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
