// From a unit to a linked WebAssembly module. Its calls of the C library get the types that those functions have there.
import type llvm from "llvm-bindings";
import { loadBindings } from "./bindings.ts";
import { type CodeOptions, emitUnit, type Unit } from "./unit.ts";
import { type Mismatch, SignatureError } from "./wasm-linking.ts";

const INTEGER_WIDTHS: Readonly<Record<string, number>> = { i32: 32, i64: 64 };

/** The lowering calls these too, through the program's own declaration if it has one, where no linker sees the type. */
const ALLOCATORS = { malloc: [32], aligned_alloc: [32, 32] };

function typeNamed(context: llvm.LLVMContext, name: string): llvm.Type {
  const { Type } = loadBindings().llvm;
  if (name === "f32") return Type.getFloatTy(context);
  return name === "f64" ? Type.getDoubleTy(context) : Type.getIntNTy(context, INTEGER_WIDTHS[name]);
}

/** Whether only the widths of integers differ, or a result is ignored. Then a call means the same with either type. */
function isAdaptable({ symbol, declared, actual }: Mismatch): boolean {
  const agree = (a: string, b: string): boolean => a === b || (a in INTEGER_WIDTHS && b in INTEGER_WIDTHS);
  // A program that passes a rank of 64 bits has also built its descriptor so.
  const takesDescriptors = /memref|^_mlir_ciface_/i.test(symbol);
  return (
    declared.parameters.length === actual.parameters.length &&
    declared.parameters.every((type, i) => (takesDescriptors ? Object.is : agree)(type, actual.parameters[i])) &&
    (declared.result === "void" || agree(declared.result, actual.result))
  );
}

function adapt({ module, context }: Unit, { symbol, declared, actual }: Mismatch): void {
  const func = module.getFunction(symbol);
  const widths = actual.parameters.map((type, i) => (type === declared.parameters[i] ? 0 : INTEGER_WIDTHS[type]));
  const result = declared.result === actual.result ? undefined : typeNamed(context, actual.result);
  if (func) loadBindings().addon.retypeCalls(func, widths, result);
}

/** Generates a unit's code for wasm32, and gives what `link` makes of it. */
export function emitWasmModule(unit: Unit, options: CodeOptions, link: (object: Uint8Array) => Uint8Array): Uint8Array {
  const { addon } = loadBindings();
  for (const [name, widths] of Object.entries(ALLOCATORS)) {
    const func = unit.module.getFunction(name);
    if (func && addon.isDeclaration(func)) addon.retypeCalls(func, widths, undefined);
  }
  try {
    return link(emitUnit(unit, "object", options));
  } catch (error) {
    if (!(error instanceof SignatureError)) throw error;
    const others = error.mismatches.filter((each) => !isAdaptable(each));
    if (others.length > 0) throw new SignatureError(others);
    for (const mismatch of error.mismatches) adapt(unit, mismatch);
    return link(emitUnit(unit, "object", options));
  }
}
