import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { CompileError, ModuleOp, type Operation, opError, SymbolTable, verify } from "../../ir/index.ts";
import { loadBindings } from "../bindings.ts";
import { type TargetMachine, targetMachine } from "../target-machine.ts";
import { translateBody } from "./body.ts";
import { Emitter } from "./emitter.ts";
import { type SeparateConstant, separateConstant } from "./large-constants.ts";
import { refuseLeftovers } from "./leftovers.ts";
import { LineTable } from "./line-table.ts";
import { declareConstant, declareFunction, declareGlobal, initializeGlobal } from "./symbols.ts";

/** How to translate. */
export interface TranslateOptions {
  /** The LLVM module's name. */
  readonly name?: string;
  /** Adds a line table, from the locations of the ops. */
  readonly debugInfo?: boolean;
  /** The triple and data layout; the host's by default. */
  readonly machine?: Pick<TargetMachine, "triple" | "dataLayout">;
  /** A context to build in, which stays its owner's to free. It must have no typed pointers. By default, a new one. */
  readonly context?: native.LLVMContext;
  /** Writes `llvm.sin` and the like as upstream does, although LLVM's optimiser may then change their last bit. */
  readonly keepsMathIntrinsics?: boolean;
  /** Only declares large constants, and gives their bytes in `constants`. */
  readonly separatesConstants?: boolean;
  /** Says that the module has not changed since it was verified. Invalid IR can then crash the process. */
  readonly isVerified?: boolean;
}

/** An llvm-bindings module that has passed LLVM's verifier, and the context that owns it. */
export interface Translation {
  readonly module: native.Module;
  readonly context: native.LLVMContext;
  readonly constants: readonly SeparateConstant[];
  bitcode(): Uint8Array;
  /** Frees the module with its context, unless that was given. Neither may be used afterwards. */
  dispose(): void;
}

function translateSymbols(emitter: Emitter, module: Operation, options: TranslateOptions): SeparateConstant[] {
  const constants: SeparateConstant[] = [];
  const initializers: (() => void)[] = [];
  const bodies: (() => void)[] = [];
  const lines = options.debugInfo ? new LineTable(emitter, module) : undefined;
  module.regions[0].forEachOp((op) => {
    emitter.op = op;
    const [func, global] = [llvm.LLVMFuncOp.match(op), llvm.GlobalOp.match(op)];
    const constant = global && options.separatesConstants && separateConstant(global);
    if (constant) {
      declareConstant(emitter, global, constant);
      constants.push(constant);
    } else if (global) {
      const target = declareGlobal(emitter, global);
      initializers.push(() => {
        emitter.op = op;
        initializeGlobal(emitter, target, global);
      });
    } else if (func) {
      const target = declareFunction(emitter, func);
      if (func.body.isEmpty) return;
      bodies.push(() => {
        emitter.op = op;
        const { personality } = func;
        if (personality !== undefined)
          emitter.addon.setPersonality(target, emitter.addressOf(personality, llvm.LLVMPointerType.get(op.context)));
        translateBody(emitter, target, func.body, lines?.enterFunction(target, func.sym_name, op.loc));
      });
    } else if (op.info !== ModuleOp) emitter.fail("must be inside a function");
  });
  for (const step of [...initializers, ...bodies]) step();
  lines?.finish();
  return constants;
}

/** LLVM knows rules that the dialect does not, such as the range of an intrinsic's constant arguments. */
function checkWithLLVM({ addon, module: target }: Emitter, module: Operation): void {
  const complaint = addon.verifyModule(target);
  if (!complaint) return;
  const name = addon.firstInvalidFunction(target);
  const culprit = name === undefined ? undefined : new SymbolTable(module).lookup(name);
  throw new CompileError(opError(culprit ?? module, `does not pass LLVM's verifier: ${complaint.trimEnd()}`));
}

/** Builds LLVM IR from a module of the llvm dialect. Modules inside it are left out. Throws a `CompileError`. */
export function translateToLLVM(module: Operation, options: TranslateOptions = {}): Translation {
  if (module.info !== ModuleOp) throw new CompileError(opError(module, "cannot be translated: only a module can"));
  if (!options.isVerified) verify(module);
  refuseLeftovers(module);

  const bindings = loadBindings();
  const { addon } = bindings;
  const { triple, dataLayout } = options.machine ?? targetMachine();
  const context = options.context ?? new bindings.llvm.LLVMContext();
  addon.enableOpaquePointers(context);
  const target = new bindings.llvm.Module(options.name ?? "LLVMDialectModule", context);
  target.setTargetTriple(triple);
  target.setDataLayout(dataLayout);

  let isDisposed = false;
  const dispose = (): void => {
    if (!isDisposed && !options.context) addon.disposeContext(context);
    isDisposed = true;
  };
  const emitter = new Emitter(bindings, context, target, module, options.keepsMathIntrinsics ?? false);
  let constants: SeparateConstant[];
  try {
    try {
      constants = translateSymbols(emitter, module, options);
    } finally {
      addon.disposeBuilder(emitter.builder);
    }
    checkWithLLVM(emitter, module);
  } catch (error) {
    dispose();
    throw error;
  }
  const bitcode = (): Uint8Array => {
    if (isDisposed) throw new Error("this translation has been disposed of");
    return addon.writeBitcode(target);
  };
  return { module: target, context, constants, bitcode, dispose };
}
