import { setFlagsFromString } from "node:v8";

/**
 * A compiler has hundreds of warm functions and no hot loop. With V8's usual appetite for inlining, optimising them
 * takes longer than the job, which meanwhile runs unoptimised. An inlined `map` also makes another kind of array than
 * the built-in one, which would undo the optimisation of each function that gets it.
 */
const INLINING =
  "--max-inlined-bytecode-size=100 --max-inlined-bytecode-size-cumulative=150 --no-turbo-inline-array-builtins";

/**
 * Most of what a job allocates early stays alive, so a small young generation only copies it again and again. From that
 * V8 would learn to make arrays old at birth, and they would then keep every passing op alive.
 */
const HEAP = "--semi-space-growth-factor=16 --no-allocation-site-pretenuring";

/** How much a function must have run to be optimised. A short job ends before that repays the core that it takes. */
function patienceFor(bytes: number): string {
  // Later versions have another flag, and a quicker tier in between.
  if (!process.versions.v8.startsWith("11.")) return "";
  return ` --interrupt-budget=${bytes < 64 << 10 ? 1_000_000 : bytes < 1 << 20 ? 200_000 : 70_000}`;
}

/** Sets V8 up for an input of this size. */
export function tuneEngineFor(bytes: number): void {
  setFlagsFromString(`${INLINING} ${HEAP}${patienceFor(bytes)}`);
}
