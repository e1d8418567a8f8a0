import type { OpParser } from "../op-parser.ts";
import type { OpPrinter } from "../op-printer.ts";

/**
 * A piece of syntax that a format names as `custom<Name>(...)`. Its arguments travel as follows:
 *
 *     argument      from `parse`                    to `print`, and to `parse` as `ref(...)`
 *     $operands     ValueName[], even for one       Value[] (as a `ref` in `parse`: ValueName[])
 *     type($x)      Type[], even for one            Type[]
 *     $property     plain value or attribute        plain value
 *     $regions      Region[], even for one          Region[]
 *     $successors   Block[], even for one           Block[]
 *
 * Both functions must depend on nothing but the text and their arguments, because their work is reused for like ops.
 */
export interface Directive {
  /** Takes the `ref` arguments, and gives the others in order. */
  parse(parser: OpParser, ...references: never[]): readonly unknown[];
  /** Takes all the arguments. */
  print(printer: OpPrinter, ...parts: never[]): void;
}
