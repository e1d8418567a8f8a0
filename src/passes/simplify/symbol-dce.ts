import {
  CompileError,
  type Operation,
  opError,
  SKIP,
  SymbolTables,
  symbolNameOf,
  Trait,
  visibilityOf,
} from "../../ir/index.ts";
import { symbolsNamedBy } from "../analysis/calls.ts";
import { definePass } from "../framework/pass.ts";

const isSymbol = (op: Operation): boolean => op.hasTrait(Trait.Symbol) && symbolNameOf(op) !== undefined;

/** Adds to `live` the ops of a table that are needed. Nothing outside can name even the nested symbols of a hidden table. */
function markLive(table: Operation, isHidden: boolean, live: Set<Operation>, symbols: SymbolTables): void {
  const pending: Operation[] = [];
  const reach = (op: Operation | undefined): void => {
    if (op && !live.has(op)) pending.push(op);
    if (op) live.add(op);
  };
  table.regions[0].forEachOp((op) => {
    const isDiscardable = isSymbol(op) && visibilityOf(op) !== "public" && (isHidden || visibilityOf(op) === "private");
    if (!isDiscardable) reach(op);
  });
  for (let owner = pending.pop(); owner; owner = pending.pop()) {
    owner.walk((op) => {
      for (const { path } of symbolsNamedBy(op)) {
        for (const length of path.keys())
          reach(symbols.lookup(op.parentOp ?? table, path[0], ...path.slice(1, length + 1)));
      }
      if (!op.hasTrait(Trait.SymbolTable)) return undefined;
      markLive(op, isHidden || !isSymbol(op) || visibilityOf(op) === "private", live, symbols);
      return SKIP;
    });
  }
}

export const symbolDCE = definePass("symbol-dce", {
  summary: "Erases the private functions and globals that nothing refers to.",
  run(root) {
    if (!root.hasTrait(Trait.SymbolTable))
      throw new CompileError(opError(root, "holds no symbols, so symbol-dce cannot run on it"));
    const live = new Set([root]);
    markLive(root, !root.parentOp || !isSymbol(root) || visibilityOf(root) === "private", live, new SymbolTables());
    root.walkPostOrder((op) => {
      if (isSymbol(op) && !live.has(op) && op.parentOp?.hasTrait(Trait.SymbolTable)) op.erase();
    });
  },
});
