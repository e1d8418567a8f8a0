// The part of the public API with nothing native in it, and nothing from Node.js: it also runs in a browser.
export { standardDialects } from "./dialects/index.ts";
export { checkExpectedDiagnostics } from "./expected-diagnostics.ts";
export {
  CompileError,
  Context,
  type Diagnostic,
  type DiagnosticStyle,
  type Dialect,
  didYouMean,
  errorAt,
  FileLocation,
  noteAt,
  Operation,
  type ParseOptions,
  type PrintOptions,
  parseModule,
  print,
  printChunks,
  renderDiagnostic,
  type Severity,
  SourceFile,
  verify,
} from "./ir/index.ts";
export { type IRPrintingOptions, PassTimer, printIRInstrumentation } from "./passes/instrumentation.ts";
export { optionFlag } from "./passes/options.ts";
export { type AnyPassDefinition, definePass, type Pass, type PassDefinition } from "./passes/pass.ts";
export { type PassInstrumentation, PassManager, type RunOptions } from "./passes/pass-manager.ts";
export { PassRegistry } from "./passes/registry.ts";
export { standardPasses } from "./passes/standard-passes.ts";
export { type ReadOptions, readModule } from "./read-module.ts";
