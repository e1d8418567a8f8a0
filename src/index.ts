// The package's entry point: all of core.ts, and native code. Nothing native is loaded until it is needed.

export * from "./core.ts";
export type { FaultKind } from "./dialects/checked/index.ts";
export { compile } from "./driver/compile.ts";
export type { CompiledFunction, CompiledModule } from "./driver/compiled-module.ts";
export type { Emitted, OutputFormat } from "./driver/emit.ts";
export { type EmitJSOptions, emit, emitJS } from "./driver/emit-source.ts";
export { type LLVMModule, toLLVMModule } from "./driver/llvm-module.ts";
export type { FaultNote } from "./driver/native-errors.ts";
export { NativeError, NativeFault, ProgramFault } from "./driver/native-errors.ts";
export type { CompileOptions, LLVMModuleOptions, Source } from "./driver/options.ts";
export type { NativeSignature, Parameter } from "./driver/signatures.ts";
export type { AllocatedMemRef } from "./host/allocated.ts";
export type { MemRefView } from "./host/views.ts";
