import type { Operation } from "./ir/index.ts";
import { disassemble } from "./llvm/codegen.ts";
import { type TranslateOptions, translateToLLVM } from "./llvm/translate/index.ts";

export { NativeError } from "./llvm/installation.ts";

/** The text of the LLVM IR for a module of the llvm dialect, as bytes, because it may not fit in a string. */
export function translateToText(module: Operation, options: TranslateOptions = {}): Uint8Array {
  const translation = translateToLLVM(module, options);
  const bitcode = translation.bitcode();
  translation.dispose();
  return disassemble(bitcode);
}
