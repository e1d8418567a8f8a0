import {
  Context,
  checkExpectedDiagnostics,
  type Diagnostic,
  type Dialect,
  type Operation,
  type PassInstrumentation,
  type PassManager,
  PassRegistry,
  PassTimer,
  readModule,
  runVerifyingLast,
  standardDialects,
  standardPasses,
} from "../src/driver/tool-support.ts";
import { parseCommandLine } from "./cli/command-line.ts";
import { type Chunk, type Input, readInput, SPLIT_MARKER, sourceFileOf, splitInput, writeOutput } from "./cli/files.ts";
import { terminalWidth } from "./cli/help.ts";
import { loadPlugins } from "./cli/plugins.ts";
import { attempt, report, runTool, tell, UsageError } from "./cli/report.ts";
import { FLAGS, type Flags } from "./opt/flags.ts";
import { describePasses } from "./opt/pass-list.ts";
import { buildPipeline } from "./opt/pipeline.ts";
import { irPrinting, type Output, outputFormat } from "./opt/printing.ts";

const COMMAND = {
  name: "memref-opt",
  summary: "Reads MLIR, runs passes on it, and prints the result.",
  flags: FLAGS,
  examples: [
    ["$0 --lower-to-llvm kernel.mlir", "Lower everything to the LLVM dialect"],
    ["$0 --finalize-memref-to-llvm=index-bitwidth=32 kernel.mlir", "Run one pass, with an option"],
  ],
  epilogue: (width: number): string => describePasses(new PassRegistry(standardPasses).definitions, width),
} as const;

/** All that is the same for each piece of the input. */
interface Job {
  readonly flags: Flags;
  readonly dialects: readonly Dialect[];
  readonly pipeline: PassManager;
  /** Nothing where verifying the end result will do. */
  readonly verifyEach: boolean | undefined;
  readonly printing: PassInstrumentation | undefined;
  readonly timer: PassTimer | undefined;
  readonly output: (context: Context) => Output;
}

function transform(
  input: Input,
  { flags, dialects, pipeline, verifyEach, printing, timer, output }: Job,
  onDiagnostic: (diagnostic: Diagnostic) => void,
): Chunk[] {
  const context = new Context({
    dialects,
    allowUnregisteredDialects: flags["allow-unregistered-dialect"],
    onDiagnostic,
  });
  const measure = <T>(name: string, step: () => T): T => (timer ? timer.measure(name, step) : step());
  const steps = (): Chunk[] => {
    const original = (): Operation =>
      readModule(context, input.source, { ...input, implicitModule: !flags["no-implicit-module"] });
    const module = measure("Parser", original);
    const instrumentations = [printing, timer].filter((watcher) => watcher !== undefined);
    const { onFinished, chunksOf } = output(context);
    if (verifyEach === undefined) runVerifyingLast(pipeline, module, { original, instrumentations, onFinished });
    else if (pipeline.passes.length > 0) pipeline.run(module, { verifyEach, instrumentations });
    return measure("Output", () => chunksOf(module));
  };
  return attempt(steps, onDiagnostic) ?? [];
}

function transformExpecting(input: Input, job: Job): Chunk[] {
  const diagnostics: Diagnostic[] = [];
  const output = transform(input, job, (diagnostic) => diagnostics.push(diagnostic));
  checkExpectedDiagnostics(sourceFileOf(input), diagnostics, {
    allowOthers: job.flags["verify-diagnostics"] === "only-expected",
  }).forEach(report);
  return output;
}

void runTool(COMMAND.name, async () => {
  const commandLine = await parseCommandLine(COMMAND, { allowExtraFlags: true });
  if (!commandLine) return;
  const { flags } = commandLine;
  const plugins = await loadPlugins(flags);
  const registry = new PassRegistry([...standardPasses, ...plugins.passes]);
  const dialects = [...standardDialects, ...plugins.dialects];
  if (flags["list-passes"])
    return writeOutput("-", [`${describePasses(registry.definitions, terminalWidth() ?? Infinity)}\n`]);
  if (flags["show-dialects"]) {
    return writeOutput("-", [
      `Available Dialects: ${new Context({ dialects }).dialects.map(({ name }) => name).sort()}\n`,
    ]);
  }

  const pipeline = buildPipeline(COMMAND, commandLine, registry);
  const printing = irPrinting(flags, registry, pipeline.passes);
  // Only valid IR can be shown, and nothing is known of what a plugin does.
  const isWatched = printing !== undefined || plugins.passes.length + plugins.dialects.length > 0;
  const job = {
    flags,
    dialects,
    pipeline,
    output: outputFormat(flags),
    verifyEach: flags["verify-each"] ?? (isWatched || undefined),
    printing,
    timer: flags["mlir-timing"] ? new PassTimer() : undefined,
  };
  if (flags["dump-pass-pipeline"]) tell(`${job.pipeline}\n`);
  const pieces = splitInput(await readInput(commandLine.input), flags["split-input-file"]);
  if (flags["emit-bytecode"] && pieces.length > 1)
    throw new UsageError(
      `--emit-bytecode writes one module, but --split-input-file cut the input into ${pieces.length}`,
    );
  const outputs = pieces.map((piece) =>
    flags["verify-diagnostics"] ? transformExpecting(piece, job) : transform(piece, job, report),
  );
  const separator = `${flags["output-split-marker"] ?? SPLIT_MARKER}\n`;
  await writeOutput(
    flags.o ?? "-",
    outputs.flatMap((chunks, i) => (i > 0 ? [separator, ...chunks] : chunks)),
  );
  if (job.timer) tell(job.timer.report());
});
