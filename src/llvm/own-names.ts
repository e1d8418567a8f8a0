// A function that a module defines means only itself, even if it is called `tanh` or `memset`. To LLVM and to linkers a
// name is all there is, so such a definition is moved out of the C library's way before either sees it.
import type llvm from "llvm-bindings";
import { AttributePosition } from "./addon.ts";
import { loadBindings } from "./bindings.ts";
import { dlopen, dlsym, RTLD } from "./dynamic-loader.ts";
import { lazy } from "./installation.ts";

/** A search of libm goes on into libc. */
const libm = lazy(() => dlopen("libm.so.6", RTLD.lazy));

/** Whether the C library has a function or variable of this name. */
export function isLibraryName(name: string): boolean {
  return Boolean(dlsym(libm(), name));
}

/** A second name in LLVM IR for a library's symbol, for a module that has its own use for the first. */
export function libraryAlias(name: string): string {
  return `\x01${name}`;
}

/** Renames each definition whose name a library has, and makes it local. Gives the names that are no longer exported. */
export function separateOwnNames(module: llvm.Module): string[] {
  const { llvm, addon } = loadBindings();
  const { InternalLinkage } = llvm.GlobalValue.LinkageTypes;
  return addon.definitions(module).flatMap((global) => {
    const name = addon.nameOf(global);
    const wasExported = !addon.isLocal(global);
    if (global instanceof llvm.Function) {
      // LLVM also knows the functions of other systems' libraries.
      addon.addAttribute(global, AttributePosition.function, "nobuiltin");
      // Calls within a shared library would otherwise go to the first function of that name in the process.
      if (addon.isStrong(global)) addon.setDsoLocal(global);
    }
    if (!isLibraryName(name) && !module.getFunction(libraryAlias(name))) return [];
    addon.setName(global, `${name}.own`);
    addon.setLinkage(global, InternalLinkage);
    return wasExported ? name : [];
  });
}
