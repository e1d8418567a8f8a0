// What the tools that generate machine code have in common.

import { NativeError, NativeFault } from "../../src/driver/native-errors.ts";
import { MOST_THREADS, type PipelineOptions, TARGET_NAMES } from "../../src/driver/pipeline.ts";
import type { FlagValues } from "./command-line.ts";
import { UsageError } from "./report.ts";

/** The flags for the pipeline's options. */
export const PIPELINE_FLAGS = {
  O: { type: "string", help: "Optimisation level: -O0, -O1, -O2 or -O3 (the default)" },
  target: { type: "string", help: `The machine to generate code for: ${TARGET_NAMES.join(", ")} (default: native)` },
  cpu: { type: "string", help: "The CPU to generate code for, such as x86-64-v3 (default: this machine's)" },
  mattr: { type: "string", help: "Features to add to the CPU's or take from them, such as +fma,-avx512f" },
  threads: { type: "string", help: "How many threads large loops use; 0 is one for each core (default: 0)" },
  "fast-math": { type: "boolean", help: "Let float ops be reordered, fused and approximated" },
  "explain-loops": { type: "boolean", help: "Say for each loop what was done with it, or why nothing was" },
  checked: { type: "boolean", help: "Report bad accesses, views, allocations, frees and divisions, and warn of leaks" },
  cache: { type: "string", help: "A folder in which to keep compiled code, and to find it again" },
} as const;

/** The one of `choices` that a flag's value spells. */
export function choice<const T>(flag: string, value: string, choices: readonly T[]): T {
  const chosen = choices.find((each) => String(each) === value);
  if (chosen === undefined) throw new UsageError(`${flag} must be one of ${choices.join(", ")}, but is '${value}'`);
  return chosen;
}

function threadCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MOST_THREADS) return Number(text);
  throw new UsageError(`--threads must be a whole number from 0 to ${MOST_THREADS}, but is '${text}'`);
}

/** What the pipeline's flags say. */
export function pipelineOptions(flags: FlagValues<typeof PIPELINE_FLAGS>): PipelineOptions {
  return {
    optLevel: choice("-O", flags.O ?? "3", [0, 1, 2, 3]),
    target: flags.target === undefined ? undefined : choice("--target", flags.target, TARGET_NAMES),
    cpu: flags.cpu,
    features: flags.mattr,
    threads: flags.threads === undefined ? undefined : threadCount(flags.threads),
    fastMath: flags["fast-math"],
    explainLoops: flags["explain-loops"],
    checked: flags.checked,
  };
}

/** Whether an error is the user's to mend, and so needs no stack trace. */
export function isNativeFailure(error: Error): boolean {
  return error instanceof NativeError || error instanceof NativeFault;
}
