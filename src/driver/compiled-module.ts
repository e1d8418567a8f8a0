/// <reference lib="esnext.disposable" preserve="true" />
import type { Allocate } from "../host/allocated.ts";
import type { Callback } from "../host/callbacks.ts";
import { type LoadedFunction, loadModule } from "../host/loaded-module.ts";
import { nativeCode } from "../host/native-code.ts";
import type { MemRefArgument, MemRefView } from "../host/views.ts";
import { lazy } from "../llvm/installation.ts";
import { runtimeAddon } from "../llvm/runtime.ts";
import { type Compilation, link } from "./compilation.ts";
import { programFault } from "./native-errors.ts";
import { type NativeSignature, publicSignature } from "./signatures.ts";
import { loadWasm } from "./wasm-host.ts";

/** Where the functions that a module only declares come from, ahead of the runtime and the C library. */
export interface ImportOptions {
  /** JavaScript functions, by the names that the module declares. */
  readonly imports?: Readonly<Record<string, Callback>>;
  /** Paths of shared libraries, or names for the system's loader to find. */
  readonly sharedLibraries?: readonly string[];
}

/** The functions of a module whose types have not been told to TypeScript. */
export type UntypedFunctions = Record<string, (...args: unknown[]) => unknown>;

/** A compiled function. Calling it runs it on this thread. */
export interface CompiledFunction<Arguments extends unknown[] = unknown[], Result = unknown>
  extends LoadedFunction<Arguments, Result> {
  readonly signature: NativeSignature;
}

/** A view that goes in may leave out what one that comes out always has. */
type Accepted<Value> = Value extends MemRefView<infer Data> ? Value | MemRefArgument<Data> : Value;

/** Native code in this process. `Functions` says how TypeScript should see its functions. */
export interface CompiledModule<Functions = UntypedFunctions> extends Disposable {
  /** The module's public functions, by name. */
  readonly functions: {
    readonly [Name in keyof Functions]: Functions[Name] extends (...args: infer Arguments) => infer Result
      ? CompiledFunction<{ [I in keyof Arguments]: Accepted<Arguments[I]> }, Result>
      : never;
  };
  /** Gives zeros that the functions work on in place. That spares WebAssembly the copies of an ordinary array. */
  readonly allocate: Allocate;
  /** Frees the code and its globals, once the calls that are running have ended. Any later call throws. */
  dispose(): void;
}

/** Loads a compilation into this process. `decode` is asked for a signature only once that is wanted. */
export async function loadCompilation<Functions>(
  compilation: Compilation,
  { imports, sharedLibraries }: ImportOptions,
  decode: (name: string, text: string) => NativeSignature,
): Promise<CompiledModule<Functions>> {
  const code = compilation.isWasm
    ? await loadWasm(compilation, sharedLibraries)
    : nativeCode(runtimeAddon(), await link(compilation, sharedLibraries));
  const { functions, allocate, dispose } = loadModule(compilation.manifest, code, {
    imports,
    faultError: programFault,
  });
  for (const { name, signature } of compilation.functions) {
    if (signature === undefined) continue;
    const get = lazy(() => publicSignature(decode(name, signature)));
    Object.defineProperty(functions[name], "signature", { get, enumerable: true });
  }
  // A typed view: the caller vouches for `Functions`, and each call checks its arguments.
  return {
    functions: functions as CompiledModule<Functions>["functions"],
    allocate,
    dispose,
    [Symbol.dispose]: dispose,
  };
}
