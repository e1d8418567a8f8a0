// A function that is printed as soon as it is finished dies young, while it is still in the processor's cache. Kept until
// the end, it would be copied twice by the garbage collector, and fetched again by the printer.
import type { Context } from "../context.ts";
import { Trait } from "../declare/traits.ts";
import type { Operation } from "../operation.ts";
import { FileFormatter } from "./aliases.ts";
import { OpPrinter } from "./op-printer.ts";
import { type PrintOptions, printChunks } from "./print.ts";
import { NameScope } from "./value-names.ts";

/** Prints a module, some of whose ops it has been given beforehand. The text is that of `printChunks`. */
export class EarlyPrinter {
  private readonly texts = new Map<Operation, string>();
  private readonly formatter: FileFormatter;
  private readonly printer: OpPrinter;
  private enter = (_: Operation): void => {};
  /** Set once an op's text may depend on the others: through the numbering of values, or of aliases. */
  private isEntangled: boolean;

  constructor(
    context: Context,
    private readonly options: PrintOptions,
  ) {
    this.formatter = new FileFormatter(context, options);
    this.printer = new OpPrinter(this.formatter, options, (op) => this.enter(op));
    this.isEntangled = Boolean(options.generic || options.uniqueNames || options.debugInfo);
  }

  /** Takes a verified op of a module in which no op has results. It may empty the op, which is then good only for `print`. */
  take(op: Operation): void {
    if (this.isEntangled || !op.hasTrait(Trait.IsolatedFromAbove)) return;
    const { printer, formatter } = this;
    this.enter = new NameScope(true).nameInsideLazily(op);
    printer.indented(() => printer.operation(op));
    const text = printer.flush().splice(0).join("");
    this.isEntangled = formatter.definitions("before") !== "" || formatter.resources.names.size > 0;
    if (this.isEntangled) return;
    this.texts.set(op, text);
    for (const region of op.regions) while (region.first) region.remove(region.first);
  }

  print(module: Operation): string[] {
    const { texts } = this;
    class Printer extends OpPrinter {
      override operation(op: Operation): void {
        const text = texts.get(op);
        if (text === undefined) super.operation(op);
        else this.write(text);
      }
    }
    return printChunks(module, this.options, texts.size > 0 ? Printer : OpPrinter);
  }
}
