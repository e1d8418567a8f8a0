import type { LibraryHandle } from "koffi";
import { type Declare, functionsOf, loadKoffi, type Pointer } from "./ffi.ts";
import { lazy, NativeError } from "./installation.ts";

const OLDEST_VERSION = 14;
const NEWEST_VERSION_TRIED = 30;

/** LLVM's name for each architecture that we generate code for. */
const TARGETS: Partial<Record<NodeJS.Architecture, string>> = { x64: "X86", arm64: "AArch64" };

function open(path: string): LibraryHandle | Error {
  const koffi = loadKoffi();
  try {
    return koffi.load(path);
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  }
}

function openNewest(): LibraryHandle {
  const chosen = process.env.MEMREF_LLVM_LIBRARY;
  if (chosen) {
    const handle = open(chosen);
    if (handle instanceof Error) throw new NativeError(`MEMREF_LLVM_LIBRARY did not load: ${handle.message}`);
    return handle;
  }
  for (let version = NEWEST_VERSION_TRIED; version >= OLDEST_VERSION; version--) {
    for (const name of [`libLLVM.so.${version}.1`, `libLLVM-${version}.so.1`, `libLLVM-${version}.so`]) {
      const handle = open(name);
      if (!(handle instanceof Error)) return handle;
    }
  }
  throw new NativeError(
    `native code needs libLLVM ${OLDEST_VERSION} or later: install it (on Debian: libllvm22), ` +
      "or set MEMREF_LLVM_LIBRARY to its path",
  );
}

function majorVersion(handle: LibraryHandle): number {
  const has = (name: string): boolean => {
    try {
      return Boolean(handle.symbol(name));
    } catch {
      return false;
    }
  };
  if (has("LLVMGetVersion")) {
    const major = new Uint32Array(1);
    handle.func("void LLVMGetVersion(void *, void *, void *)")(major, null, null);
    return major[0];
  }
  // Before 16, only the functions that each release added tell them apart.
  if (has("LLVMContextSetOpaquePointers")) return 15;
  if (has("LLVMAddAlias2")) return 14;
  throw new NativeError(`MEMREF_LLVM_LIBRARY must name libLLVM ${OLDEST_VERSION} or later`);
}

const library = lazy(() => {
  const target = TARGETS[process.arch];
  if (process.platform !== "linux" || !target) throw new NativeError("native code needs Linux on x86-64 or AArch64");
  const handle = openNewest();
  const version = majorVersion(handle);
  const parseOptions = handle.func("void LLVMParseCommandLineOptions(int, const char **, const char *)");
  if (version === 14) parseOptions(2, ["memref-llvm", "-opaque-pointers"], "");
  // While it upgrades line tables, the bitcode reader verifies the module, and ends the process if that fails.
  if (version >= 17) parseOptions(2, ["memref-llvm", "-disable-auto-upgrade-debug-info"], "");
  for (const part of ["TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"]) {
    handle.func(`void LLVMInitialize${target}${part}()`)();
  }
  return { handle, version };
});

/** The major version of the libLLVM that optimises and emits: the newest installed, or MEMREF_LLVM_LIBRARY. */
export function llvmVersion(): number {
  return library().version;
}

/** Declares a function of that libLLVM, which is loaded at the first call. */
export const libLLVM: Declare = functionsOf(() => library().handle);

const disposeMessage = libLLVM("LLVMDisposeMessage", "void", "pointer");
const getErrorMessage = libLLVM("LLVMGetErrorMessage", "pointer", "pointer");
const disposeErrorMessage = libLLVM("LLVMDisposeErrorMessage", "void", "pointer");

/** Reads and frees a string that LLVM allocated. */
export function takeMessage(message: Pointer, dispose: (message: Pointer) => void = disposeMessage): string {
  const text = loadKoffi().decode.string(message);
  dispose(message);
  return text;
}

/** Throws an `LLVMErrorRef`, unless it is null. */
export function throwIfError(error: Pointer | null, doing: string): void {
  if (error)
    throw new NativeError(`LLVM could not ${doing}: ${takeMessage(getErrorMessage(error), disposeErrorMessage)}`);
}
