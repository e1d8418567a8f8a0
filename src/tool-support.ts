// What the tools take from the compiler, some of it no part of the public API. They do not import core.ts, whose
// namespaces would cost every start some time.
export { checkExpectedDiagnostics } from "./expected-diagnostics.ts";
export {
  CompileError,
  Context,
  type Diagnostic,
  type DiagnosticStyle,
  type Dialect,
  didYouMean,
  isBytecode,
  type Operation,
  type PrintOptions,
  printChunks,
  renderDiagnostic,
  SourceFile,
  writeBytecode,
} from "./ir/index.ts";
export { PassTimer, printIRInstrumentation } from "./passes/instrumentation.ts";
export { optionFlag } from "./passes/options.ts";
export type { AnyPassDefinition, Pass } from "./passes/pass.ts";
export { type PassInstrumentation, PassManager } from "./passes/pass-manager.ts";
export { PassRegistry } from "./passes/registry.ts";
export { readModule } from "./read-module.ts";
export { standardDialects, standardPasses } from "./standard.ts";
