// A helper process from outside. helper-service.ts is its inside.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { Socket } from "node:net";
import { NativeError, packagePath } from "../llvm/installation.ts";
import type { Job, Reply } from "./job.ts";
import { ParcelReader, pack } from "./parcel.ts";

/** What a job says while it runs. */
export type News = Extract<Reply, { stage: unknown } | { diagnostic: unknown }>;

/** How a job ends. */
export type Result = Exclude<Reply, News>;

/** So much of what a helper writes to standard error is kept. LLVM and V8 give their reasons first. */
const LONGEST_COMPLAINT = 2000;

/** Of Node's flags only the heap's limit is passed on: the rest would start the application's debugger and preloads. */
function nodeArguments(): string[] {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(" ");
  const limits = flags.match(/--max[-_]old[-_]space[-_]size=\d+/g) ?? [];
  if (!import.meta.url.endsWith(".ts")) return [...limits, packagePath("dist", "bin", "compile-helper.cjs")];
  // When this package runs from its sources, so does its helper.
  const loader = createRequire(import.meta.url).resolve("tsx");
  return [...limits, "--import", loader, packagePath("tools", "compile-helper.ts")];
}

/** A process that does one job at a time. It keeps the application alive only during a job. */
export class Helper {
  readonly #child: ChildProcess;
  readonly #jobs: Socket;
  readonly #replies: ParcelReader<Reply>;
  readonly #handles: readonly (ChildProcess | Socket)[];
  readonly #ended: Promise<unknown>;
  #complaint = "";

  private constructor(child: ChildProcess) {
    const [jobs, complaints, replies] = child.stdio.filter((stream) => stream instanceof Socket);
    this.#child = child;
    this.#jobs = jobs;
    this.#replies = new ParcelReader(replies);
    this.#handles = [child, jobs, complaints, replies];
    this.#ended = new Promise((resolve) => child.on("close", resolve));
    // A broken pipe shows as the end of the replies.
    for (const handle of this.#handles) handle.on("error", () => {});
    complaints.setEncoding("utf8").on("data", (text: string) => {
      this.#complaint = (this.#complaint + text).slice(0, LONGEST_COMPLAINT);
    });
  }

  static async start(): Promise<Helper> {
    try {
      const child = spawn(process.execPath, nodeArguments(), {
        stdio: ["pipe", "ignore", "pipe", "pipe"],
        env: { ...process.env, NODE_OPTIONS: undefined, ELECTRON_RUN_AS_NODE: "1" },
        // What a terminal's Ctrl-C means is for the application to decide.
        detached: true,
      });
      await once(child, "spawn");
      return new Helper(child);
    } catch (error) {
      throw new NativeError(`the compiler's process did not start: ${error instanceof Error ? error.message : error}`);
    }
  }

  /** Gives nothing if the process dies first. */
  async run(job: Job, onNews: (news: News) => void): Promise<Result | undefined> {
    for (const handle of this.#handles) handle.ref();
    for (const piece of pack(job)) this.#jobs.write(piece);
    for (;;) {
      const reply = await this.#replies.next().catch(() => undefined);
      if (!reply) return undefined;
      if ("stage" in reply || "diagnostic" in reply) onNews(reply);
      else {
        for (const handle of this.#handles) handle.unref();
        // LLVM's warnings, such as of an unknown feature.
        if (this.#complaint) process.stderr.write(this.#complaint);
        this.#complaint = "";
        return reply;
      }
    }
  }

  kill(): void {
    this.#child.kill("SIGKILL");
  }

  /** The error for a job that `run` gave nothing for. */
  async causeOfDeath(): Promise<NativeError> {
    this.kill();
    await this.#ended;
    const { signalCode, exitCode } = this.#child;
    const end = signalCode ? `was ended by ${signalCode}` : `exited with status ${exitCode}`;
    const complaint = this.#complaint.trim();
    const guess = signalCode === "SIGKILL" ? ", as when memory runs out" : "";
    return new NativeError(`the compiler's process ${end}${complaint ? `:\n${complaint}` : guess}`);
  }
}
