/** Below this, a job is over before V8's optimiser has much to do. */
const LARGE_INPUT_BYTES = 64 * 1024;

/**
 * A compiler has hundreds of warm functions and no hot loop. With V8's usual appetite for inlining, optimising them
 * takes longer than the job, which meanwhile runs unoptimised. An inlined `map` also makes another kind of array than
 * the built-in one, which would undo the optimisation of each function that gets it.
 */
const FLAGS =
  "--max-inlined-bytecode-size=100 --max-inlined-bytecode-size-cumulative=150 --no-turbo-inline-array-builtins";

/** Most of what a large job allocates early stays alive, so a small young generation only copies it again and again. */
const HEAP_FLAGS = "--semi-space-growth-factor=16";

/** Sets V8 up for an input of this size. */
export async function tuneEngineFor(bytes: number): Promise<void> {
  if (bytes >= LARGE_INPUT_BYTES) (await import("node:v8")).setFlagsFromString(`${FLAGS} ${HEAP_FLAGS}`);
}
