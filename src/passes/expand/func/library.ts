import * as func from "../../../dialects/func/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import type { SymbolTable } from "../../../ir/index.ts";

/**
 * The name under which a module reaches a function of the C library or the runtime. What the module itself defines under
 * that name means only itself, so the library's is then asked for by LLVM's mark for an exact linker symbol.
 */
export function libraryName(table: SymbolTable, name: string): string {
  const known = table.lookup(name);
  const isDeclaration = (func.FuncOp.match(known) ?? llvm.LLVMFuncOp.match(known))?.body.isEmpty;
  return known && !isDeclaration ? `\x01${name}` : name;
}
