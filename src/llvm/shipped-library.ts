// An artefact as a shared library, for the system's loader to link where there is no JIT.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { MachineCode } from "../host/artefact.ts";
import { SYSTEM_LIBRARIES, sharedLibraryLinker } from "./c/shared-library.ts";
import { constantContents } from "./elf/constants.ts";
import { Binding, type ElfSymbol, readObject, writeObject } from "./elf/format.ts";
import { joinObjects } from "./elf/join.ts";
import { lazy } from "./installation.ts";
import { GOT_SYMBOL, isPrinter, MissingSymbolsError } from "./jit.ts";
import { runLinker } from "./linker.ts";
import { targetFor } from "./native-cpu.ts";
import { runtimePath } from "./runtime.ts";
import { isBuiltIn } from "./symbol-search.ts";

function linkLibrary(files: Record<string, Uint8Array>, words: readonly string[]): Buffer {
  return runLinker({ ...sharedLibraryLinker(targetFor()), files, words: ["-shared", ...words, ...SYSTEM_LIBRARIES] });
}

/**
 * The runtime as an addon. Its name, which is also the version of its symbols, is particular to its contents. So the
 * folders of one release share a runtime in a process, and none is ever linked to another release's.
 */
export const shippedRuntime: () => { soname: string; bytes: Buffer } = lazy(() => {
  const archive = readFileSync(runtimePath("static"));
  const soname = `libmemref-${createHash("sha256").update(archive).digest("hex").slice(0, 16)}.so`;
  const words = ["-s", `-Wl,-soname,${soname},--default-symver,--whole-archive,runtime.a,--no-whole-archive`];
  return { soname, bytes: linkLibrary({ "runtime.a": archive }, words) };
});

function isNeeded({ name, section, binding }: ElfSymbol): boolean {
  return section === 0 && binding === Binding.global && name !== GOT_SYMBOL;
}

/** As in the JIT, `abort` ends the call and not the process. */
function withOurAbort(symbol: ElfSymbol): ElfSymbol {
  return symbol.section === 0 && symbol.name === "abort" ? { ...symbol, name: "memrefAbort" } : symbol;
}

/** Links code to `shippedRuntime`. Throws a `MissingSymbolsError` if it needs more than that and the C library. */
export function shippedLibrary(
  { objects, constants }: MachineCode,
  debugInfo = false,
): { bytes: Buffer; prints: boolean } {
  const [first, ...others] = objects.map(readObject);
  const data = constants.map((constant) => constantContents(constant, false));
  const whole = joinObjects(first, [...others, ...data], new Set(constants.map(({ symbol }) => symbol)));
  const needed = whole.symbols.filter(isNeeded).map(({ name }) => name);
  const missing = needed.filter((name) => !isBuiltIn(name));
  if (missing.length > 0) throw new MissingSymbolsError(missing.sort());

  const files = {
    "module.o": writeObject({ ...whole, symbols: whole.symbols.map(withOurAbort) }),
    "runtime.so": shippedRuntime().bytes,
  };
  // A global of the module's means only itself, whatever else in the process has its name.
  const words = [...Object.keys(files), "-Wl,-Bsymbolic", ...(debugInfo ? [] : ["-s"])];
  return { bytes: linkLibrary(files, words), prints: needed.some(isPrinter) };
}
