// Relocatable files in little-endian ELF64, as LLVM writes them: one symbol table, and one table for all names.
import { NativeError } from "../installation.ts";

/** The values of a section's `type` that we tell apart. */
export const SectionType = { data: 1, symbols: 2, names: 3, relocations: 4, zeros: 8, group: 17 } as const;

/** A symbol's `binding`. */
export const Binding = { local: 0, global: 1, weak: 2 } as const;

/** A symbol's `type`. */
export const SymbolType = { object: 1, section: 3, threadLocal: 6 } as const;

/** From here on, a symbol's `section` is not an index, but says that it is absolute or common. */
export const FIRST_SPECIAL_SECTION = 0xff00;

/** The bytes of one relocation, and where its fields are. */
export const RELOCATION = { offset: 0, symbol: 12, addend: 16, size: 24 } as const;

/** A section. Its contents are `chunks`, with zeros around them. */
export interface Section {
  readonly name: string;
  readonly type: number;
  readonly flags: number;
  readonly link: number;
  readonly info: number;
  readonly alignment: number;
  readonly entrySize: number;
  readonly size: number;
  readonly chunks: readonly (readonly [offset: number, bytes: Uint8Array])[];
}

/** An entry of the symbol table. Its section is 0 if it is undefined. */
export interface ElfSymbol {
  readonly name: string;
  readonly binding: number;
  readonly type: number;
  readonly visibility: number;
  readonly section: number;
  readonly value: bigint;
  readonly size: bigint;
}

/** An object file. Both lists start with ELF's empty entry, and the local symbols come first. */
export interface ElfObject {
  readonly header: Uint8Array;
  readonly sections: readonly Section[];
  readonly symbols: readonly ElfSymbol[];
}

const HEADER = { sections: 0x28, sectionCount: 0x3c, names: 0x3e, size: 0x40 } as const;
const SECTION = {
  name: 0,
  type: 4,
  flags: 8,
  offset: 24,
  size: 32,
  link: 40,
  info: 44,
  alignment: 48,
  entry: 56,
} as const;
const SYMBOL = { name: 0, info: 4, visibility: 5, section: 6, value: 8, size: 16 } as const;
const [SECTION_SIZE, SYMBOL_SIZE] = [64, 24];

/** `size`, rounded up to a multiple of `alignment`. To ELF, an alignment of 0 is 1. */
export function alignUp(size: number, alignment: number): number {
  return Math.ceil(size / (alignment || 1)) * (alignment || 1);
}

/** Reads an object file, whose bytes the sections then share. */
export function readObject(bytes: Uint8Array): ElfObject {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number): number => Number(file.readBigUInt64LE(at));
  const headerOf = (index: number): number => word(HEADER.sections) + index * SECTION_SIZE;
  const names = word(headerOf(file.readUInt16LE(HEADER.names)) + SECTION.offset);
  const nameAt = (at: number): string => {
    const start = names + file.readUInt32LE(at);
    return file.toString("utf8", start, file.indexOf(0, start));
  };
  const readSymbol = (at: number): ElfSymbol => ({
    name: nameAt(at + SYMBOL.name),
    binding: file[at + SYMBOL.info] >> 4,
    type: file[at + SYMBOL.info] & 0xf,
    visibility: file[at + SYMBOL.visibility],
    section: file.readUInt16LE(at + SYMBOL.section),
    value: file.readBigUInt64LE(at + SYMBOL.value),
    size: file.readBigUInt64LE(at + SYMBOL.size),
  });

  const symbols: ElfSymbol[] = [];
  // A count that is too large for the header is in the first section's size.
  const length = file.readUInt16LE(HEADER.sectionCount) || word(headerOf(0) + SECTION.size);
  const sections = Array.from({ length }, (_, index): Section => {
    const at = headerOf(index);
    const [type, start, size] = [
      file.readUInt32LE(at + SECTION.type),
      word(at + SECTION.offset),
      word(at + SECTION.size),
    ];
    if (type === SectionType.symbols)
      for (let offset = 0; offset < size; offset += SYMBOL_SIZE) symbols.push(readSymbol(start + offset));
    return {
      name: nameAt(at + SECTION.name),
      type,
      flags: word(at + SECTION.flags),
      link: file.readUInt32LE(at + SECTION.link),
      info: file.readUInt32LE(at + SECTION.info),
      alignment: word(at + SECTION.alignment),
      entrySize: word(at + SECTION.entry),
      size,
      chunks: type === SectionType.zeros ? [] : [[0, file.subarray(start, start + size)]],
    };
  });
  return { header: file.subarray(0, HEADER.size), sections, symbols };
}

