// Our own passes almost never leave invalid IR, so the tools and `compile` verify once, and look closer only on failure.
import { IRMapping, type Operation } from "../ir/index.ts";
import type { PassManager } from "../passes/framework/pass-manager.ts";
import { type BatchOptions, runInBatches } from "./batches.ts";

/** How to run passes that are verified at the end. */
export interface LateVerification extends Pick<BatchOptions, "instrumentations" | "onFinished"> {
  /** Gives a new module like the one before the passes, in the same context. By default, a copy is made beforehand. */
  readonly original?: () => Operation;
}

function copyOf(module: Operation): () => Operation {
  const copy = new IRMapping().cloneOp(module);
  return () => new IRMapping().cloneOp(copy);
}

/** Runs passes on a verified module and verifies the result. A failure is reported as if each had been verified. */
export function runVerifyingLast(passes: PassManager, module: Operation, options: LateVerification = {}): void {
  if (passes.passes.length === 0) return;
  const { instrumentations, onFinished } = options;
  if (process.env.MEMREF_LLVM_VERIFY_EACH) {
    passes.run(module, { instrumentations, verifyStages: true });
    return;
  }
  const original = options.original ?? copyOf(module);
  try {
    runInBatches(passes, module, { instrumentations, onFinished, verifyEach: false });
  } catch (error) {
    // The first run has given the warnings and remarks.
    module.context.quietly(() => passes.run(original()));
    throw error;
  }
}
