// Makes and runs inputs until the time is up. It notes each one first, because LLVM may end the process.
import { readFileSync, writeSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { parseModule, print, writeBytecode } from "../../src/ir/index.ts";
import { LONGEST_INPUT } from "./corpus.ts";
import { mutateBytes, mutateText } from "./mutate.ts";
import { Random } from "./random.ts";
import { isRefusal, newContext, runStages } from "./stages.ts";

/** What the worker says, as a line of JSON on descriptor 3. A fault is in the input and stage that were last named. */
export type Report =
  | { readonly input: string; readonly encoding: "utf8" | "base64" }
  | { readonly stage: string }
  | { readonly fault: string };

const [corpusPath, seed, deadline] = process.argv.slice(2);
const corpus: string[] = JSON.parse(readFileSync(corpusPath, "utf8"));
const random = new Random(Number(seed));
const send = (report: Report): number => writeSync(3, `${JSON.stringify(report)}\n`);

/** A second thread ends a stage that takes too long. It counts CPU time, so a busy machine raises no alarm. */
const stagesBegun = new Int32Array(new SharedArrayBuffer(4));
const WATCHDOG = `
  const { workerData: stagesBegun } = require("node:worker_threads");
  let seen, since;
  setInterval(() => {
    if (stagesBegun[0] !== seen) [seen, since] = [stagesBegun[0], process.cpuUsage()];
    else if (process.cpuUsage(since).user > 4e6) process.kill(process.pid, "SIGXCPU");
  }, 200);`;
new Worker(WATCHDOG, { eval: true, workerData: stagesBegun, execArgv: [] }).unref();

/** Says whether the input was valid IR. */
function attempt(input: string | Uint8Array): boolean {
  const encoding = typeof input === "string" ? "utf8" : "base64";
  send({ input: Buffer.from(input).toString(encoding), encoding });
  const first = stagesBegun[0];
  try {
    const lowered = runStages(input, random, (stage) => {
      stagesBegun[0]++;
      send({ stage });
    });
    if (random.oneIn(100)) {
      const text = print(lowered, { generic: random.oneIn(2) });
      if (text.length <= LONGEST_INPUT) corpus.push(text);
    }
  } catch (error) {
    if (isRefusal(error, input)) return stagesBegun[0] > first + 1;
    send({ fault: error instanceof Error ? `${error.stack}` : `${error}` });
    return false;
  }
  return true;
}

while (Date.now() < Number(deadline)) {
  // Short inputs are preferred. A change that leaves the IR valid is kept, so that later ones build on it.
  let text = [0, 1, 2].map(() => random.pick(corpus)).sort((a, b) => a.length - b.length)[random.pick([0, 0, 1])];
  if (random.oneIn(10) && attempt(text)) {
    const bytecode = writeBytecode(parseModule(newContext(), text));
    for (let round = 0; round < 24; round++) attempt(mutateBytes(bytecode, random));
  }
  for (let round = 0; round < 12; round++) {
    let changed = mutateText(text, corpus, random);
    if (random.oneIn(5)) changed = mutateText(changed, corpus, random);
    if (attempt(changed)) text = changed;
  }
}
