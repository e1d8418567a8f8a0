// From source to functions that JavaScript can call. This thread only asks for the code, and links it.
import type llvm from "llvm-bindings";
import { CompileError } from "../ir/index.ts";
import { loadBindings } from "../llvm/bindings.ts";
import { preloadLibLLVM } from "../llvm/library.ts";
import { checkRunnable } from "../llvm/native-cpu.ts";
import { cached } from "./cache.ts";
import type { Compilation } from "./compilation.ts";
import { type CompiledModule, loadCompilation, type UntypedFunctions } from "./compiled-module.ts";
import { runInHelper } from "./helpers.ts";
import type { Job } from "./job.ts";
import { type PlainDiagnostic, revive } from "./locations-in-transit.ts";
import { NativeError } from "./native-errors.ts";
import {
  type CompileOptions,
  checkSource,
  codeOptions,
  explained,
  type Source,
  warnOfUnknownOptions,
} from "./options.ts";
import { type Order, orderFor } from "./order.ts";
import { ProgressLine } from "./progress.ts";

/** The classes that an exception keeps on its way from the helper. */
const ERROR_CLASSES = [NativeError, RangeError, TypeError];

function isLLVMModule(value: unknown): value is llvm.Module {
  return value instanceof Object && "getFunction" in value && value instanceof loadBindings().llvm.Module;
}

/** Gets a job's code from the cache, or else from a helper process. */
export async function obtain(
  job: Job,
  order: Order,
  { cache, signal, onProgress }: CompileOptions,
): Promise<Compilation> {
  const line = onProgress ? undefined : ProgressLine.onTerminal({ isThreadBusy: false });
  const report = (plain: PlainDiagnostic): void => {
    line?.hide();
    order.report(revive(plain, order.files()));
  };
  const build = async (note: typeof report): Promise<Compilation> => {
    const result = await runInHelper(job, signal, (reply) => {
      if ("diagnostic" in reply) note(reply.diagnostic);
      else if (onProgress) onProgress(reply.stage);
      else line?.show(reply.stage);
    });
    if ("compilation" in result) return result.compilation;
    if ("errors" in result) throw new CompileError(...result.errors.map((each) => revive(each, order.files())));
    const { name, message, stack } = result.failure;
    const Class = ERROR_CLASSES.find((each) => new each("").name === name);
    throw Class ? new Class(message) : Object.assign(new Error(message), { stack });
  };
  try {
    return await (cache ? cached(cache, job, report, build) : build(report));
  } finally {
    line?.end();
  }
}

/** Compiles a program into this process. `Functions` gives TypeScript the types of its functions. */
export async function compile<Functions = UntypedFunctions>(
  source: Source | llvm.Module,
  options: CompileOptions = {},
): Promise<CompiledModule<Functions>> {
  if (!isLLVMModule(source)) checkSource(source);
  warnOfUnknownOptions("compile", options);
  checkRunnable(options);
  const { fileName, onRemark, sharedLibraries, cache, signal, onProgress, guardShapes = true } = options;
  signal?.throwIfAborted();
  // The caller may change its options, or reuse them for the next compile, while this one is under way.
  const given = options.imports ?? {};
  const callbacks = Object.getOwnPropertyNames(given).sort();
  const linking = {
    imports: Object.fromEntries(callbacks.map((name) => [name, given[name]])),
    sharedLibraries: sharedLibraries?.slice(),
  };
  const code = { ...codeOptions(options), guardShapes };
  try {
    const order = await orderFor(source, { ...code, fileName, onRemark });
    const job = { program: order.program, options: { ...code, callbacks } };
    const [compilation] = await Promise.all([obtain(job, order, { cache, signal, onProgress }), preloadLibLLVM()]);
    signal?.throwIfAborted();
    return await loadCompilation<Functions>(compilation, linking, order.signature);
  } catch (error) {
    throw explained(error, source);
  }
}
