// WebAssembly in Node.js, where it prints as machine code does: straight to the process's own descriptors.
import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { setFlagsFromString } from "node:v8";
import type { LoadedCode } from "../host/loaded-code.ts";
import { wasmCode } from "../host/wasm/code.ts";
import type { Write } from "../host/wasm/wasi.ts";
import { NativeError } from "../llvm/installation.ts";
import { isBuiltInLibrary } from "../llvm/symbol-search.ts";
import type { Compilation } from "./compilation.ts";

/** Writes all the bytes before it returns, even to a pipe that is full. Gives the error that kept it from that. */
function writeNow(descriptor: number, bytes: Uint8Array): NodeJS.ErrnoException | undefined {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      if (!(error instanceof Error && "code" in error)) throw error;
      if (error.code !== "EAGAIN") return Object.assign(error, { code: String(error.code) });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return undefined;
}

/** A program ends when nobody reads its output any more, and fails if that cannot be written. */
export const writeAsProgram: Write = (descriptor, bytes) => {
  const error = writeNow(descriptor, bytes);
  if (error?.code === "EPIPE") process.exit(0);
  if (error && descriptor === 1)
    throw new NativeError(`cannot write '<stdout>': ${/: (.*),/.exec(error.message)?.[1]}`);
};

function moduleOf({ objects }: Compilation, sharedLibraries: readonly string[] = []): Uint8Array {
  const library = sharedLibraries.find((path) => !isBuiltInLibrary(path));
  if (library !== undefined) throw new NativeError(`WebAssembly cannot call the shared library '${library}'`);
  return objects[0];
}

/** Loads a compilation for wasm32, for calls from JavaScript. */
export function loadWasm(compilation: Compilation, sharedLibraries?: readonly string[]): Promise<LoadedCode> {
  return wasmCode(moduleOf(compilation, sharedLibraries), { write: writeNow });
}

/** Loads a compilation for wasm32 as this process's one program, for which it sets V8's flags. */
export function loadWasmProgram(program: Compilation, sharedLibraries?: readonly string[]): Promise<LoadedCode> {
  // V8 starts a function in unoptimised code, and keeps to that until its next call. A program may have no next call.
  for (const flag of ["liftoff", "wasm-dynamic-tiering", "wasm-lazy-compilation"]) setFlagsFromString(`--no-${flag}`);
  return wasmCode(moduleOf(program, sharedLibraries), { write: writeAsProgram, asProgram: { isTerminal: isatty(1) } });
}
