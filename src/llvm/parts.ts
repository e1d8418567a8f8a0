// Divides a module among threads. Each reads the whole of it, and then keeps only its own share of the functions.

import type { Pointer } from "./ffi.ts";
import { libLLVM } from "./library.ts";
import type { LoadedModule } from "./loaded-module.ts";

const [firstFunction, nextFunction, firstGlobal, nextGlobal] = [
  ...["LLVMGetFirstFunction", "LLVMGetNextFunction", "LLVMGetFirstGlobal", "LLVMGetNextGlobal"],
].map((name) => libLLVM(name, "pointer?", "pointer"));
const isDeclaration = libLLVM("LLVMIsDeclaration", "int", "pointer");
const getLinkage = libLLVM("LLVMGetLinkage", "int", "pointer");
const setLinkage = libLLVM("LLVMSetLinkage", "void", "pointer", "int");
const setVisibility = libLLVM("LLVMSetVisibility", "void", "pointer", "int");
const getName = libLLVM("LLVMGetValueName", "string", "pointer");
const setName = libLLVM("LLVMSetValueName", "void", "pointer", "string");
const deleteGlobal = libLLVM("LLVMDeleteGlobal", "void", "pointer");
// llvm::Function::getInstructionCount()
const countInstructions = libLLVM("_ZNK4llvm8Function19getInstructionCountEv", "int", "pointer");

const Linkage = { external: 0, availableExternally: 1, appending: 7, internal: 8, private: 9 } as const;
const HIDDEN = 1;

/**
 * The instructions that it takes for a second, third and fourth part to repay reading the module again. The number of
 * cores has no say, so that every machine makes the same file.
 */
const THRESHOLDS = [600, 6000, 6000];

function definitions(module: Pointer, first: typeof firstFunction, next: typeof nextFunction): Pointer[] {
  const all: Pointer[] = [];
  for (let each = first(module); each; each = next(each)) if (!isDeclaration(each)) all.push(each);
  return all;
}

export const functionsOf = ({ handle }: LoadedModule): Pointer[] => definitions(handle, firstFunction, nextFunction);
const globalsOf = ({ handle }: LoadedModule): Pointer[] => definitions(handle, firstGlobal, nextGlobal);

/** The functions of each part, by their position in the module. The largest goes first, to the part that has least. */
export function planParts(module: LoadedModule): Set<number>[] {
  const sizes = functionsOf(module).map((func) => countInstructions(func));
  const largestFirst = Array.from(sizes.keys()).sort((a, b) => sizes[b] - sizes[a]);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  // No part can end before the largest function does.
  const mostUseful = Math.ceil(total / (sizes[largestFirst[0]] ?? 1) - 0.2);
  const length = Math.max(1, Math.min(mostUseful, 1 + THRESHOLDS.filter((least) => total >= least).length));
  const parts = Array.from({ length }, () => ({ functions: new Set<number>(), size: 0 }));
  for (const position of largestFirst) {
    const lightest = parts.reduce((a, b) => (b.size < a.size ? b : a));
    lightest.functions.add(position);
    lightest.size += sizes[position];
  }
  return parts.map(({ functions }) => functions);
}

/** Lets the parts refer to each other's local symbols. Gives their names, for them to be made local again. */
export function shareLocals(module: LoadedModule): string[] {
  return [...functionsOf(module), ...globalsOf(module)].flatMap((symbol) => {
    const linkage = getLinkage(symbol);
    if (linkage !== Linkage.internal && linkage !== Linkage.private) return [];
    // It may have had no name, or one that code generation will want for a library's function.
    setName(symbol, `${getName(symbol).replace("\x01", "")}.local`);
    setLinkage(symbol, Linkage.external);
    setVisibility(symbol, HIDDEN);
    return getName(symbol);
  });
}

/** Makes a copy of the module into one part. The first has the globals; the others still see the values of constants. */
export function keepPart(module: LoadedModule, functions: ReadonlySet<number>, hasGlobals: boolean): void {
  for (const [position, func] of functionsOf(module).entries())
    if (!functions.has(position)) setLinkage(func, Linkage.availableExternally);
  module.runPasses("elim-avail-extern");
  for (const global of hasGlobals ? [] : globalsOf(module)) {
    if (getLinkage(global) === Linkage.appending) deleteGlobal(global);
    else setLinkage(global, Linkage.availableExternally);
  }
}
