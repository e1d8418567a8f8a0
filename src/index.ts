// The package's entry point: all of core.ts, and native code. Nothing native is loaded until it is needed.
export {
  type CompileOptions,
  compile,
  type LLVMModule,
  type LLVMModuleOptions,
  type Source,
  toLLVMModule,
} from "./compile.ts";
export * from "./core.ts";
export type { FaultKind } from "./dialects/checked/index.ts";
export type { CompiledFunction, CompiledModule } from "./llvm/calls/compiled-module.ts";
export type { FaultNote } from "./llvm/calls/fault.ts";
export type { MemRefView } from "./llvm/calls/views.ts";
export type { NativeSignature, Parameter } from "./llvm/signature.ts";
export { NativeError, NativeFault, ProgramFault } from "./native-errors.ts";
