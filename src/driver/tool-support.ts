// What the tools take from the compiler, some of it no part of the public API. They do not import core.ts, whose
// namespaces would cost every start some time.
export { checkExpectedDiagnostics } from "../ir/expected-diagnostics.ts";
export {
  BYTECODE_VERSION,
  CompileError,
  Context,
  type Diagnostic,
  type DiagnosticStyle,
  type Dialect,
  didYouMean,
  isBytecode,
  type Operation,
  type PrintOptions,
  renderDiagnostic,
  SourceFile,
  symbolNameOf,
  writeBytecode,
} from "../ir/index.ts";
export { readModule } from "../ir/read-module.ts";
export { EarlyPrinter } from "../ir/text/early-printer.ts";
export { PassTimer, printIRInstrumentation } from "../passes/framework/instrumentation.ts";
export { optionFlag } from "../passes/framework/options.ts";
export type { AnyPassDefinition, Pass } from "../passes/framework/pass.ts";
export { type PassInstrumentation, PassManager } from "../passes/framework/pass-manager.ts";
export { PassRegistry } from "../passes/framework/registry.ts";
export { isUpstreamPass, missingPassMessage } from "../passes/framework/upstream-passes.ts";
export { standardDialects, standardPasses } from "./standard.ts";
export { runVerifyingLast } from "./verification.ts";
