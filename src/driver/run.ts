// Runs a module as a whole program, as `memref-run` does.

import { CallerMemory } from "../host/caller-memory.ts";
import { Convention } from "../host/convention.ts";
import { type CrashMessage, invokeAsProgram } from "../host/invoke.ts";
import { type ImportOptions, LoadedCode } from "../host/loaded-code.ts";
import { Slots } from "../host/slots.ts";
import {
  CompileError,
  count,
  didYouMean,
  errorAt,
  FloatType,
  isScalarType,
  type Operation,
  symbolName,
  type Type,
} from "../ir/index.ts";
import { libc } from "../llvm/ffi.ts";
import { runtime } from "../llvm/runtime.ts";
import type { FunctionInfo } from "../llvm/signature.ts";
import { consume } from "../llvm/unit.ts";
import { buildUnit, type PipelineOptions } from "./pipeline.ts";

/** How to compile a program, and where it starts. */
export interface ProgramOptions extends PipelineOptions, ImportOptions {
  readonly entryName: string;
  /** The type that the entry point must return, or "void". By default, it may return any scalars. */
  readonly entryResult?: string;
  readonly crashMessage: CrashMessage;
}

function entryConvention(module: Operation, functions: readonly FunctionInfo[], options: ProgramOptions): Convention {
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
  const convention = Convention.of(entry.signature);
  if (typeof convention !== "string" && types.every(isScalarType)) return convention;
  return refuse(`returns ${returned}, but only numbers of up to 64 bits can be printed`);
}

const endProgram = runtime("memrefEndProgram", "void", "string");
const strfromd = libc("strfromd", "int", "memory", "size_t", "string", "double");

/** As `mlir-runner` prints it. `toExponential` would round ties up, and not to even. */
function formatResult(value: unknown, type: Type): string {
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value !== "number" || !(type instanceof FloatType)) return String(value);
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value < 0 ? "-INF" : "INF";
  const text = Buffer.alloc(32);
  return text.toString("latin1", 0, strfromd(text, text.length, "%e", value));
}

/** Lowers a verified module in place and runs it. Prints the entry point's results, one to a line. */
export function runProgram(module: Operation, options: ProgramOptions): void {
  const [convention, code] = consume(buildUnit(module, options), (unit) => {
    return [
      entryConvention(module, unit.functions, options),
      new LoadedCode(unit, [options.entryName], options),
    ] as const;
  });
  const slots = new Slots(convention.slotCount);
  invokeAsProgram(code.entryPoints[0], slots, options.crashMessage);
  const values = convention.outputs.read(slots, new CallerMemory());
  endProgram(values.map((value, i) => `${formatResult(value, convention.signature.results[i].type)}\n`).join(""));
  code.runDestructors();
}
