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

/** Below this, a job is over before V8's optimiser has repaid the core that it takes from LLVM. */
const LARGE_INPUT_BYTES = 64 * 1024;

/** Sets V8 up for an input of this size. */
export function tuneEngineFor(bytes: number): void {
  // Later versions have another flag, and a quicker tier in between.
  const patience = process.versions.v8.startsWith("11.")
    ? `--interrupt-budget=${bytes < LARGE_INPUT_BYTES ? 1e6 : 67584}`
    : "";
  setFlagsFromString(`${INLINING} ${HEAP} ${patience}`.trim());
}
