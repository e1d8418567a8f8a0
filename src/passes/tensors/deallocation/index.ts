// Frees each buffer once, soon after its last use. docs/deallocation.md has the rules.
import type { Operation } from "../../../ir/index.ts";
import { isBuffer } from "../../analysis/escape.ts";
import { booleanOption, IGNORED } from "../../framework/options.ts";
import { type AnyPassDefinition, definePass } from "../../framework/pass.ts";
import { Conventions, markBuffersManual } from "./conventions.ts";
import { StepEmitter } from "./emit.ts";
import { bufferResultsToOutParams } from "./out-params.ts";
import { planDeallocation, type Step } from "./plan.ts";

/** The positions of the results that some return may own. */
function ownedResults(steps: readonly Step[]): ReadonlySet<number> {
  const returns = steps.filter(({ kind }) => kind === "return");
  return new Set(
    returns.flatMap(({ op, shares }) =>
      op.operandUses.filter(({ value }) => isBuffer(value)).flatMap(({ index }, i) => (shares[i].owns ? index : [])),
    ),
  );
}

function deallocate(root: Operation): void {
  const conventions = new Conventions(root);
  for (const function_ of conventions.graph.components.flat()) {
    const steps = planDeallocation(function_, conventions);
    conventions.lendAllBut(function_, ownedResults(steps));
    const emitter = new StepEmitter((position) => conventions.gives(function_, position));
    for (const step of steps) emitter.emit(step);
  }
}

export const claimUserBuffers = definePass("claim-user-buffers", {
  summary: "Before bufferization, marks the program's own allocations and memref results as its own to free.",
  run: (root) => markBuffersManual(root, true),
});

export const deallocateBuffers = definePass("deallocate-buffers", {
  summary: "Frees the buffers that have come since claim-user-buffers, and takes its marks off.",
  run(root) {
    deallocate(root);
    markBuffersManual(root, false);
  },
});

export const bufferDeallocationPipeline = definePass("buffer-deallocation-pipeline", {
  summary:
    "Frees each heap buffer after its last use. A function borrows its arguments, and its caller owns its results.",
  ownText: true,
  options: { privateFunctionDynamicOwnership: booleanOption(IGNORED) },
  run: deallocate,
});

/** The passes on the lives of buffers that have flags. */
export const deallocationPasses: readonly AnyPassDefinition[] = [bufferDeallocationPipeline, bufferResultsToOutParams];
