import "../src/driver/head-start.ts";
import { ProgramFault } from "../src/driver/native-errors.ts";
import { compileProgram, hostSupportsJit, runProgram } from "../src/driver/run.ts";
import { buildFile } from "../src/driver/tool-build.ts";
import { parseCommandLine } from "./cli/command-line.ts";
import { readInput, writeOutput } from "./cli/files.ts";
import { choice, isNativeFailure, PIPELINE_FLAGS, pipelineOptions } from "./cli/native.ts";
import { loadFrontEnd, PLUGIN_FLAGS } from "./cli/plugins.ts";
import { report, runTool } from "./cli/report.ts";

const COMMAND = {
  name: "memref-run",
  summary: "Lowers what is not lowered yet in an MLIR program, compiles it for this machine, and runs it.",
  flags: {
    ...PIPELINE_FLAGS,
    e: { type: "string", help: "The function to run, which takes no arguments (default: main)" },
    "entry-point-result": {
      type: "string",
      help: "The type that it must return: void, i32, i64, f32 or f64 (default: whatever it does). A result is printed",
    },
    "shared-libs": {
      type: "list",
      help: "Libraries that define the declared functions. MLIR's runner utilities are built in",
    },
    "host-supports-jit": { type: "boolean", help: "Only print whether programs can be run here: true or false" },
    ...PLUGIN_FLAGS,
  },
  examples: [
    ["$0 program.mlir", "Run @main"],
    ["$0 -O0 -e test --shared-libs=./libhelpers.so program.mlir", "Run @test unoptimised, with a library"],
  ],
} as const;

const CRASHED = `${COMMAND.name}: error: the program crashed: `;
const TRY_CHECKED = `${COMMAND.name}: note: --checked finds bad accesses and divisions, and says where they are\n`;

async function main(): Promise<void> {
  const commandLine = await parseCommandLine(COMMAND, { allowExtraFlags: true });
  if (!commandLine) return;
  const frontEnd = await loadFrontEnd(COMMAND, commandLine);
  const { flags } = commandLine;
  if (flags["host-supports-jit"]) return writeOutput("-", [`${hostSupportsJit()}\n`]);
  const result = flags["entry-point-result"];
  const options = {
    ...pipelineOptions(flags),
    entryName: flags.e ?? "main",
    entryResult: result && choice("--entry-point-result", result, ["void", "i32", "i64", "f32", "f64"]),
  };
  const running = {
    sharedLibraries: flags["shared-libs"]?.filter((path) => path !== ""),
    crashMessage: [CRASHED, `\n${flags.checked ? "" : TRY_CHECKED}`] as const,
  };
  const input = await readInput(commandLine.input);
  const program = await buildFile({ ...input, options, frontEnd, cache: flags.cache, report }, compileProgram);
  try {
    await runProgram(program, running);
  } catch (error) {
    if (!(error instanceof ProgramFault)) throw error;
    report(error.diagnostic);
  }
}

void runTool(COMMAND.name, main, isNativeFailure);
