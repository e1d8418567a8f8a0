import * as llvm from "../dialects/llvm/index.ts";
import { CompileError, DenseElementsAttr, type Operation, opError } from "../ir/index.ts";
import { disassemble } from "../llvm/codegen.ts";
import { targetFor } from "../llvm/native-cpu.ts";
import { type TranslateOptions, translateToLLVM } from "../llvm/translate/index.ts";
import { refuseOtherLayout } from "../passes/to-llvm/declared-layout.ts";

export { startLoadingBindings } from "../llvm/bindings.ts";
export { NativeError } from "../llvm/installation.ts";

/** LLVM's text spells out each element of a splat that is not zero, in about twenty bytes. */
const MAX_SPELT_ELEMENTS = 2 ** 26;

function refuseLongSplat(op: Operation): void {
  const value = llvm.GlobalOp.match(op)?.value;
  if (!(value instanceof DenseElementsAttr && value.isSplat && value.bytes.some(Boolean))) return;
  if (value.type.elementCount > MAX_SPELT_ELEMENTS)
    throw new CompileError(
      opError(op, `has more than ${MAX_SPELT_ELEMENTS} elements, which is the limit for LLVM IR as text`),
    );
}

/** The text of the LLVM IR for a module of the llvm dialect, as bytes, because it may not fit in a string. */
export function translateToText(module: Operation, options: TranslateOptions = {}): Uint8Array {
  for (const region of module.regions) region.forEachOp(refuseLongSplat);
  refuseOtherLayout(module, targetFor().dataLayout);
  const translation = translateToLLVM(module, { ...options, keepsMathIntrinsics: true });
  const bitcode = translation.bitcode();
  translation.dispose();
  return disassemble(bitcode);
}
