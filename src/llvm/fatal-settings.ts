// LLVM's verifier takes any name for some settings of a function, and its code generator ends the process at an unknown one.
import * as llvm from "../dialects/llvm/index.ts";
import { ArrayAttr, CompileError, type Operation, opError, StringAttr, type ViewOf } from "../ir/index.ts";

const COLLECTORS = ["coreclr", "erlang", "ocaml", "shadow-stack", "statepoint-example"];
const PROFILING_HOOKS = [
  ...["mcount", ".mcount", "_mcount", "__mcount", "\x01mcount", "\x01_mcount", "llvm.arm.gnu.eabi.mcount"],
  ...["__cyg_profile_func_enter", "__cyg_profile_func_enter_bare", "__cyg_profile_func_exit"],
];

/** The functions that `func` wants called as it is entered and left, by its properties or by `passthrough`. */
function profilingHooks(func: ViewOf<typeof llvm.LLVMFuncOp>): (string | undefined)[] {
  const passed = (func.passthrough ?? []).map((entry) => {
    const [name, value] = entry instanceof ArrayAttr ? entry.elements : [];
    const isHook = name instanceof StringAttr && /^instrument-function-(entry|exit)(-inlined)?$/.test(name.value);
    return isHook && value instanceof StringAttr ? value.value : undefined;
  });
  return [func.instrument_function_entry, func.instrument_function_exit, ...passed];
}

function unknownSetting(func: ViewOf<typeof llvm.LLVMFuncOp>): string | undefined {
  const collector = func.garbageCollector;
  if (collector !== undefined && !COLLECTORS.includes(collector))
    return `names the garbage collector '${collector}', but LLVM has only ${COLLECTORS.join(", ")}`;
  const hook = profilingHooks(func).find((name) => name && !PROFILING_HOOKS.includes(name));
  return hook && `asks to be instrumented with '${hook}', but LLVM can call only mcount and __cyg_profile_func_*`;
}

/** Throws at the first function of a lowered module that has such a name. */
export function refuseFatalSettings(module: Operation): void {
  module.regions[0].forEachOp((op) => {
    const func = llvm.LLVMFuncOp.match(op);
    const fault = func && !func.body.isEmpty && unknownSetting(func);
    if (fault) throw new CompileError(opError(op, fault));
  });
}
