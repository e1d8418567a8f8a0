// A stop on the way to machine code, for those who want to work on the llvm-bindings module themselves.
import type llvm from "llvm-bindings";
import { Context, IRMapping, Operation, verify } from "../ir/index.ts";
import { readModule } from "../ir/read-module.ts";
import { loadBindings } from "../llvm/bindings.ts";
import { recordSignatures } from "../llvm/recorded-signatures.ts";
import {
  checkSource,
  codeOptions,
  explained,
  type LLVMModuleOptions,
  remarkHandler,
  type Source,
  type SourceOptions,
  warnOfUnknownOptions,
} from "./options.ts";
import { buildUnit } from "./pipeline.ts";
import { standardDialects } from "./standard.ts";

/** A module of llvm-bindings, not yet optimised, in a context with opaque pointers. */
export interface LLVMModule {
  /** The llvm-bindings package that these objects are from. */
  readonly llvm: typeof llvm;
  readonly module: llvm.Module;
  readonly context: llvm.LLVMContext;
  /** Frees the context with all its modules, unless the context was given. Using them afterwards crashes the process. */
  dispose(): void;
}

/** IR that the lowering may change. */
export function ownModule(source: Source, options: SourceOptions): Operation {
  if (source instanceof Operation) {
    verify(source);
    return new IRMapping().cloneOp(source);
  }
  const context = new Context({ dialects: standardDialects, onDiagnostic: remarkHandler(options) });
  try {
    return readModule(context, source, { fileName: options.fileName });
  } catch (error) {
    throw explained(error, source);
  }
}

/** Lowers a program and gives its llvm-bindings `Module`, which `compile` takes back after any changes. */
export function toLLVMModule(source: Source, options: LLVMModuleOptions = {}): LLVMModule {
  checkSource(source);
  warnOfUnknownOptions("toLLVMModule", options);
  // The module may be linked elsewhere, so it calls the runtime for threads only when asked to.
  const { threads = 1 } = options;
  const lowering = { ...codeOptions(options), threads };
  const { module, context, functions, dispose } = buildUnit(ownModule(source, options), lowering, options.context);
  recordSignatures(module, functions);
  return { llvm: loadBindings().llvm, module, context, dispose };
}
