import { Binding, readObject, SymbolType } from "./elf/format.ts";

/** An entry of an object file's symbol table. */
export interface ObjectSymbol {
  readonly name: string;
  readonly isDefined: boolean;
  readonly isLocal: boolean;
  readonly isHidden: boolean;
  readonly isWeak: boolean;
  readonly isThreadLocal: boolean;
}

/** The named symbols of an object file that LLVM emitted. LLVM's C API does not tell a symbol's binding or type. */
export function objectSymbols(bytes: Uint8Array): ObjectSymbol[] {
  return readObject(bytes)
    .symbols.filter(({ name }) => name !== "")
    .map(({ name, section, binding, visibility, type }) => ({
      name,
      isDefined: section !== 0,
      isLocal: binding === Binding.local,
      isHidden: (visibility & 3) !== 0,
      isWeak: binding === Binding.weak,
      isThreadLocal: type === SymbolType.threadLocal,
    }));
}
