// npm run fuzz -- [--seed N] [--seconds N] [--out FOLDER] [FOLDER...]
// Mutates the .mlir files in the folders, and saves the shortest input for each kind of fault.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import { readCorpus } from "./corpus.ts";
import type { Report } from "./worker.ts";

const { values: flags, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    seconds: { type: "string", default: "60" },
    out: { type: "string", default: "fuzz-findings" },
  },
});

const stageCounts = new Map<string, number>();
const findings = new Map<string, { readonly path: string; count: number; length: number }>();

/** Faults are of one kind if they say the same, apart from names and numbers, in the same function. */
function kindOf(stage: string, fault: string): string {
  const [message] = fault.split("\n");
  const place = /^ +at (?!new |Array|BigInt|Function)([\w.]+) \(file/m.exec(fault)?.[1] ?? "";
  const gist = message.replace(/<.*>|[%@][\w.]+|-?\b[a-z]{0,2}\d+\b/g, "_").slice(0, 130);
  return `${place && place !== "infallibly" ? place : stage}: ${gist}`;
}

function record(input: Buffer, stage: string, fault: string): void {
  const kind = kindOf(stage, fault);
  const finding = findings.get(kind) ?? { path: join(flags.out, `${findings.size}`), count: 0, length: Infinity };
  findings.set(kind, finding);
  if (finding.count++ === 0) console.log(`${finding.path}.mlir: ${kind}`);
  if (input.length >= finding.length) return;
  finding.length = input.length;
  writeFileSync(`${finding.path}.mlir`, input);
  writeFileSync(`${finding.path}.txt`, `${stage}\n${fault}\n`);
}

/** Runs a worker until the deadline, or until an input ends it. */
async function supervise(args: readonly string[]): Promise<void> {
  const worker = spawn(process.execPath, args, { stdio: ["ignore", "ignore", "pipe", "pipe"] });
  const closed = once(worker, "close");
  let [input, stage, complaint] = [Buffer.alloc(0), "", ""];
  worker.stderr?.on("data", (data) => (complaint += data));
  for await (const line of createInterface(worker.stdio[3] as Readable)) {
    const report: Report = JSON.parse(line);
    if ("input" in report) [input, complaint] = [Buffer.from(report.input, report.encoding), ""];
    else if ("fault" in report) record(input, stage, report.fault);
    else stageCounts.set((stage = report.stage), (stageCounts.get(stage) ?? 0) + 1);
  }
  const [status, signal] = await closed;
  if (!stage && status !== 0) throw new Error(`the worker did not start: ${complaint}`);
  if (status !== 0) record(input, stage, signal === "SIGXCPU" ? "hang" : `${signal ?? status} ${complaint.trim()}`);
}

// A bundle starts again quickly after a crash, and does not change when the source is edited meanwhile.
const [workerPath, corpusPath] = [join(flags.out, "worker.js"), join(flags.out, "corpus.json")];
mkdirSync(flags.out, { recursive: true });
buildSync({
  entryPoints: ["test/fuzz/worker.ts"],
  outfile: workerPath,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
});
writeFileSync(corpusPath, JSON.stringify(readCorpus(folders.length > 0 ? folders : ["test/lit", "examples"])));

const deadline = Date.now() + Number(flags.seconds) * 1000;
for (let run = 0; Date.now() < deadline; run++)
  await supervise([workerPath, corpusPath, `${Number(flags.seed) * 1_000_003 + run}`, `${deadline}`]);

console.log(
  [...stageCounts]
    .sort((a, b) => b[1] - a[1])
    .map(([stage, count]) => `${count} ${stage}`)
    .join(", "),
);
for (const [kind, { path, count }] of findings) console.log(`${count} times, ${path}.mlir: ${kind}`);
process.exitCode = findings.size > 0 ? 1 : 0;
