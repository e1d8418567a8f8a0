// From IR to a file for a linker, as `memref-compile` writes it.
import { errorAt, type Operation, SymbolTable, symbolName } from "../ir/index.ts";
import { loadBindings } from "../llvm/bindings.ts";
import { cHeader } from "../llvm/c/header.ts";
import { type CFunction, exposeCInterfaces, requestCInterfaces } from "../llvm/c/interface.ts";
import { linkSharedLibrary } from "../llvm/c/shared-library.ts";
import { isWasm, targetFor } from "../llvm/native-cpu.ts";
import { emitObjectFile, emitUnit, hideSymbols, type Unit } from "../llvm/unit.ts";
import { linkWasmLibrary } from "../llvm/wasm-linking.ts";
import { emitWasmModule } from "../llvm/wasm-module.ts";
import { buildUnit, type PipelineOptions, type Supervision } from "./pipeline.ts";

/** "shared" is a shared library, and "llvm" is LLVM IR as text. */
export const OUTPUT_FORMATS = ["object", "shared", "assembly", "llvm", "bitcode"] as const;

/** What `emit` can produce. */
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

/** A compiled file. */
export interface Emitted {
  readonly code: Uint8Array;
  /** Writes the C and C++ header. A function that C cannot call gets a warning in the module's context. */
  header(): string;
}

function warnOfHidden(module: Operation, names: readonly string[], functions: readonly CFunction[]): void {
  const symbols = new SymbolTable(module);
  for (const name of names) {
    const wrapper = functions.find(({ signature }) => signature.name === name)?.symbol;
    const outcome = wrapper ? `it is exported only as ${wrapper}` : "it is not exported; rename it to reach it from C";
    const message = `${symbolName(name)} has a name that the C library or the runtime uses, so ${outcome}`;
    module.context.report({ ...errorAt((symbols.lookup(name) ?? module).loc, message), severity: "warning" });
  }
}

function withCInterfaces(module: Operation): Operation {
  requestCInterfaces(module);
  return module;
}

async function emitFormat(unit: Unit, format: OutputFormat, options: PipelineOptions): Promise<Uint8Array> {
  if (format === "object") return emitObjectFile(unit, options);
  if (format !== "shared") return emitUnit(unit, format, options);
  if (isWasm(options)) return emitWasmModule(unit, options, linkWasmLibrary);
  return linkSharedLibrary(await emitObjectFile(unit, options), targetFor(options));
}

/** Compiles a verified module, which it lowers in place. Every public function gets a C interface. */
export async function emit(
  module: Operation,
  format: OutputFormat,
  options: PipelineOptions & Supervision,
): Promise<Emitted> {
  const requested = requestCInterfaces(module);
  // Threads need the runtime, which only a shared library brings along.
  const { threads = format === "shared" ? 0 : 1 } = options;
  const { original: read } = options;
  const original = read && (() => withCInterfaces(read()));
  const isBinary = format === "object" || format === "shared";
  const unit = buildUnit(module, { ...options, threads, separatesConstants: isBinary, original });
  try {
    options.onStage?.("generate-code");
    const functions = exposeCInterfaces(unit, requested);
    warnOfHidden(module, hideSymbols(unit), functions);
    if (isBinary || format === "assembly") loadBindings().addon.useInitArrays(unit.module);
    return {
      code: await emitFormat(unit, format, options),
      header: () => cHeader(functions, targetFor(options), module.context.report),
    };
  } finally {
    unit.dispose();
  }
}
