import "../src/driver/head-start.ts";
import { parse, resolve } from "node:path";
import { compileUnit } from "../src/driver/compilation.ts";
import { emit, OUTPUT_FORMATS, type OutputFormat } from "../src/driver/emit.ts";
import { buildUnit, type PipelineOptions, TARGET_NAMES } from "../src/driver/pipeline.ts";
import { type Compiler, shippedFiles } from "../src/driver/ship/files.ts";
import { writeFolder } from "../src/driver/ship/write-folder.ts";
import { buildFile, type FrontEnd } from "../src/driver/tool-build.ts";
import { type Diagnostic, renderDiagnostic } from "../src/driver/tool-support.ts";
import { type CommandLine, parseCommandLine } from "./cli/command-line.ts";
import { describeFailure, readInput, writeOutput } from "./cli/files.ts";
import { choice, isNativeFailure, PIPELINE_FLAGS, pipelineOptions } from "./cli/native.ts";
import { loadFrontEnd, PLUGIN_FLAGS } from "./cli/plugins.ts";
import { report, runTool, tell, UsageError } from "./cli/report.ts";

const FORMATS = [...OUTPUT_FORMATS, "js"] as const;

/** The formats that are not text, and so go to a file unless -o says otherwise. */
const EXTENSIONS: Partial<Record<OutputFormat, string>> = { object: ".o", shared: ".so", bitcode: ".bc" };

const COMMAND = {
  name: "memref-compile",
  summary: "Compiles MLIR for C and C++, which call each public function as _mlir_ciface_NAME, or for JavaScript.",
  flags: {
    emit: { type: "string", help: `What to write: ${FORMATS.join(", ")} (default: object)` },
    o: {
      type: "string",
      help: "The file or folder to write (default: standard output for text, or else NAME.o, .so, .bc or NAME/)",
    },
    header: { type: "string", help: "Also write a C and C++ header to this file" },
    ...PIPELINE_FLAGS,
    target: { type: "list", help: `${PIPELINE_FLAGS.target.help}. --emit=js takes several` },
    cpu: { type: "list", help: `${PIPELINE_FLAGS.cpu.help}. --emit=js takes several, and by default suits any` },
    g: { type: "boolean", help: "Emit line tables, so that a debugger steps through the .mlir source" },
    threads: {
      type: "string",
      help: "How many threads large loops use; 0 is one for each core (default: 0 for --emit=shared and js, or else 1)",
    },
    ...PLUGIN_FLAGS,
  },
  examples: [
    ["$0 blur.mlir --emit=shared -o libblur.so --header blur.h", "Make a library and its header"],
    ["$0 blur.mlir --emit=assembly --cpu=x86-64-v3", "Show the code for any CPU with AVX2"],
    [
      "$0 blur.mlir --emit=js --target=native --target=wasm32 -o blur",
      "Make a folder that JavaScript imports anywhere",
    ],
  ],
} as const;

function defaultOutput(input: string, format: OutputFormat, target: string | undefined): string {
  const extension = format === "shared" && target === "wasm32" ? ".wasm" : EXTENSIONS[format];
  if (extension === undefined) return "-";
  if (input !== "-") return parse(input).name + extension;
  if (process.stdout.isTTY) throw new UsageError(`--emit=${format} is not text: name a file with -o`);
  return "-";
}

type Flags = CommandLine<typeof COMMAND.flags>["flags"];

function codeOptions(flags: Flags): PipelineOptions {
  return { ...pipelineOptions({ ...flags, target: flags.target?.at(-1), cpu: flags.cpu?.at(-1) }), debugInfo: flags.g };
}

function warn(message: string): void {
  tell(`${COMMAND.name}: warning: ${message}\n`);
}

async function emitFile(input: string, format: OutputFormat, flags: Flags, frontEnd?: FrontEnd): Promise<void> {
  const options = { ...codeOptions(flags), format, hasHeader: flags.header !== undefined };
  const output = flags.o ?? defaultOutput(input, format, options.target);
  const files = [input, output, flags.header ?? "-"].filter((path) => path !== "-").map((path) => resolve(path));
  if (new Set(files).size < files.length) throw new UsageError("the input, -o and --header must be different files");
  if (new Set(flags.target).size > 1) throw new UsageError("only --emit=js takes several targets");

  if (new Set(flags.cpu).size > 1) warn(`only --emit=js takes several CPUs, so this is code for ${options.cpu}`);
  if (flags.emit === undefined && /\.so(\.\d+)*$/.test(output))
    warn(`'${output}' will be an object file; for a shared library, add --emit=shared`);

  const request = { ...(await readInput(input)), options, frontEnd, cache: flags.cache, report };
  const { code, header } = await buildFile(request, async (module, supervised) => {
    const emitted = await emit(module, format, supervised);
    return { code: emitted.code, header: options.hasHeader ? emitted.header() : "" };
  });
  if (flags.header !== undefined) await writeOutput(flags.header, [header]);
  await writeOutput(output, [code]);
}

/** The program is compiled once for each machine, but what is said of it is said once. */
function reportOnce(): (diagnostic: Diagnostic) => void {
  const said = new Set<string>();
  return (diagnostic) => {
    if (said.size < said.add(renderDiagnostic(diagnostic)).size) report(diagnostic);
  };
}

async function emitFolder(input: string, flags: Flags, frontEnd?: FrontEnd): Promise<void> {
  const folder = flags.o ?? parse(input).name;
  if (folder === "-" || folder === "") throw new UsageError("--emit=js writes a folder: name it with -o");
  if (flags.header !== undefined) throw new UsageError("--emit=js writes no C header; its types are in index.d.mts");
  const target = flags.target?.map((name) => choice("--target", name, TARGET_NAMES));
  const shipping = { ...codeOptions(flags), target, cpu: flags.cpu };

  const request = { ...(await readInput(input)), frontEnd, cache: flags.cache, report: reportOnce() };
  const compile: Compiler = (options) =>
    buildFile({ ...request, options }, (module, supervised) =>
      compileUnit(buildUnit(module, { ...supervised, separatesConstants: true }), supervised),
    );
  const files = await shippedFiles(compile, shipping);
  if (process.exitCode) return;
  await writeFolder(folder, files).catch((error: unknown) => {
    throw describeFailure("write", folder, error);
  });
}

async function main(): Promise<void> {
  const commandLine = await parseCommandLine(COMMAND, { allowExtraFlags: true });
  if (!commandLine) return;
  const frontEnd = await loadFrontEnd(COMMAND, commandLine);
  const { input, flags } = commandLine;
  const format = choice("--emit", flags.emit ?? "object", FORMATS);
  await (format === "js" ? emitFolder(input, flags, frontEnd) : emitFile(input, format, flags, frontEnd));
}

void runTool(COMMAND.name, main, isNativeFailure);
