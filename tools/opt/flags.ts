import type { Flag, FlagValues } from "../cli/command-line.ts";
import { SPLIT_MARKER } from "../cli/files.ts";
import { PLUGIN_FLAGS } from "../cli/plugins.ts";

const [FILES, PASSES, PRINTING, DEBUGGING] = ["Input and output:", "Passes:", "Printing:", "Debugging:"];

/** The flags of `memref-opt`, apart from the passes. */
export const FLAGS = {
  o: { type: "string", group: FILES, help: "Write to this file, which is replaced only on success" },
  "emit-bytecode": { type: "boolean", group: FILES, help: "Write MLIR bytecode instead of text" },
  "emit-bytecode-version": {
    type: "string",
    group: FILES,
    help: "Write this version of the bytecode, for an older MLIR",
  },
  "no-implicit-module": {
    type: "boolean",
    group: FILES,
    help: "Take the file's one op as it is, with no module around it",
  },
  "allow-unregistered-dialect": {
    type: "boolean",
    group: FILES,
    help: "Accept ops, types and attributes of unknown dialects",
  },
  "split-input-file": {
    type: "string",
    bareValue: SPLIT_MARKER,
    group: FILES,
    help: `Treat the pieces between '${SPLIT_MARKER}' lines as separate files`,
  },
  "output-split-marker": { type: "string", group: FILES, help: "What to write between the outputs of those pieces" },
  "verify-diagnostics": {
    type: "string",
    bareValue: "all",
    group: FILES,
    help: "Check diagnostics against 'expected-error' comments; '=only-expected' ignores others",
  },

  "pass-pipeline": {
    alias: "p",
    type: "string",
    group: PASSES,
    help: "Run a pipeline such as 'builtin.module(func.func(cse),canonicalize)'",
  },
  "verify-each": { type: "boolean", group: PASSES, help: "Verify the IR after each pass, and not only at the end" },
  "list-passes": { type: "boolean", group: PASSES, help: "List the passes with their options, and exit" },
  "show-dialects": { type: "boolean", group: PASSES, help: "List the dialects, and exit" },
  ...PLUGIN_FLAGS,

  "mlir-print-op-generic": { type: "boolean", group: PRINTING, help: "Write every op in the generic form" },
  "mlir-print-debuginfo": { type: "boolean", group: PRINTING, help: "Write locations" },
  "mlir-print-local-scope": { type: "boolean", group: PRINTING, help: "Write attributes in place, with no aliases" },
  "mlir-print-unique-ssa-ids": {
    type: "boolean",
    group: PRINTING,
    help: "Number the values of all regions in one run",
  },
  "mlir-elide-elementsattrs-if-larger": {
    type: "string",
    group: PRINTING,
    help: "Leave out the data of constants with more elements than this",
  },
  "mlir-elide-resource-strings-if-larger": {
    type: "string",
    group: PRINTING,
    help: "Leave out resources that take more characters than this",
  },
  "mlir-print-elementsattrs-with-hex-if-larger": {
    type: "string",
    group: PRINTING,
    help: "Write constants with more elements than this in hexadecimal (100; -1 for never)",
  },

  "mlir-print-ir-before": { type: "list", group: DEBUGGING, help: "Show the IR before these passes" },
  "mlir-print-ir-after": { type: "list", group: DEBUGGING, help: "Show the IR after these passes" },
  "mlir-print-ir-before-all": { type: "boolean", group: DEBUGGING, help: "Show the IR before each pass" },
  "mlir-print-ir-after-all": { type: "boolean", group: DEBUGGING, help: "Show the IR after each pass" },
  "mlir-print-ir-after-change": {
    type: "boolean",
    group: DEBUGGING,
    help: "Show it afterwards only if the pass changed it",
  },
  "mlir-print-ir-after-failure": {
    type: "boolean",
    group: DEBUGGING,
    help: "Show it afterwards only if the pass failed",
  },
  "mlir-print-ir-module-scope": {
    type: "boolean",
    group: DEBUGGING,
    help: "Show the whole module, also for a nested pass",
  },
  "mlir-print-ir-tree-dir": { type: "string", group: DEBUGGING, help: "Write those dumps as files under this folder" },
  "mlir-timing": { type: "boolean", group: DEBUGGING, help: "Report the time that each step took" },
  "dump-pass-pipeline": { type: "boolean", group: DEBUGGING, help: "Show the pipeline before running it" },

  "mlir-disable-threading": { type: "boolean" },
  "mlir-print-op-on-diagnostic": { type: "boolean" },
  "mlir-print-stacktrace-on-diagnostic": { type: "boolean" },
  "mlir-print-assume-verified": { type: "boolean" },
  "mlir-timing-display": { type: "string" },
  "mlir-pass-statistics": { type: "boolean" },
  "mlir-pass-statistics-display": { type: "string" },
  "mlir-pass-pipeline-local-reproducer": { type: "boolean" },
  "verify-region-info": { type: "boolean" },
  "verify-roundtrip": { type: "boolean" },
  color: { type: "boolean" },
} as const satisfies Record<string, Flag>;

/** The flags that were given. */
export type Flags = FlagValues<typeof FLAGS>;

/** The flags of `mlir-opt` that docs/command-line.md lists as left out. */
export const LEFT_OUT =
  /reproducer|debug-counter|debugger-hook|^log-(mlir-)?actions|^remarks?-|^irdl-file$|^elide-resource-data-from-bytecode$|^mlir-(diagnostic-verbosity-level|disable-diagnostic-notes|output-format|pretty-debuginfo|print-skip-regions|print-value-users|use-nameloc-as-prefix|very-unsafe-.*)$/;
