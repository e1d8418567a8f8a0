import { Trait } from "../declare/traits.ts";
import type { Operation } from "../operation.ts";
import { FileFormatter } from "./aliases.ts";
import type { ElementsStyle } from "./formatter.ts";
import { OpPrinter, type PrintStyle } from "./op-printer.ts";
import { formatResourceSection } from "./resource-section.ts";
import { NameScope } from "./value-names.ts";

/** How to write an op. */
export interface PrintOptions extends PrintStyle, ElementsStyle {
  /** Numbers the values of all regions in one run, as the generic form does. */
  readonly uniqueNames?: boolean;
  /** Spells every attribute in place, with no aliases. An op that is inside another always is. */
  readonly localScope?: boolean;
  /** Leaves out each resource whose string has more characters than this. */
  readonly elideResourcesAbove?: number;
}

/** The text of an op in pieces, for output that may be too large for one string. */
export function printChunks(op: Operation, options: PrintOptions = {}, Printer = OpPrinter): string[] {
  let root = op;
  while (root.parentOp && !root.hasTrait(Trait.IsolatedFromAbove)) root = root.parentOp;
  const names = new NameScope(!options.generic);
  names.nameResults(root);
  let enter = (_: Operation): void => {};
  if (options.generic || options.uniqueNames) names.nameUniquely(root);
  else enter = names.nameInsideLazily(root);

  const localScope = options.localScope || op.parentOp !== undefined;
  const printWith = (formatter: FileFormatter): string[] => {
    const printer = new Printer(formatter, options, enter);
    printer.operation(op);
    const renumbered = formatter.renumbered();
    if (renumbered) return printWith(renumbered);
    const ending = localScope
      ? []
      : [
          "\n",
          formatter.definitions("after"),
          ...formatResourceSection(formatter.resources, options.elideResourcesAbove),
        ];
    return [formatter.definitions("before"), ...printer.flush(), ...ending];
  };
  return printWith(new FileFormatter(op.context, { ...options, localScope }));
}

/** The text of an op, as MLIR prints it. The custom forms rely on the op being valid; the generic form does not. */
export function print(op: Operation, options: PrintOptions = {}): string {
  return printChunks(op, options).join("");
}
