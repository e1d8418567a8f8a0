import type { Constant } from "../../host/artefact.ts";
import { Binding, type ElfSymbol, type Section, SectionType, SymbolType } from "./format.ts";
import type { Contents } from "./join.ts";

const FLAG_LOADED = 2;
/** On x86-64, lets a linker put the section out of the reach of 32-bit offsets. */
const FLAG_FAR = 0x10000000;

const NO_SECTION: Section = {
  name: "",
  type: 0,
  flags: 0,
  link: 0,
  info: 0,
  alignment: 0,
  entrySize: 0,
  size: 0,
  chunks: [],
};
const NO_SYMBOL: ElfSymbol = { name: "", binding: 0, type: 0, visibility: 0, section: 0, value: 0n, size: 0n };

/** What an object file that defines only this constant would hold. */
export function constantContents({ symbol, alignment, bytes }: Constant, isFar: boolean): Contents {
  const [name, flags] = isFar ? [".lrodata", FLAG_LOADED | FLAG_FAR] : [".rodata", FLAG_LOADED];
  const size = bytes.length;
  return {
    sections: [
      NO_SECTION,
      { ...NO_SECTION, name, type: SectionType.data, flags, alignment, size, chunks: [[0, bytes]] },
    ],
    symbols: [
      NO_SYMBOL,
      { ...NO_SYMBOL, name: symbol, binding: Binding.global, type: SymbolType.object, section: 1, size: BigInt(size) },
    ],
  };
}
