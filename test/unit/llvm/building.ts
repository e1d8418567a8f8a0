import type llvmTypes from "llvm-bindings";
import { loadBindings } from "../../../src/llvm/bindings.ts";
import { generateCode } from "../../../src/llvm/codegen.ts";
import { loadKoffi } from "../../../src/llvm/ffi.ts";
import { JitModule, type LinkOptions } from "../../../src/llvm/jit.ts";
import { type TargetOptions, targetMachine } from "../../../src/llvm/target-machine.ts";

export const { llvm, addon } = loadBindings();
export const external = llvm.GlobalValue.LinkageTypes.ExternalLinkage;

type Type = llvmTypes.Type;
type Value = llvmTypes.Value;

/** A module under construction. */
export function newModule() {
  const context = new llvm.LLVMContext();
  addon.enableOpaquePointers(context);
  const module = new llvm.Module("test", context);
  module.setDataLayout(targetMachine().dataLayout);
  const b = new llvm.IRBuilder(context);
  const declare = (name: string, result: Type, parameters: Type[]) =>
    llvm.Function.Create(llvm.FunctionType.get(result, parameters, false), external, name, module);

  /** Verifies the module, frees it and returns its bitcode. */
  const finish = () => {
    const complaint = addon.verifyModule(module);
    if (complaint) throw new Error(complaint);
    const bitcode = addon.writeBitcode(module);
    addon.disposeBuilder(b);
    addon.disposeContext(context);
    return bitcode;
  };

  return {
    context,
    module,
    b,
    none: b.getVoidTy(),
    i32: b.getInt32Ty(),
    i64: b.getInt64Ty(),
    f32: b.getFloatTy(),
    f64: b.getDoubleTy(),
    ptr: addon.pointerType(context, 0),
    declare,
    define(name: string, result: Type, parameters: Type[], body: (...args: Value[]) => Value | undefined) {
      const func = declare(name, result, parameters);
      b.SetInsertPoint(llvm.BasicBlock.Create(context, "", func));
      const value = body(...parameters.map((_, i) => func.getArg(i)));
      if (value) b.CreateRet(value);
      else b.CreateRetVoid();
      return func;
    },
    finish,
    jit: (options: TargetOptions & LinkOptions = {}) =>
      new JitModule([generateCode(finish(), targetMachine(options), "object")], options),
  };
}

/** A compiled function, callable from JavaScript. */
export function callable(jit: JitModule, name: string, result: string, parameters: string[]) {
  const koffi = loadKoffi();
  return koffi.decode(jit.lookup(name), koffi.proto(result, parameters));
}
