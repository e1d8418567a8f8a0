// This thread's helper processes: started when a job finds none idle, and kept for a while, since a warm one is much faster.
import { availableParallelism } from "node:os";
import { Helper, type News, type Result } from "./helper-process.ts";
import type { Job } from "./job.ts";

/** Each has two copies of LLVM in its memory. */
const MOST_HELPERS = 4;
const IDLE_MILLISECONDS = 60_000;

const idle = new Map<Helper, NodeJS.Timeout>();
const waiting = new Set<() => void>();
let running = 0;

function takeIdle(helper: Helper | undefined = [...idle.keys()].at(-1)): Helper | undefined {
  if (!helper) return undefined;
  clearTimeout(idle.get(helper));
  idle.delete(helper);
  return helper;
}

function rest(helper: Helper): void {
  idle.set(helper, setTimeout(() => takeIdle(helper)?.kill(), IDLE_MILLISECONDS).unref());
}

/** Calls `action` if the signal is aborted before `work` settles. */
async function onAbort<T>(signal: AbortSignal | undefined, action: () => void, work: Promise<T>): Promise<T> {
  if (signal?.aborted) action();
  signal?.addEventListener("abort", action);
  try {
    return await work;
  } finally {
    signal?.removeEventListener("abort", action);
  }
}

async function takeTurn(signal: AbortSignal | undefined): Promise<void> {
  signal?.throwIfAborted();
  if (running < Math.min(availableParallelism(), MOST_HELPERS)) return void running++;
  let leave = (): void => {};
  const turn = new Promise<void>((resolve, reject) => {
    waiting.add(resolve);
    leave = () => void (waiting.delete(resolve) && reject(signal?.reason));
  });
  await onAbort(signal, leave, turn);
}

function passTurn(): void {
  const [next] = waiting;
  if (waiting.delete(next)) next();
  else running--;
}

async function attempt(job: Job, signal: AbortSignal | undefined, onNews: (news: News) => void): Promise<Result> {
  const warm = takeIdle();
  const helper = warm ?? (await Helper.start());
  let hasBegun = false;
  try {
    const run = helper.run(job, (news) => {
      hasBegun = true;
      signal?.throwIfAborted();
      onNews(news);
    });
    const result = await onAbort(signal, () => helper.kill(), run);
    signal?.throwIfAborted();
    // A helper that died while it was idle is no fault of this job's.
    if (!result && warm && !hasBegun) return await attempt(job, signal, onNews);
    if (!result) throw await helper.causeOfDeath();
    rest(helper);
    return result;
  } catch (error) {
    helper.kill();
    throw error;
  }
}

/** Has a helper process do a job. Throws a `NativeError` if the process dies, and the signal's reason on an abort. */
export async function runInHelper(
  job: Job,
  signal: AbortSignal | undefined,
  onNews: (news: News) => void,
): Promise<Result> {
  await takeTurn(signal);
  try {
    return await attempt(job, signal, onNews);
  } finally {
    passTurn();
  }
}
