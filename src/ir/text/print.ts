import { Trait } from "../declare/traits.ts";
import type { Operation } from "../operation.ts";
import { AliasingFormatter } from "./aliases.ts";
import { Formatter } from "./formatter.ts";
import { OpPrinter, type PrintStyle } from "./op-printer.ts";
import { NameScope } from "./value-names.ts";

/** How to write an op. */
export interface PrintOptions extends PrintStyle {
  /** Spells every attribute in place, with no aliases. An op that is inside another always is. */
  readonly localScope?: boolean;
}

/** The text of an op in pieces, for output that may be too large for one string. */
export function printChunks(op: Operation, options: PrintOptions = {}): string[] {
  let root = op;
  while (root.parentOp && !root.hasTrait(Trait.IsolatedFromAbove)) root = root.parentOp;
  const names = new NameScope(!options.generic);
  names.nameResults(root);
  if (options.generic) names.nameUniquely(root);
  else names.nameInside(root);

  const aliases = op.parentOp || options.localScope ? undefined : new AliasingFormatter();
  const printer = new OpPrinter(aliases ?? Formatter.plain, options);
  printer.operation(op);
  return [aliases?.definitions ?? "", ...printer.flush(), op.parentOp ? "" : "\n"];
}

/** The text of an op, as MLIR prints it. The custom forms rely on the op being valid; the generic form does not. */
export function print(op: Operation, options: PrintOptions = {}): string {
  return printChunks(op, options).join("");
}
