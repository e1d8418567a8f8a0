// From source to functions that JavaScript can call, with or without a stop at the LLVM module.
import { setImmediate } from "node:timers/promises";
import type llvm from "llvm-bindings";
import { Context, type Diagnostic, IRMapping, Operation, renderDiagnostic, verify } from "../ir/index.ts";
import { readModule } from "../ir/read-module.ts";
import { loadBindings } from "../llvm/bindings.ts";
import { NativeError } from "../llvm/installation.ts";
import { decodeSignature, readSignatures, recordSignatures } from "../llvm/recorded-signatures.ts";
import type { Unit } from "../llvm/unit.ts";
import { compileUnit } from "./compilation.ts";
import { type CompiledModule, type ImportOptions, loadCompilation, type UntypedFunctions } from "./compiled-module.ts";
import { buildUnit, type PipelineOptions } from "./pipeline.ts";
import { standardDialects } from "./standard.ts";

/** A program: its text, the bytes of its file, or a `builtin.module`, which is left as it is. */
export type Source = string | Uint8Array | Operation;

interface SourceOptions extends PipelineOptions {
  /** What messages and line tables call a source that is text or bytes. */
  readonly fileName?: string;
  /** Takes the remarks of `explainLoops`, which otherwise go to standard error. A module reports to its own context. */
  readonly onRemark?: (remark: Diagnostic) => void;
}

/** How `compile` generates and links code. */
export interface CompileOptions extends SourceOptions, ImportOptions {}

/** How `toLLVMModule` builds a module. */
export interface LLVMModuleOptions extends SourceOptions {
  /** The context of an earlier result. Only modules of one context can be linked. */
  readonly context?: llvm.LLVMContext;
}

/** A module of llvm-bindings, not yet optimised, in a context with opaque pointers. */
export interface LLVMModule {
  /** The llvm-bindings package that these objects are from. */
  readonly llvm: typeof llvm;
  readonly module: llvm.Module;
  readonly context: llvm.LLVMContext;
  /** Frees the context with all its modules, unless the context was given. Using them afterwards crashes the process. */
  dispose(): void;
}

function isSource(value: unknown): value is Source {
  return typeof value === "string" || value instanceof Uint8Array || value instanceof Operation;
}

function printRemark(remark: Diagnostic): void {
  console.error(renderDiagnostic(remark).trimEnd());
}

/** IR that the lowering may change. */
function ownModule(source: Source, { fileName, onRemark = printRemark }: SourceOptions): Operation {
  if (!isSource(source)) throw new TypeError("the source must be MLIR text, the bytes of a file, or a module");
  if (!(source instanceof Operation)) {
    const onDiagnostic = (diagnostic: Diagnostic): void => {
      if (diagnostic.severity === "remark") onRemark(diagnostic);
    };
    return readModule(new Context({ dialects: standardDialects, onDiagnostic }), source, { fileName });
  }
  verify(source);
  return new IRMapping().cloneOp(source);
}

/** A unit with its own copy of the user's module. */
function ownUnit(original: llvm.Module): Unit {
  const { llvm, addon } = loadBindings();
  const complaint = addon.verifyModule(original);
  if (complaint) throw new NativeError(`the LLVM module is not valid: ${complaint.trimEnd()}`);
  const functions = readSignatures(
    original,
    new Context({ dialects: standardDialects, allowUnregisteredDialects: true }),
  );
  const context = new llvm.LLVMContext();
  return {
    module: addon.copyModule(original, context),
    context,
    functions,
    dispose: () => addon.disposeContext(context),
  };
}

function isLLVMModule(value: Source | llvm.Module): value is llvm.Module {
  return !isSource(value) && value instanceof loadBindings().llvm.Module;
}

/** Lowers a program and gives its llvm-bindings `Module`, which `compile` takes back after any changes. */
export function toLLVMModule(source: Source, options: LLVMModuleOptions = {}): LLVMModule {
  // The module may be linked elsewhere, so it calls the runtime for threads only when asked to.
  const { threads = 1 } = options;
  const { module, context, functions, dispose } = buildUnit(
    ownModule(source, options),
    { ...options, threads },
    options.context,
  );
  recordSignatures(module, functions);
  return { llvm: loadBindings().llvm, module, context, dispose };
}

/** Compiles a program into this process. `Functions` gives TypeScript the types of its functions. */
export async function compile<Functions = UntypedFunctions>(
  source: Source | llvm.Module,
  options: CompileOptions = {},
): Promise<CompiledModule<Functions>> {
  const unit = isLLVMModule(source)
    ? ownUnit(source)
    : buildUnit(ownModule(source, options), { guardShapes: true, ...options });
  const context = unit.functions[0]?.signature.attributes.context;
  const compilation = await compileUnit(unit, {
    ...options,
    callbacks: Object.getOwnPropertyNames(options.imports ?? {}),
  });
  const compiled = await loadCompilation<Functions>(
    compilation,
    options,
    (name, text) => decodeSignature(name, text, context).signature,
  );
  // llvm-bindings' wrappers are freed between turns of the event loop, which a loop of compiles would never allow.
  await setImmediate();
  return compiled;
}
