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
  /** Takes each dump in the place of `write`, to tell them apart by pass and op. */
  readonly route?: (text: string, pass: Pass, op: Operation) => void;
}

/** Hands `write` the IR before or after passes. */
export function printIRInstrumentation(write: (text: string) => void, options: IRPrintingOptions): PassInstrumentation {
  const { before, after, onlyAfterChange, onlyAfterFailure, route = (text) => write(text) } = options;
  /** The text before each pass that is running, where it is needed to see a change. */
  const texts: (string | undefined)[] = [];
  const text = (op: Operation, generic = options.generic): string => {
    const root = options.moduleScope ? (op.findAncestor((ancestor) => !ancestor.parentOp) ?? op) : op;
    return print(root, { ...options, generic }).trimEnd();
  };
  const dump = (when: string, pass: Pass, op: Operation, body: string, outcome = ""): void => {
    const title = pass.name.split("-").map(capitalize).join("");
    route(`// -----// IR Dump ${when} ${title}${outcome} (${pass.name}) //----- //\n${body}\n\n`, pass, op);
  };
  return {
    seesStages: true,
    beforePass(pass, op) {
      texts.push(onlyAfterChange && after?.(pass) ? text(op) : undefined);
      if (before?.(pass)) dump("Before", pass, op, text(op));
    },
    afterPass(pass, op) {
      const previous = texts.pop();
      const body = !onlyAfterFailure && after?.(pass) ? text(op) : previous;
      if (body !== undefined && body !== previous) dump("After", pass, op, body);
    },
    afterFailure(pass, op) {
      texts.pop();
      if (onlyAfterFailure || after?.(pass)) dump("After", pass, op, text(op, true), " Failed");
    },
  };
}

/** The time of a step, and of the steps within it in the order in which they first ran. */
class Timing {
  seconds = 0;
  started = 0;
  readonly parts = new Map<Pass | string, Timing>();
}

/** Adds up the time spent in each pass and its stages, and in any other step that it is asked to measure. */
export class PassTimer implements PassInstrumentation {
  readonly seesStages = true;
  private readonly root = new Timing();
  private readonly running: Timing[] = [];

  private start(step: Pass | string): void {
    const { parts } = this.running.at(-1) ?? this.root;
    const timing = parts.get(step) ?? new Timing();
    parts.set(step, timing);
    this.running.push(timing);
    timing.started = performance.now();
  }

  private stop(): void {
    const timing = this.running.pop();
    if (timing) timing.seconds += (performance.now() - timing.started) / 1000;
  }

  beforePass(pass?: Pass): void {
    this.start(pass ?? "pass");
  }

  afterPass(_pass?: Pass): void {
    this.stop();
  }

  afterFailure(): void {
    this.stop();
  }

  measure<T>(name: string, step: () => T): T {
    this.start(name);
    try {
      return step();
    } finally {
      this.stop();
    }
  }

  /** A table of the steps, with a pipeline's stages below it. A pass's time includes the verification after it. */
  report(): string {
    const total = [...this.root.parts.values()].reduce((sum, { seconds }) => sum + seconds, 0);
    const row = (name: string, seconds: number): string =>
      `${seconds.toFixed(4).padStart(10)} (${((100 * seconds) / total).toFixed(1).padStart(5)}%)  ${name}\n`;
    const rows = ({ parts }: Timing, indent: string): string[] =>
      [...parts].flatMap(([step, timing]) => [
        row(indent + (typeof step === "string" ? step : step.name), timing.seconds),
        ...rows(timing, `${indent}  `),
      ]);
    const table = [...rows(this.root, ""), row("Total", total)].join("");
    return `Execution time report\n  Total Execution Time: ${total.toFixed(4)} seconds\n\n  ----Wall Time----  ----Name----\n${table}`;
  }
}
