import { toMemoryBuffer } from "./codegen.ts";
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
const lookUp = libLLVM("LLVMOrcLLJITLookup", "pointer?", "pointer", "memory", "string");

const FLAG_EXPORTED = 1n;

/** The linker of older versions aborts on a symbol whose address is null. */
const FIRST_WITH_NULL_SYMBOLS = 18;

/** The linker defines this one itself. */
const GOT_SYMBOL = "_GLOBAL_OFFSET_TABLE_";

function resolveImports(symbols: readonly ObjectSymbol[], options: LinkOptions): Map<string, Pointer> {
  const search = symbolSearch(options.sharedLibraries ?? []);
  const imports = new Map<string, Pointer>();
  const missing: string[] = [];
  for (const { name, isDefined, isWeak, isThreadLocal } of symbols) {
    if (isThreadLocal) throw new NativeError(`the JIT cannot run code with a thread-local global, such as '${name}'`);
    if (isDefined || name === GOT_SYMBOL) continue;
    const address = options.symbols?.get(name) ?? search(name);
    if (address !== undefined) imports.set(name, address);
    else if (isWeak && llvmVersion() >= FIRST_WITH_NULL_SYMBOLS) imports.set(name, 0n);
    else missing.push(name);
  }
  if (missing.length > 0) throw new MissingSymbolsError(missing.sort());
  return imports;
}

/** An object file, linked into this process by LLVM's ORC JIT. */
export class JitModule {
  /** The names that the code takes from outside. */
  readonly imports: ReadonlySet<string>;
  #jit: Pointer | undefined;

  /** Throws a `MissingSymbolsError` if anything that the object uses is undefined. */
  constructor(object: Buffer, options: LinkOptions = {}) {
    const imports = resolveImports(objectSymbols(object), options);
    this.imports = new Set(imports.keys());

    const created = new BigUint64Array(1);
    throwIfError(createJit(created, null), "start its JIT");
    const jit = (this.#jit = created[0]);
    try {
      const dylib = getMainDylib(jit);
      // An array of LLVMOrcCSymbolMapPair.
      const pairs = BigUint64Array.from([...imports].flatMap(([name, at]) => [intern(jit, name), at, FLAG_EXPORTED]));
      if (imports.size > 0) throwIfError(define(dylib, absoluteSymbols(pairs, imports.size)), "define the imports");
      throwIfError(addObjectFile(jit, dylib, toMemoryBuffer(object, "module")), "load the code");
    } catch (error) {
      this.dispose();
      throw error;
    }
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
  }
}
