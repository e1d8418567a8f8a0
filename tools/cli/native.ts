// What the tools that generate machine code have in common.

import { NativeError, NativeFault } from "../../src/native-errors.ts";
import type { PipelineOptions } from "../../src/pipeline.ts";
import { Context, type Operation, readModule, standardDialects } from "../../src/tool-support.ts";
import type { FlagValues } from "./command-line.ts";
import { readInput } from "./files.ts";
import { report, UsageError } from "./report.ts";

/** The flags for the pipeline's options. */
export const PIPELINE_FLAGS = {
  O: { type: "string", help: "Optimisation level: -O0, -O1, -O2 or -O3 (the default)" },
  cpu: { type: "string", help: "The CPU to generate code for, such as x86-64-v3 (default: this machine's)" },
} as const;

/** The one of `choices` that a flag's value spells. */
export function choice<const T>(flag: string, value: string, choices: readonly T[]): T {
  const chosen = choices.find((each) => String(each) === value);
  if (chosen === undefined) throw new UsageError(`${flag} must be one of ${choices.join(", ")}, but is '${value}'`);
  return chosen;
}

/** What the pipeline's flags say. */
export function pipelineOptions(flags: FlagValues<typeof PIPELINE_FLAGS>): PipelineOptions {
  return { optLevel: choice("-O", flags.O ?? "3", [0, 1, 2, 3]), cpu: flags.cpu };
}

/** Reads and verifies a program from a file, or from standard input for `-`. */
export async function readProgram(path: string): Promise<Operation> {
  const input = await readInput(path);
  return readModule(new Context({ dialects: standardDialects, onDiagnostic: report }), input.source, input);
}

/** Whether an error is the user's to mend, and so needs no stack trace. */
export function isNativeFailure(error: Error): boolean {
  return error instanceof NativeError || error instanceof NativeFault;
}
