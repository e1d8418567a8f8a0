import { parse, resolve } from "node:path";
import { emit, type OutputFormat } from "../src/driver/emit.ts";
import { buildFile } from "../src/driver/tool-build.ts";
import { parseCommandLine } from "./cli/command-line.ts";
import { readInput, writeOutput } from "./cli/files.ts";
import { choice, isNativeFailure, PIPELINE_FLAGS, pipelineOptions } from "./cli/native.ts";
import { loadFrontEnd, PLUGIN_FLAGS } from "./cli/plugins.ts";
import { report, runTool, tell, UsageError } from "./cli/report.ts";

const FORMATS = ["object", "shared", "assembly", "llvm", "bitcode"] as const;

/** The formats that are not text, and so go to a file unless -o says otherwise. */
const EXTENSIONS: Partial<Record<OutputFormat, string>> = { object: ".o", shared: ".so", bitcode: ".bc" };

const COMMAND = {
  name: "memref-compile",
  summary: "Compiles MLIR for a C or C++ program, which calls each public function as _mlir_ciface_NAME.",
  flags: {
    emit: { type: "string", help: `What to write: ${FORMATS.join(", ")} (default: object)` },
    o: { type: "string", help: "The file to write (default: standard output for text, or else NAME.o, .so or .bc)" },
    header: { type: "string", help: "Also write a C and C++ header to this file" },
    ...PIPELINE_FLAGS,
    g: { type: "boolean", help: "Emit line tables, so that a debugger steps through the .mlir source" },
    threads: {
      type: "string",
      help: "How many threads large loops use; 0 is one for each core (default: 0 for --emit=shared, or else 1)",
    },
    ...PLUGIN_FLAGS,
  },
  examples: [
    ["$0 blur.mlir --emit=shared -o libblur.so --header blur.h", "Make a library and its header"],
    ["$0 blur.mlir --emit=assembly --cpu=x86-64-v3", "Show the code for any CPU with AVX2"],
  ],
} as const;

function defaultOutput(input: string, format: OutputFormat): string {
  const extension = EXTENSIONS[format];
  if (extension === undefined) return "-";
  if (input !== "-") return parse(input).name + extension;
  if (process.stdout.isTTY) throw new UsageError(`--emit=${format} is not text: name a file with -o`);
  return "-";
}

async function main(): Promise<void> {
  const commandLine = await parseCommandLine(COMMAND, { allowExtraFlags: true });
  if (!commandLine) return;
  const frontEnd = await loadFrontEnd(COMMAND, commandLine);
  const { input, flags } = commandLine;
  const format = choice("--emit", flags.emit ?? "object", FORMATS);
  const options = { ...pipelineOptions(flags), debugInfo: flags.g, format, hasHeader: flags.header !== undefined };
  const output = flags.o ?? defaultOutput(input, format);
  const files = [input, output, flags.header ?? "-"].filter((path) => path !== "-").map((path) => resolve(path));
  if (new Set(files).size < files.length) throw new UsageError("the input, -o and --header must be different files");

  if (flags.emit === undefined && /\.so(\.\d+)*$/.test(output))
    tell(`${COMMAND.name}: warning: '${output}' will be an object file; for a shared library, add --emit=shared\n`);

  const request = { ...(await readInput(input)), options, frontEnd, cache: flags.cache, report };
  const { code, header } = await buildFile(request, async (module, supervised) => {
    const emitted = await emit(module, format, supervised);
    return { code: emitted.code, header: options.hasHeader ? emitted.header() : "" };
  });
  if (flags.header !== undefined) await writeOutput(flags.header, [header]);
  await writeOutput(output, [code]);
}

void runTool(COMMAND.name, main, isNativeFailure);
