import type { LinkedCode } from "../host/native-code.ts";
import type { Pointer } from "./ffi.ts";
import { NativeError } from "./installation.ts";
import { libLLVM, llvmVersion, throwIfError } from "./library.ts";
import { type ObjectSymbol, objectSymbols } from "./object-symbols.ts";
import { symbolSearch } from "./symbol-search.ts";

/** Where the symbols that an object file leaves undefined come from, ahead of our runtime and the system. */
export interface LinkOptions {
  /** Addresses by name, such as those of callbacks from `koffi.register`. */
  readonly symbols?: ReadonlyMap<string, Pointer>;
  readonly sharedLibraries?: readonly string[];
}

/** The code uses functions or globals that nothing defines. */
export class MissingSymbolsError extends NativeError {
  readonly symbols: readonly string[];

  constructor(symbols: readonly string[]) {
    super(`no definition was found for ${symbols.map((name) => `'${name}'`).join(", ")}`);
    this.symbols = symbols;
  }
}

const createJit = libLLVM("LLVMOrcCreateLLJIT", "pointer?", "memory", "pointer?");
const disposeJit = libLLVM("LLVMOrcDisposeLLJIT", "pointer?", "pointer");
const getMainDylib = libLLVM("LLVMOrcLLJITGetMainJITDylib", "pointer", "pointer");
const intern = libLLVM("LLVMOrcLLJITMangleAndIntern", "pointer", "pointer", "string");
const absoluteSymbols = libLLVM("LLVMOrcAbsoluteSymbols", "pointer", "memory", "size_t");
const define = libLLVM("LLVMOrcJITDylibDefine", "pointer?", "pointer", "pointer");
const addObjectFile = libLLVM("LLVMOrcLLJITAddObjectFile", "pointer?", "pointer", "pointer", "pointer");
const borrowBytes = libLLVM("LLVMCreateMemoryBufferWithMemoryRange", "pointer", "memory", "size_t", "string", "int");
const lookUp = libLLVM("LLVMOrcLLJITLookup", "pointer?", "pointer", "memory", "string");

const FLAG_EXPORTED = 1n;

/** The linker of older versions aborts on a symbol whose address is null. */
const FIRST_WITH_NULL_SYMBOLS = 18;

/** The linker defines this one itself. */
export const GOT_SYMBOL = "_GLOBAL_OFFSET_TABLE_";

/** Whether this may be the name of one of the C library's or the runtime's ways to write to standard output. */
export function isPrinter(name: string): boolean {
  return /print|put|write/.test(name);
}

function isExported({ isDefined, isLocal }: ObjectSymbol): boolean {
  return isDefined && !isLocal;
}

function resolveImports(symbols: readonly ObjectSymbol[], options: LinkOptions): Map<string, Pointer> {
  const search = symbolSearch(options.sharedLibraries ?? []);
  const imports = new Map<string, Pointer>();
  const missing = new Set<string>();
  const own = new Set([GOT_SYMBOL, ...symbols.filter(isExported).map(({ name }) => name)]);
  for (const { name, isDefined, isWeak, isThreadLocal } of symbols) {
    if (isThreadLocal) throw new NativeError(`the JIT cannot run code with a thread-local global, such as '${name}'`);
    if (isDefined || own.has(name)) continue;
    const address = options.symbols?.get(name) ?? search(name);
    if (address !== undefined) imports.set(name, address);
    else if (isWeak && llvmVersion() >= FIRST_WITH_NULL_SYMBOLS) imports.set(name, 0n);
    else missing.add(name);
  }
  if (missing.size > 0) throw new MissingSymbolsError([...missing].sort());
  return imports;
}

/** Object files, linked into this process by LLVM's ORC JIT. */
export class JitModule implements LinkedCode {
  readonly prints: boolean;
  /** The JIT reads them in place, when their symbols are first looked up. */
  #objects: readonly Uint8Array[];
  readonly #exports: readonly (string | undefined)[];
  #jit: Pointer | undefined;

  /** Throws a `MissingSymbolsError` if anything that the objects use is undefined. */
  constructor(objects: Uint8Array | readonly Uint8Array[], options: LinkOptions = {}) {
    this.#objects = [objects].flat();
    const symbols = this.#objects.map(objectSymbols);
    const imports = resolveImports(symbols.flat(), options);
    this.#exports = symbols.map((each) => each.find((symbol) => isExported(symbol) && !symbol.isHidden)?.name);
    this.prints = Boolean(options.sharedLibraries?.length) || [...imports.keys()].some(isPrinter);

    const created = new BigUint64Array(1);
    throwIfError(createJit(created, null), "start its JIT");
    const jit = (this.#jit = created[0]);
    try {
      const dylib = getMainDylib(jit);
      // An array of LLVMOrcCSymbolMapPair.
      const pairs = BigUint64Array.from([...imports].flatMap(([name, at]) => [intern(jit, name), at, FLAG_EXPORTED]));
      if (imports.size > 0) throwIfError(define(dylib, absoluteSymbols(pairs, imports.size)), "define the imports");
      for (const object of this.#objects)
        throwIfError(addObjectFile(jit, dylib, borrowBytes(object, object.length, "module", 0)), "load the code");
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Links now and on another thread, which the first `lookup` would otherwise do on this one. */
  async linkOffThread(): Promise<void> {
    for (const name of this.#exports)
      if (this.#jit !== undefined && name !== undefined)
        throwIfError(await lookUp.offThread(this.#jit, new BigUint64Array(1), name), "link the code");
  }

  /** The address of a function or global that the object exports, valid until `dispose`. */
  lookup(name: string): Pointer {
    if (this.#jit === undefined) throw new NativeError("this compiled module has been disposed");
    const address = new BigUint64Array(1);
    throwIfError(lookUp(this.#jit, address, name), `link '${name}'`);
    return address[0];
  }

  /** Frees the code and its globals. A second call does nothing. */
  dispose(): void {
    const jit = this.#jit;
    this.#jit = undefined;
    if (jit !== undefined) throwIfError(disposeJit(jit), "free the code");
    this.#objects = [];
  }
}
