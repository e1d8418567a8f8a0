import { fstatSync } from "node:fs";
import {
  CompileError,
  type Diagnostic,
  type DiagnosticStyle,
  renderDiagnostic,
} from "../../src/driver/tool-support.ts";

/** A fault in how a tool was called, or in its surroundings: a bad flag, a missing file. */
export class UsageError extends Error {}

const STANDARD_ERROR = 2;

let style: DiagnosticStyle | undefined;
let hasTold = false;

/** Colour is for a terminal only, so a run in a pipeline never loads it, nor the streams behind `process.stderr`. */
async function loadStyle(): Promise<DiagnosticStyle | undefined> {
  if (!fstatSync(STANDARD_ERROR).isCharacterDevice() || !process.stderr.isTTY || process.env.NO_COLOR) return undefined;
  const { bold } = (await import("chalk")).chalkStderr;
  const paints = {
    error: bold.red,
    warning: bold.magenta,
    remark: bold.blue,
    note: bold.cyan,
    caret: bold.green,
    location: bold,
    message: bold,
  };
  return (part, text) => paints[part](text);
}

/** Writes to standard error, whose stream a run that has nothing to say never sets up. */
export function tell(text: string): void {
  const { stderr } = process;
  // With `2>&1 | head`, the messages lose their reader, and there is nowhere left to say so.
  if (!hasTold) stderr.on("error", () => {});
  hasTold = true;
  stderr.write(text);
}

/** Ends the process at once, unless a message may still be on its way. */
export function exitIfSilent(): void {
  if (!hasTold) process.exit();
}

/** Writes a diagnostic to standard error. An error also makes the exit status 1. */
export function report(diagnostic: Diagnostic): void {
  tell(`${renderDiagnostic(diagnostic, style)}\n`);
  if (diagnostic.severity === "error") process.exitCode = 1;
}

/** Runs `step`, and hands the diagnostics of bad input to `onError` instead of throwing them. */
export function attempt<T>(step: () => T, onError: (diagnostic: Diagnostic) => void = report): T | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    for (const diagnostic of error.diagnostics) onError(diagnostic);
    return undefined;
  }
}

/** Runs a tool. Bad input, a `UsageError` or one of the `expected` errors ends in a message and exit status 1. */
export async function runTool(
  name: string,
  main: () => Promise<void>,
  expected: (error: Error) => boolean = () => false,
): Promise<void> {
  // Left to itself, Node.js would free the heap and wait for its compiler threads first.
  process.once("beforeExit", () => process.exit());
  style = await loadStyle();
  try {
    await main();
  } catch (error) {
    process.exitCode = 1;
    if (error instanceof CompileError) error.diagnostics.forEach(report);
    else if (error instanceof UsageError || (error instanceof Error && expected(error))) {
      tell(`${name}: ${style?.("error", "error:") ?? "error:"} ${error.message}\n`);
    } else throw error;
  }
}
