import { parse, resolve } from "node:path";
import { PassRegistry, standardPasses } from "../src/driver/tool-support.ts";
import { pageFor } from "../src/explorer/site/html.ts";
import { examples, sampleOf } from "../src/explorer/site/samples.ts";
import { parseCommandLine } from "./cli/command-line.ts";
import { readInput, writeOutput } from "./cli/files.ts";
import { isNativeFailure, PIPELINE_FLAGS, pipelineOptions } from "./cli/native.ts";
import { runTool, tell, UsageError } from "./cli/report.ts";
import { FLAGS } from "./opt/flags.ts";
import { buildPipeline } from "./opt/pipeline.ts";

const { cache, "explain-loops": explainLoops, ...CODE_FLAGS } = PIPELINE_FLAGS;

const COMMAND = {
  name: "memref-explore",
  summary: "Writes a page on which to edit a program, step through its passes and see its memrefs.",
  flags: {
    o: { type: "string", help: "The page to write (default: NAME.html, or explore.html without a file)" },
    "pass-pipeline": FLAGS["pass-pipeline"],
    "allow-unregistered-dialect": FLAGS["allow-unregistered-dialect"],
    ...CODE_FLAGS,
  },
  examples: [
    ["$0 kernel.mlir", "Show the whole -O3 pipeline"],
    ["$0 kernel.mlir --lower-to-llvm -o kernel.html", "Show some of memref-opt's passes"],
    ["$0", "Show a few examples"],
  ],
} as const;

/** A browser's editor, and a copy of the text for each pass, must hold it. */
const MOST_BYTES = 16 << 20;

async function main(): Promise<void> {
  const commandLine = await parseCommandLine(COMMAND, { allowExtraFlags: true });
  if (!commandLine) return;
  const { input, hasInput, flags, extraFlags } = commandLine;
  buildPipeline(COMMAND, commandLine, new PassRegistry(standardPasses));
  const named = extraFlags.map(({ name, value }) => (value ? `${name}{${value}}` : name)).join("\n");
  const options = {
    ...pipelineOptions(flags),
    passes: flags["pass-pipeline"] ?? (named || undefined),
    allowsUnregisteredDialects: flags["allow-unregistered-dialect"],
  };
  const output = flags.o ?? `${input === "-" ? "explore" : parse(input).name}.html`;
  if (output !== "-" && resolve(output) === resolve(input))
    throw new UsageError("the input and -o must be different files");

  const file = hasInput ? await readInput(input) : undefined;
  if (file && file.source.length > MOST_BYTES)
    throw new UsageError(`'${file.fileName}' is larger than ${MOST_BYTES >> 20} MiB, which is the limit for a page`);
  const samples = file ? [sampleOf(parse(file.fileName).base, file.source, options)] : examples(options);
  const [{ whyNoNativeSteps }] = samples;
  if (whyNoNativeSteps) tell(`${COMMAND.name}: warning: the page has no LLVM IR or assembly: ${whyNoNativeSteps}\n`);
  await writeOutput(output, [pageFor(samples)]);
}

void runTool(COMMAND.name, main, isNativeFailure);
