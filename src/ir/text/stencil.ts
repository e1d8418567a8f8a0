import type { Operation } from "../operation.ts";
import type { OpPrinter, PrintStep } from "./op-printer.ts";
import { labelOf } from "./value-names.ts";

/** V8 keeps a string that was added to as a tree of its pieces, until something searches it. */
export function flattened(text: string): string {
  /^/.test(text);
  return text;
}

/** What differs between like ops. A number is the position of an operand, or if negative, the complement of a successor's. */
export type Gap = number | PrintStep;

/** Writes what `op` has in a gap. */
export function fillGap(gap: Gap, op: Operation, printer: OpPrinter): void {
  if (typeof gap !== "number") gap(op, printer);
  else printer.write(gap >= 0 ? op.operand(gap).printedName : labelOf(op.successorUses[~gap].value));
}

/** How the ops of one signature are written: the texts that they share, with gaps between. */
export class Stencil {
  private readonly texts = [""];
  private readonly gaps: Gap[] = [];

  addText(text: string): void {
    this.texts[this.gaps.length] = flattened(this.texts[this.gaps.length] + text);
  }

  addGap(gap: Gap): void {
    this.gaps.push(gap);
    this.texts.push("");
  }

  fill(op: Operation, printer: OpPrinter): void {
    const { texts, gaps } = this;
    for (let i = 0; i < gaps.length; i++) {
      printer.write(texts[i]);
      fillGap(gaps[i], op, printer);
    }
    printer.write(texts[gaps.length]);
  }
}
