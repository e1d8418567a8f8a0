// All that `memref-compile` writes, for an application.
import { obtain } from "./compile.ts";
import { type Emitted, emit as emitModule, OUTPUT_FORMATS, type OutputFormat } from "./emit.ts";
import { ownModule } from "./llvm-module.ts";
import {
  type CompileOptions,
  checkSource,
  codeOptions,
  explained,
  type Source,
  type SourceOptions,
  warnOfUnknownOptions,
} from "./options.ts";
import { orderFor } from "./order.ts";
import { type Compiler, shippedFiles } from "./ship/files.ts";
import type { MachineOptions } from "./ship/variants.ts";
import { writeFolder } from "./ship/write-folder.ts";

/** How `emitJS` generates code. */
export interface EmitJSOptions
  extends Omit<CompileOptions, keyof MachineOptions | "imports" | "sharedLibraries">,
    MachineOptions {}

/** Compiles a program to one file for C, as `memref-compile --emit=FORMAT` does. It works on the calling thread. */
export async function emit(source: Source, format: OutputFormat, options: SourceOptions = {}): Promise<Emitted> {
  checkSource(source);
  if (!OUTPUT_FORMATS.includes(format))
    throw new RangeError(
      `the format must be one of ${OUTPUT_FORMATS.join(", ")}, but is '${format}'; for js, use emitJS`,
    );
  warnOfUnknownOptions("emit", options);
  return emitModule(ownModule(source, options), format, codeOptions(options));
}

/** Compiles a program to a folder that JavaScript imports, as `memref-compile --emit=js` does. */
export async function emitJS(source: Source, folder: string, options: EmitJSOptions = {}): Promise<void> {
  checkSource(source);
  if (typeof folder !== "string") throw new TypeError("the folder must be a path");
  warnOfUnknownOptions("emitJS", options);
  const { fileName, onRemark, cache, signal, onProgress, target, cpu, ...code } = options;
  const compile: Compiler = async (variant) => {
    signal?.throwIfAborted();
    const order = await orderFor(source, { ...variant, fileName, onRemark });
    return obtain({ program: order.program, options: variant }, order, { cache, signal, onProgress });
  };
  const files = await shippedFiles(compile, { ...codeOptions(code), target, cpu }).catch((error: unknown) => {
    throw explained(error, source);
  });
  signal?.throwIfAborted();
  await writeFolder(folder, files);
}
