import { type Operation, type PrintOptions, print } from "../../ir/index.ts";
import type { Pass } from "./pass.ts";
import type { PassInstrumentation } from "./pass-manager.ts";

const ACRONYMS = ["cf", "cse", "dce", "dma", "llvm", "scf", "ub"];

function capitalize(word: string): string {
  return ACRONYMS.includes(word) ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1);
}

/** When to show the IR. */
export interface IRPrintingOptions extends PrintOptions {
  readonly before?: (pass: Pass) => boolean;
  readonly after?: (pass: Pass) => boolean;
  /** Skips `after` for a pass that changed nothing. */
  readonly onlyAfterChange?: boolean;
  /** Skips `after` for a pass that succeeded, and shows the IR for any that fails. */
  readonly onlyAfterFailure?: boolean;
  /** Shows the whole module, and not just the op that the pass ran on. */
  readonly moduleScope?: boolean;
}

/** Hands `write` the IR before or after passes. */
export function printIRInstrumentation(write: (text: string) => void, options: IRPrintingOptions): PassInstrumentation {
  const { before, after, onlyAfterChange, onlyAfterFailure } = options;
  let previous: string | undefined;
  const text = (op: Operation, generic = options.generic): string => {
    const root = options.moduleScope ? (op.findAncestor((ancestor) => !ancestor.parentOp) ?? op) : op;
    return print(root, { ...options, generic }).trimEnd();
  };
  const dump = (when: string, pass: Pass, body: string, outcome = ""): void => {
    const title = pass.name.split("-").map(capitalize).join("");
    write(`// -----// IR Dump ${when} ${title}${outcome} (${pass.name}) //----- //\n${body}\n\n`);
  };
  return {
    beforePass(pass, op) {
      previous = onlyAfterChange && after?.(pass) ? text(op) : undefined;
      if (before?.(pass)) dump("Before", pass, text(op));
    },
    afterPass(pass, op) {
      const body = !onlyAfterFailure && after?.(pass) ? text(op) : previous;
      if (body !== undefined && body !== previous) dump("After", pass, body);
    },
    afterFailure(pass, op) {
      if (onlyAfterFailure || after?.(pass)) dump("After", pass, text(op, true), " Failed");
    },
  };
}

/** Adds up the time spent in each pass, and in any other step that it is asked to measure. */
export class PassTimer implements PassInstrumentation {
  private readonly totals = new Map<Pass | string, number>();
  private started = 0;

  private record(step: Pass | string, since: number): void {
    this.totals.set(step, (this.totals.get(step) ?? 0) + (performance.now() - since) / 1000);
  }

  beforePass(): void {
    this.started = performance.now();
  }

  afterPass(pass: Pass): void {
    this.record(pass, this.started);
  }

  measure<T>(name: string, step: () => T): T {
    const since = performance.now();
    const result = step();
    this.record(name, since);
    return result;
  }

  /** A table of the steps in the order in which they first ran. A pass's time includes the verification after it. */
  report(): string {
    const total = [...this.totals.values()].reduce((sum, seconds) => sum + seconds, 0);
    const row = ([step, seconds]: readonly [Pass | string, number]): string =>
      `${seconds.toFixed(4).padStart(10)} (${((100 * seconds) / total).toFixed(1).padStart(5)}%)  ${typeof step === "string" ? step : step.name}\n`;
    const rows = [...this.totals, ["Total", total] as const].map(row).join("");
    return `Execution time report\n  Total Execution Time: ${total.toFixed(4)} seconds\n\n  ----Wall Time----  ----Name----\n${rows}`;
  }
}
