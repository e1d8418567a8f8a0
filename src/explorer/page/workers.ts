import type { Services } from "../protocol.ts";

/** How long, in milliseconds, a request may hold up the next. */
const PATIENCE = 1500;

/** A worker for one service. Only its latest request counts: an earlier one gets no more replies. */
export class Service<Name extends keyof Services> {
  #worker: Worker | undefined;
  /** When the request that the worker is busy with was made. */
  #busySince: number | undefined;
  #next: (() => void) | undefined;
  #impatience: number | undefined;

  constructor(
    private readonly name: Name,
    private readonly script: string,
    private readonly onCrash: (message: string) => void,
    /** Whether a reply is the last to its request. */
    private readonly isLast: (reply: Services[Name]["reply"]) => boolean = () => true,
  ) {}

  ask(request: Services[Name]["request"], onReply: (reply: Services[Name]["reply"]) => void): void {
    this.#next = () => this.#send(request, onReply);
    if (this.#busySince === undefined) this.#proceed();
    // A new worker starts cold, so the old one gets a moment to finish.
    else this.#impatience ??= setTimeout(() => this.#restart(), PATIENCE - (performance.now() - this.#busySince));
  }

  /** Drops whatever has been asked. */
  cancel(): void {
    this.#next = undefined;
    if (this.#busySince !== undefined) this.#restart();
  }

  #restart(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#proceed();
  }

  #proceed(): void {
    const next = this.#next;
    clearTimeout(this.#impatience);
    this.#next = this.#busySince = this.#impatience = undefined;
    next?.();
  }

  #send(request: Services[Name]["request"], onReply: (reply: Services[Name]["reply"]) => void): void {
    const worker = (this.#worker ??= new Worker(this.script));
    this.#busySince = performance.now();
    worker.onmessage = ({ data }) => {
      const isWanted = this.#next === undefined;
      if (this.isLast(data)) this.#proceed();
      if (isWanted) onReply(data);
    };
    worker.onerror = ({ message }) => {
      this.onCrash(message);
      this.#restart();
    };
    worker.postMessage({ service: this.name, request });
  }
}
