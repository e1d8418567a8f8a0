import { closeSync, openSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { isBytecode, SourceFile } from "../../src/driver/tool-support.ts";
import { tuneEngineFor } from "./engine.ts";
import { UsageError } from "./report.ts";

/** A file, or one piece of a file that was split. */
export interface Input {
  readonly fileName: string;
  readonly firstLine: number;
  readonly source: Uint8Array;
}

/** The most that a tool reads. A JavaScript string holds little more. */
const MAX_INPUT_BYTES = 500 * 2 ** 20;

/** Says why a file could not be read or written. */
export function describeFailure(action: string, path: string, error: unknown): UsageError {
  const errno = error instanceof Error && "errno" in error ? Number(error.errno) : 0;
  return new UsageError(
    `cannot ${action} '${path}': ${getSystemErrorMap().get(errno)?.[1] ?? (error instanceof Error ? error.message : error)}`,
  );
}

// Streams are loaded only when they are needed, because that takes a good part of a small job's time.
async function readStandardInput(): Promise<Uint8Array> {
  const { buffer } = await import("node:stream/consumers");
  return buffer(process.stdin);
}

async function writeStandardOutput(chunks: readonly Chunk[]): Promise<void> {
  const { pipeline } = await import("node:stream/promises");
  await pipeline(chunks, process.stdout, { end: false });
}

/** Reads a file, or standard input for `-`. */
export async function readInput(path: string): Promise<Input> {
  const fileName = path === "-" ? "<stdin>" : path;
  const checkSize = (size: number): void => {
    if (size > MAX_INPUT_BYTES)
      throw new Error(`it is larger than ${MAX_INPUT_BYTES / 2 ** 20} MiB, which is the limit`);
  };
  try {
    if (path !== "-") checkSize(statSync(path).size);
    const source = path === "-" ? await readStandardInput() : readFileSync(path);
    checkSize(source.length);
    tuneEngineFor(source.length);
    return { fileName, firstLine: 1, source };
  } catch (error) {
    throw describeFailure("read", fileName, error);
  }
}

/** The text of an input, for comparing it with its `expected-error` comments. */
export function sourceFileOf({ fileName, firstLine, source }: Input): SourceFile {
  return new SourceFile(fileName, isBytecode(source) ? "" : new TextDecoder().decode(source), firstLine);
}

/** What stands between the pieces of a file, unless a flag says otherwise. */
export const SPLIT_MARKER = "// -----";

/** Cuts an input at each `marker`, if there is one. The pieces keep their line numbers. Bytecode stays whole. */
export function splitInput(input: Input, marker: string | undefined): Input[] {
  if (!marker || isBytecode(input.source)) return [input];
  let firstLine = 1;
  const pieces = sourceFileOf(input).text.split(new RegExp(`${marker.replace(/[^\w\s]/g, "\\$&")}(?![-/])`));
  return pieces.map((text) => {
    const piece = { ...input, firstLine, source: new TextEncoder().encode(text) };
    firstLine += text.split("\n").length - 1;
    return piece;
  });
}

/** A piece of output. */
export type Chunk = string | Uint8Array;

function writeChunks(path: string, chunks: readonly Chunk[], mode?: number): void {
  const descriptor = openSync(path, "w", mode);
  try {
    for (const chunk of chunks) writeFileSync(descriptor, chunk);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes beside the file and then renames, so that a failure never leaves half of one. A device is written directly. */
function replaceFile(path: string, chunks: readonly Chunk[]): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) {
    writeChunks(path, chunks);
    return;
  }
  const target = existing ? realpathSync(path) : path;
  const scratch = `${target}.${process.pid}.tmp`;
  try {
    writeChunks(scratch, chunks, existing?.mode);
    renameSync(scratch, target);
  } catch (error) {
    rmSync(scratch, { force: true });
    throw error;
  }
}

/** Writes to standard output for `-`. A file is replaced only if no error has been reported. */
export async function writeOutput(path: string, chunks: readonly Chunk[]): Promise<void> {
  try {
    if (path === "-") await writeStandardOutput(chunks);
    else if (!process.exitCode) replaceFile(path, chunks);
  } catch (error) {
    // A reader such as `head` has seen all that it wants.
    if (!(error instanceof Error && "code" in error && error.code === "EPIPE"))
      throw describeFailure("write", path === "-" ? "<stdout>" : path, error);
  }
}
