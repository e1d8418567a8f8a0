// From IR to a file for a linker, as `memref-compile` writes it.
import type { Operation } from "../ir/index.ts";
import { cHeader } from "../llvm/c/header.ts";
import { exposeCInterfaces, requestCInterfaces } from "../llvm/c/interface.ts";
import { linkSharedLibrary } from "../llvm/c/shared-library.ts";
import type { CodeFormat } from "../llvm/codegen.ts";
import { consume, emitUnit } from "../llvm/unit.ts";
import { buildUnit, type PipelineOptions } from "./pipeline.ts";

/** What `emit` can produce. "shared" is a shared library, and "llvm" is LLVM IR as text. */
export type OutputFormat = CodeFormat | "shared";

/** A compiled file. */
export interface Emitted {
  readonly code: Uint8Array;
  /** Writes the C and C++ header. A function that C cannot call gets a warning in the module's context. */
  header(): string;
}

/** Compiles a verified module, which it lowers in place. Every public function gets a C interface. */
export function emit(module: Operation, format: OutputFormat, options: PipelineOptions): Emitted {
  const requested = requestCInterfaces(module);
  // Threads need the runtime, which only a shared library brings along.
  const { threads = format === "shared" ? 0 : 1 } = options;
  return consume(buildUnit(module, { ...options, threads }), (unit) => {
    const functions = exposeCInterfaces(unit, requested);
    const code = emitUnit(unit, format === "shared" ? "object" : format, options);
    return {
      code: format === "shared" ? linkSharedLibrary(code) : code,
      header: () => cHeader(functions, module.context.report),
    };
  });
}
