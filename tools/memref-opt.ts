import {
  type AnyPassDefinition,
  Context,
  checkExpectedDiagnostics,
  type Diagnostic,
  type Dialect,
  didYouMean,
  type Operation,
  optionFlag,
  type Pass,
  type PassInstrumentation,
  PassManager,
  PassRegistry,
  PassTimer,
  type PrintOptions,
  printChunks,
  printIRInstrumentation,
  readModule,
  runVerifyingLast,
  standardDialects,
  standardPasses,
  writeBytecode,
} from "../src/driver/tool-support.ts";
import { type CommandLine, type FlagValues, parseCommandLine, rejectUnknownFlags } from "./cli/command-line.ts";
import { type Chunk, type Input, readInput, SPLIT_MARKER, sourceFileOf, splitInput, writeOutput } from "./cli/files.ts";
import { attempt, report, runTool, tell, UsageError } from "./cli/report.ts";
import { FLAGS } from "./opt/flags.ts";
import { loadPlugins } from "./opt/plugins.ts";

type Flags = FlagValues<typeof FLAGS>;

function describePasses(passes: readonly AnyPassDefinition[]): string {
  const lines = passes.flatMap(({ passName, summary, options }) => [
    `  --${passName.padEnd(38)} ${summary}`,
    ...Object.entries(options).map(([key, option]) => `      ${optionFlag(key).padEnd(36)}   ${option.summary}`),
  ]);
  return `Passes run in the order of their flags; options follow as --pass="option=value ...":\n${lines.join("\n")}`;
}

const COMMAND = {
  name: "memref-opt",
  summary: "Reads MLIR, runs passes on it, and prints the result.",
  flags: FLAGS,
  examples: [
    ["$0 --lower-to-llvm kernel.mlir", "Lower everything to the LLVM dialect"],
    ["$0 --finalize-memref-to-llvm=index-bitwidth=32 kernel.mlir", "Run one pass, with an option"],
  ],
  epilogue: (): string => describePasses(new PassRegistry(standardPasses).definitions),
} as const;

function buildPipeline({ flags, extraFlags }: CommandLine<typeof FLAGS>, registry: PassRegistry): PassManager {
  rejectUnknownFlags(COMMAND, extraFlags, registry.names);
  const text = flags["pass-pipeline"];
  if (text === undefined)
    return new PassManager().add(...extraFlags.map(({ name, value }) => registry.createPass(name, value)));
  if (extraFlags.length > 0)
    throw new UsageError(`--pass-pipeline cannot be mixed with a pass flag such as --${extraFlags[0].name}`);
  return registry.parsePipeline(text);
}

/** The value of a flag that is a number of elements, where -1 means no limit. */
function elementLimit(flags: Flags, name: keyof Flags & `${string}-if-larger`): number | undefined {
  const text = flags[name];
  if (text === undefined) return undefined;
  if (!/^(\d+|-1)$/.test(text)) throw new UsageError(`--${name} needs a number of elements, not '${text}'`);
  return text === "-1" ? Infinity : Number(text);
}

function printOptions(flags: Flags): PrintOptions {
  return {
    generic: flags["mlir-print-op-generic"],
    debugInfo: flags["mlir-print-debuginfo"],
    localScope: flags["mlir-print-local-scope"],
    uniqueNames: flags["mlir-print-unique-ssa-ids"],
    elideElementsAbove: elementLimit(flags, "mlir-elide-elementsattrs-if-larger"),
    hexElementsAbove: elementLimit(flags, "mlir-print-elementsattrs-with-hex-if-larger"),
  };
}

function irPrinting(flags: Flags, registry: PassRegistry): PassInstrumentation | undefined {
  if (!Object.keys(flags).some((name) => name.startsWith("mlir-print-ir-"))) return undefined;
  const selecting = (all: boolean | undefined, names: readonly string[] = []): ((pass: Pass) => boolean) => {
    const unknown = names.find((name) => !registry.lookup(name));
    if (unknown) throw new UsageError(`there is no pass '${unknown}'${didYouMean(unknown, registry.names)}`);
    return (pass) => all || names.includes(pass.name);
  };
  const onlyAfterChange = flags["mlir-print-ir-after-change"];
  const afterNames = flags["mlir-print-ir-after"];
  return printIRInstrumentation(tell, {
    ...printOptions(flags),
    before: selecting(flags["mlir-print-ir-before-all"], flags["mlir-print-ir-before"]),
    after: selecting(flags["mlir-print-ir-after-all"] || (onlyAfterChange && !afterNames), afterNames),
    onlyAfterChange,
    onlyAfterFailure: flags["mlir-print-ir-after-failure"],
    moduleScope: flags["mlir-print-ir-module-scope"],
  });
}

/** All that is the same for each piece of the input. */
interface Job {
  readonly flags: Flags;
  readonly dialects: readonly Dialect[];
  readonly pipeline: PassManager;
  /** Nothing where verifying the end result will do. */
  readonly verifyEach: boolean | undefined;
  readonly printing: PassInstrumentation | undefined;
  readonly timer: PassTimer | undefined;
}

function transform(
  input: Input,
  { flags, dialects, pipeline, verifyEach, printing, timer }: Job,
  onDiagnostic: (diagnostic: Diagnostic) => void,
): Chunk[] {
  const context = new Context({
    dialects,
    allowUnregisteredDialects: flags["allow-unregistered-dialect"],
    onDiagnostic,
  });
  const measure = <T>(name: string, step: () => T): T => (timer ? timer.measure(name, step) : step());
  const steps = (): Chunk[] => {
    const original = (): Operation => readModule(context, input.source, input);
    const module = measure("Parser", original);
    const instrumentations = [printing, timer].filter((watcher) => watcher !== undefined);
    if (verifyEach === undefined) runVerifyingLast(pipeline, module, { original, instrumentations });
    else pipeline.run(module, { verifyEach, instrumentations });
    return measure("Output", () =>
      flags["emit-bytecode"] ? [writeBytecode(module)] : [...printChunks(module, printOptions(flags)), "\n"],
    );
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
  const plugins = await loadPlugins([...(flags["load-dialect-plugin"] ?? []), ...(flags["load-pass-plugin"] ?? [])]);
  const registry = new PassRegistry([...standardPasses, ...plugins.passes]);
  const dialects = [...standardDialects, ...plugins.dialects];
  if (flags["list-passes"]) return writeOutput("-", [`${describePasses(registry.definitions)}\n`]);
  if (flags["show-dialects"]) {
    return writeOutput("-", [
      `Available Dialects: ${new Context({ dialects }).dialects.map(({ name }) => name).sort()}\n`,
    ]);
  }

  const printing = irPrinting(flags, registry);
  // Only valid IR can be shown, and nothing is known of what a plugin does.
  const isWatched = printing !== undefined || plugins.passes.length + plugins.dialects.length > 0;
  const job = {
    flags,
    dialects,
    pipeline: buildPipeline(commandLine, registry),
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
