// A line on the terminal that says what a long compile is doing. A worker draws it, since in the tools the main thread
// is inside a pass or inside LLVM for seconds at a time.
import { fstatSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import type { Worker } from "node:worker_threads";

const QUIET_MILLISECONDS = 1500;
const STANDARD_ERROR = 2;
const CLEAR_LINE = "\r\x1b[K";

/** The line's state, which both threads share. Only the worker enters and leaves `drawing`. */
const State = { hidden: 0, wanted: 1, drawing: 2, drawn: 3 } as const;

const PAINTER = `
  const { parentPort, workerData: { state, start, width } } = require("node:worker_threads");
  let step = "";
  parentPort.on("message", (name) => (step = name));
  setInterval(() => {
    const [before, elapsed] = [Atomics.load(state, 0), Date.now() - start];
    if (before === ${State.hidden} || elapsed < ${QUIET_MILLISECONDS}) return;
    if (Atomics.compareExchange(state, 0, before, ${State.drawing}) !== before) return;
    const text = "compiling: " + step + " (" + Math.floor(elapsed / 1000) + " s)";
    try {
      require("node:fs").writeSync(${STANDARD_ERROR}, ${JSON.stringify(CLEAR_LINE)} + text.slice(0, width - 1));
    } finally {
      Atomics.store(state, 0, ${State.drawn});
    }
  }, 200);`;

/** The progress of one compile. Nothing shows until that has taken a second and a half. */
export class ProgressLine {
  readonly #state = new Int32Array(new SharedArrayBuffer(4));
  readonly #start = Date.now();
  #step = "";
  #timer: NodeJS.Timeout | undefined;
  #painter: Worker | undefined;

  /** A line, if standard error is a terminal. A thread that is going to be busy must start the worker at once. */
  static onTerminal({ isThreadBusy }: { isThreadBusy: boolean }): ProgressLine | undefined {
    // `process.stderr` takes a while to set up, which a run in a pipeline is spared.
    if (!fstatSync(STANDARD_ERROR).isCharacterDevice() || !process.stderr.isTTY || process.env.TERM === "dumb")
      return undefined;
    const line = new ProgressLine();
    if (isThreadBusy) line.#startPainter();
    else line.#timer = setTimeout(() => line.#startPainter(), QUIET_MILLISECONDS).unref();
    return line;
  }

  #startPainter(): void {
    const threads: { Worker: typeof Worker } = createRequire(import.meta.url)("node:worker_threads");
    const workerData = { state: this.#state, start: this.#start, width: process.stderr.columns || 80 };
    this.#painter = new threads.Worker(PAINTER, { eval: true, workerData, execArgv: [], env: {} });
    // A compile can do without its progress.
    this.#painter.on("error", () => {}).unref();
    this.#painter.postMessage(this.#step);
  }

  show(step: string): void {
    this.#step = step;
    this.#painter?.postMessage(step);
    Atomics.compareExchange(this.#state, 0, State.hidden, State.wanted);
  }

  /** Makes way for other output, until the next `show`. */
  hide(): void {
    for (;;) {
      const before = Atomics.load(this.#state, 0);
      if (before === State.drawing) Atomics.wait(this.#state, 0, before, 1);
      else if (Atomics.compareExchange(this.#state, 0, before, State.hidden) === before) {
        if (before === State.drawn) writeSync(STANDARD_ERROR, CLEAR_LINE);
        return;
      }
    }
  }

  end(): void {
    this.hide();
    clearTimeout(this.#timer);
    void this.#painter?.terminate();
  }
}