function symbolTable(symbols: readonly ElfSymbol[], offsetOf: (name: string) => number): Buffer {
  const table = Buffer.alloc(symbols.length * SYMBOL_SIZE);
  for (const [i, symbol] of symbols.entries()) {
    const at = i * SYMBOL_SIZE;
    table.writeUInt32LE(offsetOf(symbol.name), at + SYMBOL.name);
    table[at + SYMBOL.info] = (symbol.binding << 4) | symbol.type;
    table[at + SYMBOL.visibility] = symbol.visibility;
    table.writeUInt16LE(symbol.section, at + SYMBOL.section);
    table.writeBigUInt64LE(symbol.value, at + SYMBOL.value);
    table.writeBigUInt64LE(symbol.size, at + SYMBOL.size);
  }
  return table;
}

/** Writes an object file. The tables of symbols and of names are made anew. */
export function writeObject({ header, sections, symbols }: ElfObject): Buffer {
  if (sections.length >= FIRST_SPECIAL_SECTION) throw new NativeError("the module has too many sections for one file");
  const names = Array.from(new Set(["", ...[...sections, ...symbols].map(({ name }) => name)]));
  let end = 0;
  const nameOffsets = new Map(
    names.map((name) => [name, (end += Buffer.byteLength(name) + 1) - Buffer.byteLength(name) - 1]),
  );
  const offsetOf = (name: string): number => nameOffsets.get(name) ?? 0;
  const holding = (section: Section, bytes: Buffer): Section => ({
    ...section,
    size: bytes.length,
    chunks: [[0, bytes]],
  });
  const filled = sections.map((section) => {
    if (section.type === SectionType.names) return holding(section, Buffer.from(`${names.join("\0")}\0`));
    if (section.type !== SectionType.symbols) return section;
    const localCount = symbols.filter(({ binding }) => binding === Binding.local).length;
    return { ...holding(section, symbolTable(symbols, offsetOf)), info: localCount };
  });

  end = HEADER.size + filled.length * SECTION_SIZE;
  const starts = filled.map(({ type, size, alignment }, index) => {
    const start = alignUp(end, alignment);
    if (type !== SectionType.zeros) end = start + size;
    return index === 0 ? 0 : start;
  });
  const file = Buffer.alloc(end);
  const writeWord = (value: number, at: number): number => file.writeBigUInt64LE(BigInt(value), at);
  file.set(header);
  writeWord(HEADER.size, HEADER.sections);
  file.writeUInt16LE(filled.length, HEADER.sectionCount);
  for (const [index, section] of filled.entries()) {
    const at = HEADER.size + index * SECTION_SIZE;
    file.writeUInt32LE(offsetOf(section.name), at + SECTION.name);
    for (const field of ["type", "link", "info"] as const) file.writeUInt32LE(section[field], at + SECTION[field]);
    for (const field of ["flags", "size", "alignment"] as const) writeWord(section[field], at + SECTION[field]);
    writeWord(starts[index], at + SECTION.offset);
    writeWord(section.entrySize, at + SECTION.entry);
    for (const [offset, bytes] of section.chunks) file.set(bytes, starts[index] + offset);
  }
  return file;
}
