import { setImmediate } from "node:timers/promises";
import type { LibraryHandle } from "koffi";
import { canBeLoaded, loadAhead } from "./dynamic-loader.ts";
import { type Declare, functionsOf, loadKoffi, type Pointer } from "./ffi.ts";
import { lazy, NativeError } from "./installation.ts";
import { runtimeAddon } from "./runtime.ts";

const OLDEST_VERSION = 14;
const NEWEST_VERSION_TRIED = 30;

/** LLVM's name for each architecture that we run on. */
const HOST_BACK_ENDS: Partial<Record<NodeJS.Architecture, string>> = { x64: "X86", arm64: "AArch64" };

function open(path: string): LibraryHandle | Error {
  const koffi = loadKoffi();
  try {
    return koffi.load(path);
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  }
}

/** The names to try, the newest first. */
function* candidates(): Generator<string> {
  const chosen = process.env.MEMREF_LLVM_LIBRARY;
  if (chosen) return yield chosen;
  for (let version = NEWEST_VERSION_TRIED; version >= OLDEST_VERSION; version--)
    yield* [`libLLVM.so.${version}.1`, `libLLVM-${version}.so.1`, `libLLVM-${version}.so`];
}

/** Brings libLLVM into the process on another thread. It never fails: the first use says what is wrong. */
export const startLoadingLibLLVM: () => Promise<void> = lazy(() =>
  loadAhead(() => [...candidates()].find(canBeLoaded)),
);

/** The same, for a thread that must not stall: loading koffi takes a while too, so that gets a turn of its own. */
export function preloadLibLLVM(): Promise<void> {
  return setImmediate().then(startLoadingLibLLVM);
}

function openNewest(): LibraryHandle {
  for (const name of candidates()) {
    const handle = open(name);
    if (!(handle instanceof Error)) return handle;
    if (process.env.MEMREF_LLVM_LIBRARY) throw new NativeError(`MEMREF_LLVM_LIBRARY did not load: ${handle.message}`);
  }
  throw new NativeError(
    `native code needs libLLVM ${OLDEST_VERSION} or later: install it (on Debian: libllvm22), ` +
      "or set MEMREF_LLVM_LIBRARY to its path",
  );
}

/** The major version first. */
function releaseOf(handle: LibraryHandle): number[] {
  const has = (name: string): boolean => {
    try {
      return Boolean(handle.symbol(name));
    } catch {
      return false;
    }
  };
  if (has("LLVMGetVersion")) {
    const parts = [0, 1, 2].map(() => new Uint32Array(1));
    handle.func("void LLVMGetVersion(void *, void *, void *)")(...parts);
    return parts.map(([part]) => part);
  }
  // Before 16, only the functions that each release added tell them apart.
  if (has("LLVMContextSetOpaquePointers")) return [15];
  if (has("LLVMAddAlias2")) return [14];
  throw new NativeError(`MEMREF_LLVM_LIBRARY must name libLLVM ${OLDEST_VERSION} or later`);
}

function setOptions(handle: LibraryHandle, version: number): void {
  const parseOptions = handle.func("void LLVMParseCommandLineOptions(int, const char **, const char *)");
  if (version === 14) parseOptions(2, ["memref-llvm", "-opaque-pointers"], "");
  // While it upgrades line tables, the bitcode reader verifies the module, and ends the process if that fails.
  if (version >= 17) parseOptions(2, ["memref-llvm", "-disable-auto-upgrade-debug-info"], "");
}

function initialize(handle: LibraryHandle, backEnd: string): void {
  for (const part of ["TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"])
    handle.func(`void LLVMInitialize${backEnd}${part}()`)();
}

const library = lazy(() => {
  const backEnd = HOST_BACK_ENDS[process.arch];
  if (process.platform !== "linux" || !backEnd) throw new NativeError("native code needs Linux on x86-64 or AArch64");
  const handle = openNewest();
  const release = releaseOf(handle);
  // All threads share the library's options and targets. It has no target until the first of them has been here.
  runtimeAddon().exclusively(() => {
    if (!handle.func("void *LLVMGetFirstTarget()")()) setOptions(handle, release[0]);
    initialize(handle, backEnd);
  });
  return { handle, release, backEnds: new Set([backEnd]) };
});

/** Makes one of LLVM's back ends ready, by the name that LLVM has for it. The host's always is. */
export function loadBackEnd(name: string): void {
  const { handle, backEnds } = library();
  if (backEnds.has(name)) return;
  try {
    runtimeAddon().exclusively(() => initialize(handle, name));
  } catch {
    throw new NativeError(`libLLVM ${llvmRelease()} was built without its ${name} back end`);
  }
  backEnds.add(name);
}

/** The major version of the libLLVM that optimises and emits: the newest installed, or MEMREF_LLVM_LIBRARY. */
export function llvmVersion(): number {
  return library().release[0];
}

/** Its whole version, as far as it tells that: "22.1.3". */
export function llvmRelease(): string {
  return library().release.join(".");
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
