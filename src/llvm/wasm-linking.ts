// From an object file for wasm32 to a module, with the system's linker and C library.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Manifest } from "../host/artefact.ts";
import { RUNTIME_EXPORTS } from "../host/wasm/code.ts";
import { MOST_MEMORY } from "../host/wasm/heap.ts";
import { lazy, NativeError, packagePath } from "./installation.ts";
import { MissingSymbolsError } from "./jit.ts";
import { llvmVersion } from "./library.ts";
import { placesOnPath, runLinker } from "./linker.ts";

/** The sizes of the stack, which are what machine code gets. Memory that is never touched costs nothing. */
const STACK_SIZE = { library: 16 << 20, program: 128 << 20 } as const;

/** A function's type in WebAssembly's terms. */
interface WasmSignature {
  readonly parameters: readonly string[];
  readonly result: string;
}

/** A function that a program declares with one type, and a library defines with another. */
export interface Mismatch {
  readonly symbol: string;
  readonly declared: WasmSignature;
  readonly actual: WasmSignature;
}

/** What is wrong with a declaration, as the rest of a sentence that begins with its name. */
export function describeMismatch({ declared, actual }: Mismatch): string {
  const spell = ({ parameters, result }: WasmSignature): string => `(${parameters.join(", ")}) -> ${result}`;
  return `is declared as ${spell(declared)}, but is ${spell(actual)} on wasm32, where a pointer and an index are i32`;
}

/** The code calls functions with other types than they have. */
export class SignatureError extends NativeError {
  constructor(readonly mismatches: readonly Mismatch[]) {
    super(mismatches.map((each) => `'${each.symbol}' ${describeMismatch(each)}`).join("\n"));
  }
}

const MISMATCH =
  /signature mismatch: (.*)\n>>> defined as \((.*)\) -> (\w+) in code\.o\n>>> defined as \((.*?)\) -> (\w+)/g;

/** The error that says in our terms what the linker has complained of. */
function explained(error: unknown): unknown {
  const complaint = error instanceof NativeError ? error.message : "";
  const signature = (list: string, result: string): WasmSignature => ({ parameters: list.match(/\w+/g) ?? [], result });
  const mismatches = Array.from(complaint.matchAll(MISMATCH), ([, symbol, ...parts]) => ({
    symbol,
    declared: signature(parts[0], parts[1]),
    actual: signature(parts[2], parts[3]),
  }));
  const missing = new Set(Array.from(complaint.matchAll(/undefined symbol: (.*)/g), ([, name]) => name));
  if (missing.size > 0) return new MissingSymbolsError([...missing].sort());
  return mismatches.length > 0 ? new SignatureError(mismatches) : error;
}

/** Where Debian keeps a tool of each version of LLVM that is installed, ours first and then the newest. */
function llvmFolders(): string[] {
  const versions = readdirSync("/usr/lib").flatMap((name) => /^llvm-(\d+)$/.exec(name)?.[1] ?? []);
  return [llvmVersion(), ...versions.map(Number).sort((a, b) => b - a)].map((version) => `/usr/lib/llvm-${version}`);
}

function linkerCandidates(): string[] {
  const names = [
    `wasm-ld-${llvmVersion()}`,
    "wasm-ld",
    ...llvmFolders().map((each) => each.replace(/.*llvm/, "wasm-ld")),
  ];
  return names.flatMap(placesOnPath);
}

/** LLVM calls these for what WebAssembly has no instruction for, such as a product of 128 bits. */
function builtinsCandidates(libraries: string): string[] {
  const name = "libclang_rt.builtins-wasm32.a";
  const inClang = llvmFolders()
    .map((folder) => join(folder, "lib/clang"))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((version) => join(folder, version, "lib/wasi", name)));
  return [join(libraries, name), ...inClang];
}

const toolchain = lazy(() => {
  const libraries = join(process.env.WASI_SYSROOT || "/usr", "lib/wasm32-wasi");
  const version = llvmVersion();
  const missing: [part: string, debianPackage: string][] = [];
  const find = (part: string, debianPackage: string, candidates: string[]): string => {
    const found = candidates.find((path) => existsSync(path));
    if (found === undefined) missing.push([part, debianPackage]);
    return found ?? "";
  };
  const parts = {
    command: find("the linker wasm-ld", `lld-${version}`, linkerCandidates()),
    libc: find(`a C library in ${libraries}`, "wasi-libc", [join(libraries, "libc.a")]),
    builtins: find("compiler-rt's builtins", `libclang-rt-${version}-dev-wasm32`, builtinsCandidates(libraries)),
    reactor: join(libraries, "crt1-reactor.o"),
  };
  if (missing.length === 0) return parts;
  const [names, packages] = [0, 1].map((column) => missing.map((row) => row[column]));
  throw new NativeError(`wasm32 needs ${names.join(" and ")} (on Debian: apt install ${packages.join(" ")})`);
});

function link(object: Uint8Array, stackSize: number, words: readonly string[]): Uint8Array {
  const { command, libc, builtins } = toolchain();
  const runtime = packagePath("native/runtime/wasm32/libmemref_runtime.a");
  // With the stack first, an overflow leaves the memory and traps, and does not run into the globals.
  const layout = ["--stack-first", "-z", `stack-size=${stackSize}`, `--max-memory=${MOST_MEMORY}`];
  const settings = ["--strip-debug", "--no-demangle", "--fatal-warnings", "--error-limit=0", "--threads=1"];
  try {
    return runLinker({
      command,
      product: "WebAssembly module",
      files: { "code.o": object },
      words: [...settings, ...layout, ...words, "code.o", runtime, libc, builtins],
    });
  } catch (error) {
    throw explained(error);
  }
}

/** A module for src/host to load. Throws a `MissingSymbolsError` or a `SignatureError`. */
export function linkWasmArtefact(object: Uint8Array, manifest: Manifest, kind: keyof typeof STACK_SIZE): Uint8Array {
  const enablers = manifest.callbacks.flatMap(({ enable }) => enable ?? []);
  const entries = [manifest.entries, manifest.constructors, manifest.destructors, enablers].flat();
  // The host runs the constructors. Unless it has a way to, the linker makes each export run them.
  const exported = [...entries.map(({ symbol }) => symbol), ...RUNTIME_EXPORTS, "__wasm_call_ctors"];
  return link(object, STACK_SIZE[kind], ["--no-entry", ...exported.map((name) => `--export=${name}`)]);
}

/** A WASI reactor for any host, which exports the object's public symbols and the allocator. */
export function linkWasmLibrary(object: Uint8Array): Uint8Array {
  const exports = ["--export-dynamic", "--export=malloc", "--export=free"];
  return link(object, STACK_SIZE.library, ["--entry=_initialize", ...exports, toolchain().reactor]);
}
