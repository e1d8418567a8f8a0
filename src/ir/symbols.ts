import { StringAttr } from "./builtin/attributes.ts";
import { Trait } from "./declare/traits.ts";
import type { Operation } from "./operation.ts";

function stringAttribute(op: Operation, name: string): string | undefined {
  const attribute = op.getAttribute(name);
  return attribute instanceof StringAttr ? attribute.value : undefined;
}

/** The name that `op` defines, if any. */
export function symbolNameOf(op: Operation): string | undefined {
  return stringAttribute(op, "sym_name");
}

/** `public`, `private` or `nested`. */
export function visibilityOf(op: Operation): string {
  return stringAttribute(op, "sym_visibility") ?? "public";
}

const holdsSymbols = (op: Operation): boolean => op.hasTrait(Trait.SymbolTable);

/** `op` itself if it holds symbols, or else the nearest op around it that does. */
export function nearestSymbolTable(op: Operation): Operation | undefined {
  return holdsSymbols(op) ? op : op.findAncestor(holdsSymbols);
}

/** An index of the symbols directly inside one op. Whoever adds or erases a symbol keeps it up to date. */
export class SymbolTable {
  private readonly symbols = new Map<string, Operation>();
  /** Where the search for a fresh name goes on, so that making many takes linear time. */
  private readonly lastSuffixes = new Map<string, number>();
  /** The first symbol whose name an earlier one had, when the table was made. */
  firstRepeated: Operation | undefined = undefined;

  constructor(readonly op: Operation) {
    op.regions[0].forEachOp((child) => {
      const name = symbolNameOf(child);
      if (name === undefined) return;
      if (this.symbols.has(name)) this.firstRepeated ??= child;
      else this.symbols.set(name, child);
    });
  }

  lookup(name: string): Operation | undefined {
    return this.symbols.get(name);
  }

  /** Records a symbol that has been put into the op, in place of any other of its name. */
  add(symbol: Operation): void {
    const name = symbolNameOf(symbol);
    if (name !== undefined) this.symbols.set(name, symbol);
  }

  forget(name: string): void {
    this.symbols.delete(name);
  }

  /** `stem`, or `stem_N` if that is taken. */
  freshName(stem: string): string {
    if (!this.symbols.has(stem)) return stem;
    let suffix = this.lastSuffixes.get(stem) ?? 0;
    while (this.symbols.has(`${stem}_${suffix}`)) suffix++;
    this.lastSuffixes.set(stem, suffix);
    return `${stem}_${suffix}`;
  }
}

/** Symbol tables, each indexed on first use. */
export class SymbolTables {
  private readonly tables = new Map<Operation, SymbolTable>();

  /** The table that `op` is, or is nearest inside. */
  around(op: Operation): SymbolTable | undefined {
    const owner = nearestSymbolTable(op);
    let table = owner && this.tables.get(owner);
    if (owner && !table) this.tables.set(owner, (table = new SymbolTable(owner)));
    return table;
  }

  /** The symbol that `from` means by a name, or by a path through nested tables. */
  lookup(from: Operation, root: string, ...nested: readonly string[]): Operation | undefined {
    let symbol = this.around(from)?.lookup(root);
    for (const name of nested) symbol = symbol && holdsSymbols(symbol) ? this.around(symbol)?.lookup(name) : undefined;
    return symbol;
  }
}

const rememberedTables = new WeakMap<Operation, SymbolTable>();

/** The symbol that `from` means by a name, for code that keeps no tables, such as a fold. It scans only after a change. */
export function lookupSymbol(from: Operation, name: string): Operation | undefined {
  const owner = nearestSymbolTable(from);
  if (!owner) return undefined;
  const remembered = rememberedTables.get(owner)?.lookup(name);
  if (remembered?.parentOp === owner && symbolNameOf(remembered) === name) return remembered;
  const table = new SymbolTable(owner);
  rememberedTables.set(owner, table);
  return table.lookup(name);
}
