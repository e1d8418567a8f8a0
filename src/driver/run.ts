// Runs a module as a whole program, as `memref-run` does.

import { constants } from "node:os";
import type { ValueType } from "../host/artefact.ts";
import { type LoadedModule, loadModule } from "../host/loaded-module.ts";
import { nativeCode, type RuntimeAddon } from "../host/native-code.ts";
import { Trap } from "../host/wasm/code.ts";
import { ExitFault } from "../host/wasm/wasi.ts";
import { CompileError, count, didYouMean, errorAt, isScalarType, type Operation, symbolName } from "../ir/index.ts";
import { prototypeOf } from "../llvm/artefact-types.ts";
import { loadBindings } from "../llvm/bindings.ts";
import { libc } from "../llvm/ffi.ts";
import { JitModule } from "../llvm/jit.ts";
import { checkRunnable } from "../llvm/native-cpu.ts";
import { runtime, runtimeAddon } from "../llvm/runtime.ts";
import type { FunctionInfo } from "../llvm/signature.ts";
import { type Compilation, compileUnit, link } from "./compilation.ts";
import { NativeError, programFault } from "./native-errors.ts";
import { lowerModule, type PipelineOptions, type Supervision, translateUnit } from "./pipeline.ts";
import { loadWasmProgram, writeAsProgram } from "./wasm-host.ts";

/** How to compile a program, and where it starts. */
export interface ProgramOptions extends PipelineOptions {
  readonly entryName: string;
  /** The type that the entry point must return, or "void". By default, it may return any scalars. */
  readonly entryResult?: string;
}

/** How to run a program. */
export interface RunOptions {
  readonly sharedLibraries?: readonly string[];
  /** What a crash writes to standard error, before and after its cause, which is a phrase such as "a stack overflow". */
  readonly crashMessage: readonly [before: string, after: string];
}

function checkEntry(module: Operation, functions: readonly FunctionInfo[], options: ProgramOptions): void {
  const name = symbolName(options.entryName);
  const defined = functions.filter(({ role }) => role !== "imported");
  const entry = defined.find(({ signature }) => signature.name === options.entryName);
  if (!entry) {
    const hint = didYouMean(
      name,
      defined.map(({ signature }) => symbolName(signature.name)),
    );
    throw new CompileError(
      errorAt(module.loc, `the entry point ${name} is not defined${hint || "; choose one with -e"}`),
    );
  }
  const refuse = (reason: string): never => {
    throw new CompileError(errorAt(entry.loc, `the entry point ${name} ${reason}`));
  };
  const { arguments: inputs, results } = entry.signature;
  const types = results.map(({ type }) => type);
  const returned = types.join(", ") || "void";
  // The lowering makes an `index` an `i64`.
  const expected = options.entryResult;
  if (inputs.length > 0) refuse(`takes ${count(inputs.length, "argument")}, but is given none`);
  if (expected !== undefined && expected !== returned && !(expected === "i64" && returned === "index"))
    refuse(`returns ${returned}, but --entry-point-result says ${expected}`);
  if (typeof prototypeOf(entry.signature) === "string" || !types.every(isScalarType))
    refuse(`returns ${returned}, but only numbers of up to 64 bits can be printed`);
}

/** Lowers a verified module in place, and generates the code that its entry point reaches. */
export function compileProgram(module: Operation, options: ProgramOptions & Supervision): Promise<Compilation> {
  checkRunnable(options);
  const functions = lowerModule(module, options);
  checkEntry(module, functions, options);
  return compileUnit(translateUnit(module, functions, { ...options, separatesConstants: true }), options);
}

const startProgram = runtime("memrefRunProgram", "int", "pointer", "memory", "string", "string");
const endProgram = runtime("memrefEndProgram", "string", "string");
const strfromd = libc("strfromd", "int", "memory", "size_t", "string", "double");

/** As `mlir-runner` prints it. `toExponential` would round ties up, and not to even. */
function formatResult(value: unknown, { kind }: ValueType): string {
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value !== "number" || kind === "integer" || kind === "index") return String(value);
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value < 0 ? "-INF" : "INF";
  const text = Buffer.alloc(32);
  return text.toString("latin1", 0, strfromd(text, text.length, "%e", value));
}

/** Runs the entry point, and gives its results as text, one to a line. */
function callMain({ manifest }: Compilation, { functions }: LoadedModule): string {
  const [{ name, results }] = manifest.entries;
  const values = [functions[name]()].flat();
  return results.map(({ type }, i) => `${formatResult(values[i], type)}\n`).join("");
}

async function runNatively(program: Compilation, { sharedLibraries, crashMessage }: RunOptions): Promise<void> {
  const addon = runtimeAddon();
  const linked = await link(program, sharedLibraries);
  const main = linked.lookup(program.manifest.entries[0].symbol);
  const call: RuntimeAddon["call"] = (entry, slots, prints) =>
    entry === main ? startProgram(entry, slots, ...crashMessage) : addon.call(entry, slots, prints);
  // Freeing the code would pull it from under any `atexit` handler.
  const code = nativeCode({ ...addon, call }, { ...linked, dispose: () => {} });
  const module = loadModule(program.manifest, code, { faultError: programFault });
  const failure = endProgram(callMain(program, module));
  module.dispose();
  if (failure) throw new NativeError(`cannot write '<stdout>': ${failure.toLowerCase()}`);
}

/** What a shell reports for machine code that has trapped. */
const TRAP_STATUS = 128 + constants.signals.SIGILL;

async function runWasm(program: Compilation, { sharedLibraries, crashMessage }: RunOptions): Promise<void> {
  const code = await loadWasmProgram(program, sharedLibraries);
  try {
    const module = loadModule(program.manifest, code, { faultError: programFault });
    writeAsProgram(1, Buffer.from(callMain(program, module)));
    module.dispose();
  } catch (error) {
    if (error instanceof ExitFault) process.exit(error.status);
    if (!(error instanceof Trap)) throw error;
    writeAsProgram(2, Buffer.from(crashMessage.join(error.reason)));
    process.exit(TRAP_STATUS);
  }
}

/** Runs what `compileProgram` gave, and prints the entry point's results, one to a line. A crash ends the process. */
export function runProgram(program: Compilation, options: RunOptions): Promise<void> {
  return (program.isWasm ? runWasm : runNatively)(program, options);
}

/** Whether all that running a program takes is installed, and suits this machine. */
export function hostSupportsJit(): boolean {
  try {
    loadBindings();
    new JitModule([]).dispose();
    return true;
  } catch (error) {
    if (error instanceof NativeError) return false;
    throw error;
  }
}
