// What the flags say of how to write the IR, at the end and between passes.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  BYTECODE_VERSION,
  type Context,
  didYouMean,
  EarlyPrinter,
  type Operation,
  type Pass,
  type PassInstrumentation,
  type PassRegistry,
  type PrintOptions,
  printIRInstrumentation,
  symbolNameOf,
  writeBytecode,
} from "../../src/driver/tool-support.ts";
import { type Chunk, describeFailure } from "../cli/files.ts";
import { tell, UsageError } from "../cli/report.ts";
import type { Flags } from "./flags.ts";

/** The value of a flag that is a size, where -1 means no limit. */
function sizeLimit(flags: Flags, name: keyof Flags & `${string}-if-larger`): number | undefined {
  const text = flags[name];
  if (text === undefined) return undefined;
  if (!/^(\d+|-1)$/.test(text)) throw new UsageError(`--${name} needs a number, not '${text}'`);
  return text === "-1" ? Infinity : Number(text);
}

function printOptions(flags: Flags): PrintOptions {
  return {
    generic: flags["mlir-print-op-generic"],
    debugInfo: flags["mlir-print-debuginfo"],
    localScope: flags["mlir-print-local-scope"],
    uniqueNames: flags["mlir-print-unique-ssa-ids"],
    elideElementsAbove: sizeLimit(flags, "mlir-elide-elementsattrs-if-larger"),
    elideResourcesAbove: sizeLimit(flags, "mlir-elide-resource-strings-if-larger"),
    hexElementsAbove: sizeLimit(flags, "mlir-print-elementsattrs-with-hex-if-larger"),
  };
}

/** Turns one module into the tool's output. */
export interface Output {
  readonly onFinished?: (op: Operation) => void;
  chunksOf(module: Operation): Chunk[];
}

/** The output that the flags ask for. Bad flags are refused at once. */
export function outputFormat(flags: Flags): (context: Context) => Output {
  const options = printOptions(flags);
  const version = flags["emit-bytecode-version"];
  if (version !== undefined && !flags["emit-bytecode"])
    throw new UsageError("--emit-bytecode-version needs --emit-bytecode");
  if (version !== undefined && !(/^\d+$/.test(version) && Number(version) <= BYTECODE_VERSION))
    throw new UsageError(`--emit-bytecode-version must be from 0 to ${BYTECODE_VERSION}, not '${version}'`);
  if (flags["emit-bytecode"])
    return () => ({ chunksOf: (module) => [writeBytecode(module, { version: Number(version ?? BYTECODE_VERSION) })] });
  return (context) => {
    const printer = new EarlyPrinter(context, options);
    return { onFinished: (op) => printer.take(op), chunksOf: (module) => [...printer.print(module), "\n"] };
  };
}

/** `func_func_main`. A symbol may hold any character, and must not lead out of the tree. */
function folderName(op: Operation): string {
  return `${op.name.replaceAll(".", "_")}_${symbolNameOf(op) ?? "no-symbol-name"}`
    .replace(/[^\w.$-]/g, "_")
    .slice(0, 200);
}

/** Writes each dump to a file, in folders that nest as the ops do. Its name counts the dumps of each op on the way. */
function fileTree(root: string): (text: string, pass: Pass, op: Operation) => void {
  const lastNumbers = new Map<string, number>();
  return (text, pass, op) => {
    const names: string[] = [];
    for (let outer: Operation | undefined = op; outer; outer = outer.parentOp) names.unshift(folderName(outer));
    const folders = names.map((_, i) => join(root, ...names.slice(0, i + 1)));
    const folder = join(root, ...names);
    lastNumbers.set(folder, (lastNumbers.get(folder) ?? -1) + 1);
    const path = join(folder, `${folders.map((each) => lastNumbers.get(each) ?? 0).join("_")}_${pass.name}.mlir`);
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, text);
    } catch (error) {
      throw describeFailure("write", path, error);
    }
  };
}

const namesIn = ({ name, stages = [] }: Pass): string[] => [name, ...stages.flatMap(namesIn)];

/** Shows the IR between passes, if any flag asks for that. */
export function irPrinting(
  flags: Flags,
  registry: PassRegistry,
  passes: readonly Pass[],
): PassInstrumentation | undefined {
  if (!Object.keys(flags).some((name) => name.startsWith("mlir-print-ir-"))) return undefined;
  const selecting = (all: boolean | undefined, names: readonly string[] = []): ((pass: Pass) => boolean) => {
    const unknown = names.find((name) => !registry.lookup(name) && !passes.flatMap(namesIn).includes(name));
    if (unknown) throw new UsageError(`there is no pass '${unknown}'${didYouMean(unknown, registry.names)}`);
    return (pass) => all || names.includes(pass.name);
  };
  const onlyAfterChange = flags["mlir-print-ir-after-change"];
  const afterNames = flags["mlir-print-ir-after"];
  const tree = flags["mlir-print-ir-tree-dir"];
  return printIRInstrumentation(tell, {
    route: tree === undefined ? undefined : fileTree(tree),
    ...printOptions(flags),
    before: selecting(flags["mlir-print-ir-before-all"], flags["mlir-print-ir-before"]),
    after: selecting(flags["mlir-print-ir-after-all"] || (onlyAfterChange && !afterNames), afterNames),
    onlyAfterChange,
    onlyAfterFailure: flags["mlir-print-ir-after-failure"],
    moduleScope: flags["mlir-print-ir-module-scope"],
  });
}
