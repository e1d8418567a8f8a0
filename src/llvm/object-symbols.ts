/** An entry of an object file's symbol table. */
export interface ObjectSymbol {
  readonly name: string;
  readonly isDefined: boolean;
  readonly isLocal: boolean;
  readonly isHidden: boolean;
  readonly isWeak: boolean;
  readonly isThreadLocal: boolean;
}

// Field offsets and values of little-endian ELF64. LLVM's C API does not tell a symbol's binding or type.
const HEADER = { sections: 0x28, sectionCount: 0x3c } as const;
const SECTION = { type: 4, offset: 0x18, size: 0x20, link: 0x28, entrySize: 0x40 } as const;
const SYMBOL = { name: 0, info: 4, visibility: 5, section: 6, entrySize: 24 } as const;
const SHT_SYMTAB = 2;
const STB_LOCAL = 0;
const STB_WEAK = 2;
const STT_TLS = 6;

/** The named symbols of an object file that LLVM emitted. */
export function objectSymbols(bytes: Uint8Array): ObjectSymbol[] {
  const object = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number): number => Number(object.readBigUInt64LE(at));
  const section = (index: number): number => word(HEADER.sections) + index * SECTION.entrySize;
  // A count that is too large for the header is in the first section's size.
  const sectionCount = object.readUInt16LE(HEADER.sectionCount) || word(section(0) + SECTION.size);

  const symbols: ObjectSymbol[] = [];
  for (let index = 0; index < sectionCount; index++) {
    const table = section(index);
    if (object.readUInt32LE(table + SECTION.type) !== SHT_SYMTAB) continue;
    const names = word(section(object.readUInt32LE(table + SECTION.link)) + SECTION.offset);
    const start = word(table + SECTION.offset);
    const end = start + word(table + SECTION.size);
    for (let at = start; at < end; at += SYMBOL.entrySize) {
      const name = names + object.readUInt32LE(at + SYMBOL.name);
      if (object[name] === 0) continue;
      const info = object[at + SYMBOL.info];
      symbols.push({
        name: object.toString("utf8", name, object.indexOf(0, name)),
        isDefined: object.readUInt16LE(at + SYMBOL.section) !== 0,
        isLocal: info >> 4 === STB_LOCAL,
        isHidden: (object[at + SYMBOL.visibility] & 3) !== 0,
        isWeak: info >> 4 === STB_WEAK,
        isThreadLocal: (info & 0xf) === STT_TLS,
      });
    }
  }
  return symbols;
}
