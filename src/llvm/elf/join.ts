// Joins object files into one, as `ld -r` and `objcopy --localize-symbols` would, so that compiling needs neither.
import {
  alignUp,
  Binding,
  type ElfObject,
  type ElfSymbol,
  FIRST_SPECIAL_SECTION,
  RELOCATION,
  type Section,
  SectionType,
  SymbolType,
} from "./format.ts";

/** An object file but for its header. */
export type Contents = Pick<ElfObject, "sections" | "symbols">;

/** Where a section of an input went: the index of a section of the result, and an offset in it. */
interface Place {
  readonly index: number;
  readonly offset: number;
}

/** The result's sections. Those of the first input keep their indices, so its groups and links stay valid. */
class Layout {
  readonly sections: Section[] = [];
  private readonly byKind = new Map<string, number>();

  /** Adds a section to the end of one of its kind, or as a new one. */
  add(section: Section, isSeparate: boolean): Place {
    const kind = [section.name, section.type, section.flags, section.entrySize, section.info].join();
    const index = isSeparate ? undefined : this.byKind.get(kind);
    if (index === undefined) {
      this.byKind.set(kind, this.sections.length);
      return { index: this.sections.push(section) - 1, offset: 0 };
    }
    const old = this.sections[index];
    const offset = alignUp(old.size, section.alignment);
    this.sections[index] = {
      ...old,
      alignment: Math.max(old.alignment, section.alignment),
      size: offset + section.size,
      chunks: [...old.chunks, ...section.chunks.map(([at, bytes]) => [offset + at, bytes] as const)],
    };
    return { index, offset };
  }
}

function placeSections(layout: Layout, { sections }: Contents, isFirst: boolean): Place[] {
  const places: Place[] = [];
  for (const section of sections) {
    const { type } = section;
    if (isFirst) places.push(layout.add(section, true));
    else if (type === 0 || type === SectionType.symbols || type === SectionType.names)
      places.push({ index: 0, offset: 0 });
    else if (type !== SectionType.relocations) places.push(layout.add(section, false));
    else {
      // LLVM writes a section's relocations after it.
      const link = layout.sections.findIndex((each) => each.type === SectionType.symbols);
      places.push(layout.add({ ...section, link, info: places[section.info].index }, false));
    }
  }
  return places;
}

function moveSymbol(symbol: ElfSymbol, places: readonly Place[]): ElfSymbol {
  if (symbol.section === 0 || symbol.section >= FIRST_SPECIAL_SECTION) return symbol;
  const { index, offset } = places[symbol.section];
  return { ...symbol, section: index, value: symbol.type === SymbolType.section ? 0n : symbol.value + BigInt(offset) };
}

/** One table for the symbols of all inputs, and each input's symbols as indices into it. */
function resolve(inputs: readonly ElfSymbol[][], local: ReadonlySet<string>): [ElfSymbol[], number[][]] {
  const [locals, globals] = [[] as ElfSymbol[], new Map<string, ElfSymbol>()];
  for (const [i, symbol] of inputs.flatMap((symbols) => Array.from(symbols.entries()))) {
    if (symbol.binding !== Binding.local) {
      if (!globals.get(symbol.name)?.section) globals.set(symbol.name, symbol);
    } else if (i > 0 || locals.length === 0) locals.push(symbol);
  }
  for (const name of local) {
    const symbol = globals.get(name);
    const localized = symbol && { ...symbol, binding: Binding.local, visibility: 0 };
    if (localized) locals.push(globals.set(name, localized) && localized);
  }
  const table = [...locals, ...[...globals.values()].filter(({ binding }) => binding !== Binding.local)];
  const indices = new Map(table.map((symbol, index) => [symbol, index]));
  const indexOf = (symbol: ElfSymbol): number =>
    indices.get(symbol) ?? indices.get(globals.get(symbol.name) ?? symbol) ?? 0;
  return [table, inputs.map((symbols) => symbols.map(indexOf))];
}

/** Rewrites an input's relocations in place. One that names a section counts from where that section went. */
function moveRelocations({ sections, symbols }: Contents, places: readonly Place[], indices: readonly number[]): void {
  for (const { type, info, chunks } of sections) {
    if (type !== SectionType.relocations) continue;
    const [[, bytes]] = chunks;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const add = (at: number, offset: number): void =>
      view.setBigInt64(at, view.getBigInt64(at, true) + BigInt(offset), true);
    for (let at = 0; at < bytes.length; at += RELOCATION.size) {
      const index = view.getUint32(at + RELOCATION.symbol, true);
      view.setUint32(at + RELOCATION.symbol, indices[index], true);
      add(at + RELOCATION.offset, places[info].offset);
      if (symbols[index].type === SymbolType.section)
        add(at + RELOCATION.addend, places[symbols[index].section].offset);
    }
  }
}

/** Joins objects, which it uses up, and makes the symbols in `local` so. Only the first may have groups or linked sections. */
export function joinObjects(first: ElfObject, others: readonly Contents[], local: ReadonlySet<string>): ElfObject {
  const inputs = [first, ...others];
  const layout = new Layout();
  const places = inputs.map((input) => placeSections(layout, input, input === first));
  const moved = inputs.map(({ symbols }, i) => symbols.map((symbol) => moveSymbol(symbol, places[i])));
  const [symbols, indices] = resolve(moved, local);
  for (const [i, input] of inputs.entries()) moveRelocations(input, places[i], indices[i]);
  const sections = layout.sections.map((section) =>
    section.type === SectionType.group ? { ...section, info: indices[0][section.info] } : section,
  );
  return { header: first.header, sections, symbols };
}
