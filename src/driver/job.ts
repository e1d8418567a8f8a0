// What the helper process does for `compile`. order.ts makes the jobs.

import { CompileError, Context, type Operation, readBytecode, SourceFile } from "../ir/index.ts";
import { readModule } from "../ir/read-module.ts";
import type { BridgeOptions } from "../llvm/artefact.ts";
import type { FunctionOutline } from "../llvm/artefact-types.ts";
import { loadBindings } from "../llvm/bindings.ts";
import { readSignatures } from "../llvm/recorded-signatures.ts";
import type { Unit } from "../llvm/unit.ts";
import { type Compilation, compileUnit } from "./compilation.ts";
import { flatten, type PlainDiagnostic, restoreFiles } from "./locations-in-transit.ts";
import { buildUnit, type PipelineOptions, translateUnit } from "./pipeline.ts";
import { standardDialects } from "./standard.ts";

/** A module of the application's, as bytecode and what `filesOf` gives. */
export interface ModuleProgram {
  readonly form: "module";
  readonly bytes: Uint8Array;
  readonly files: readonly { name: string; text: Uint8Array; firstLine: number }[];
  readonly fileNumbers: Uint8Array;
  /** Only for a module that has been lowered already: its functions as they were. */
  readonly functions?: readonly FunctionOutline[];
}

/** A program in one of the forms that can leave a process. */
export type Program =
  | { readonly form: "file"; readonly bytes: Uint8Array; readonly fileName: string | undefined }
  | { readonly form: "bitcode"; readonly bytes: Uint8Array; readonly hasTypedPointers: boolean }
  | ModuleProgram;

/** All that decides what code comes of a compile, but for the compiler and the machine. */
export interface Job {
  readonly program: Program;
  readonly options: PipelineOptions & BridgeOptions;
}

/** What comes back from a job: any number of the first two, and then one of the others. */
export type Reply =
  | { readonly stage: string }
  | { readonly diagnostic: PlainDiagnostic }
  | { readonly compilation: Compilation }
  | { readonly errors: readonly PlainDiagnostic[] }
  | { readonly failure: Pick<Error, "name" | "message" | "stack"> };

function readBitcode(bytes: Uint8Array, hasTypedPointers: boolean, types: Context): Unit {
  const { llvm, addon } = loadBindings();
  const context = new llvm.LLVMContext();
  if (!hasTypedPointers) addon.enableOpaquePointers(context);
  const module = addon.readBitcode(bytes, context);
  return { module, context, functions: readSignatures(module, types), dispose: () => addon.disposeContext(context) };
}

function filesIn(program: Program): SourceFile[] {
  if (program.form !== "module") return [];
  return program.files.map(
    ({ name, text, firstLine }) => new SourceFile(name, new TextDecoder().decode(text), firstLine),
  );
}

function compileJob(
  { program, options }: Job,
  context: Context,
  files: SourceFile[],
  onStage: (name: string) => void,
): Promise<Compilation> {
  const building = { ...options, onStage, separatesConstants: true };
  if (program.form === "bitcode")
    return compileUnit(readBitcode(program.bytes, program.hasTypedPointers, context), building);
  const read = (): Operation => {
    if (program.form === "file") return readModule(context, program.bytes, { fileName: program.fileName });
    const module = readBytecode(context, program.bytes);
    restoreFiles(module, files, new Int32Array(program.fileNumbers.buffer));
    return module;
  };
  if (program.form === "module" && program.functions)
    return compileUnit(translateUnit(read(), [], building), building, program.functions);
  return compileUnit(buildUnit(read(), { ...building, original: read }), building);
}

/** The reply for an exception, whose diagnostics may point into `files`. */
export function failed(error: unknown, files?: readonly SourceFile[]): Reply {
  if (error instanceof CompileError) return { errors: error.diagnostics.map((each) => flatten(each, files)) };
  const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
  return { failure: { name, message, stack } };
}

/** Does a job in this process. */
export async function perform(job: Job, reply: (reply: Reply) => void): Promise<void> {
  const onStage = (stage: string): void => reply({ stage });
  onStage("read");
  const files = filesIn(job.program);
  const context = new Context({
    dialects: standardDialects,
    // The application's own context has already had its say on these.
    allowUnregisteredDialects: job.program.form !== "file",
    onDiagnostic: (diagnostic) => reply({ diagnostic: flatten(diagnostic, files) }),
  });
  try {
    reply({ compilation: await compileJob(job, context, files, onStage) });
  } catch (error) {
    reply(failed(error, files));
  }
}
