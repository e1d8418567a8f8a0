// What `compile` and `toLLVMModule` take.
import type llvm from "llvm-bindings";
import {
  CompileError,
  type Diagnostic,
  didYouMean,
  errorAt,
  Operation,
  renderDiagnostic,
  UNKNOWN_LOCATION,
} from "../ir/index.ts";
import type { ImportOptions } from "./compiled-module.ts";
import type { PipelineOptions } from "./pipeline.ts";

/** A program: its text, the bytes of its file, or a `builtin.module`, which is left as it is. */
export type Source = string | Uint8Array | Operation;

/** How to read and lower a source. */
export interface SourceOptions extends PipelineOptions {
  /** What messages and line tables call a source that is text or bytes. */
  readonly fileName?: string;
  /** Takes the remarks of `explainLoops`, which otherwise go to standard error. A module reports to its own context. */
  readonly onRemark?: (remark: Diagnostic) => void;
}

/** How `compile` generates and links code. */
export interface CompileOptions extends SourceOptions, ImportOptions {
  /** A folder in which compiled code is kept, and found again by any process. */
  readonly cache?: string;
  /** Stops the compile, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Told of each step as it begins. Without it, a long compile shows them on standard error if that is a terminal. */
  readonly onProgress?: (step: string) => void;
}

/** How `toLLVMModule` builds a module. */
export interface LLVMModuleOptions extends SourceOptions {
  /** The context of an earlier result. Only modules of one context can be linked. */
  readonly context?: llvm.LLVMContext;
}

const OTHER_OPTIONS: Record<Exclude<keyof (CompileOptions & LLVMModuleOptions), keyof PipelineOptions>, null> = {
  fileName: null,
  onRemark: null,
  imports: null,
  sharedLibraries: null,
  cache: null,
  signal: null,
  onProgress: null,
  context: null,
};

/** The options that decide what code is generated. Its type makes this name every one of them. */
export function codeOptions(options: PipelineOptions): PipelineOptions & Record<keyof PipelineOptions, unknown> {
  const { optLevel, threads, fastMath, explainLoops, checked, guardShapes, target, cpu, features, debugInfo } = options;
  return { optLevel, threads, fastMath, explainLoops, checked, guardShapes, target, cpu, features, debugInfo };
}

/** Warns of each option that has no meaning, which is most likely misspelt. */
export function warnOfUnknownOptions(caller: string, options: object): void {
  const known = Object.keys({ ...codeOptions({}), ...OTHER_OPTIONS });
  for (const name of Object.keys(options))
    if (!known.includes(name)) process.emitWarning(`${caller} has no option '${name}'${didYouMean(name, known)}`);
}

/** Throws a `TypeError` unless the value is a `Source`. */
export function checkSource(value: unknown): void {
  if (!(typeof value === "string" || value instanceof Uint8Array || value instanceof Operation))
    throw new TypeError("the source must be MLIR text, the bytes of a file, or a module");
}

/** What to throw for an error in reading `source`: that error, unless the source is the name of a file. */
export function explained(error: unknown, source: unknown): unknown {
  const isPath = typeof source === "string" && /^(?=.{1,4096}$)[^{}"@=]*\.mlir(bc)?$/.test(source);
  if (!(isPath && error instanceof CompileError)) return error;
  const advice = `pass the file's contents, as in readFileSync(${JSON.stringify(source)})`;
  return new CompileError(errorAt(UNKNOWN_LOCATION, `the source looks like a path, not like MLIR: ${advice}`));
}

function printRemark(remark: Diagnostic): void {
  console.error(renderDiagnostic(remark).trimEnd());
}

/** What to do with the diagnostics of a source that has no context of its own. */
export function remarkHandler({ onRemark = printRemark }: SourceOptions): (diagnostic: Diagnostic) => void {
  return (diagnostic) => {
    if (diagnostic.severity === "remark") onRemark(diagnostic);
  };
}
