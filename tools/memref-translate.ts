import "../src/driver/head-start.ts";
import { Context, readModule, standardDialects } from "../src/driver/tool-support.ts";
import { NativeError, startLoadingBindings, translateToText } from "../src/driver/translate.ts";
import { parseCommandLine } from "./cli/command-line.ts";
import { type Chunk, type Input, readInput, splitInput, writeOutput } from "./cli/files.ts";
import { attempt, exitIfSilent, report, runTool, UsageError } from "./cli/report.ts";
import { FLAGS } from "./opt/flags.ts";

const COMMAND = {
  name: "memref-translate",
  summary: "Translates MLIR's llvm dialect to LLVM IR for this machine.",
  flags: {
    "mlir-to-llvmir": { type: "boolean", help: "Write LLVM IR as text" },
    g: { type: "boolean", help: "Add a line table that leads back to the source" },
    o: FLAGS.o,
    "allow-unregistered-dialect": FLAGS["allow-unregistered-dialect"],
    "split-input-file": FLAGS["split-input-file"],
    "output-split-marker": FLAGS["output-split-marker"],
    "mlir-disable-threading": { type: "boolean" },
  },
  examples: [["memref-opt --lower-to-llvm kernel.mlir | $0 --mlir-to-llvmir", "Show a kernel's LLVM IR"]],
} as const;

void runTool(
  COMMAND.name,
  async () => {
    const commandLine = await parseCommandLine(COMMAND);
    if (!commandLine) return;
    const { flags } = commandLine;
    if (!flags["mlir-to-llvmir"]) throw new UsageError("say which translation to make: there is --mlir-to-llvmir");

    startLoadingBindings();
    const translate = (input: Input): Chunk => {
      const allowUnregisteredDialects = flags["allow-unregistered-dialect"];
      const context = new Context({ dialects: standardDialects, allowUnregisteredDialects, onDiagnostic: report });
      return translateToText(readModule(context, input.source, input), { debugInfo: flags.g, isVerified: true });
    };
    const pieces = splitInput(await readInput(commandLine.input), flags["split-input-file"]);
    // By default nothing stands between two modules, because MLIR's marker is not LLVM IR.
    const marker = flags["output-split-marker"];
    const outputs = pieces.map((piece) => attempt(() => translate(piece)) ?? "");
    const { o: path = "-" } = flags;
    await writeOutput(
      path,
      outputs.flatMap((output, i) => (i > 0 && marker ? [`${marker}\n`, output] : [output])),
    );
    // The next turn of the event loop would finalise the wrapper of every LLVM value.
    if (path !== "-") exitIfSilent();
  },
  (error) => error instanceof NativeError,
);
