import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { PACKAGE, runScript, scriptArguments } from "../host/scripts.ts";

const { compile, NativeError } = await import(PACKAGE);

const adding = (n: number) => `func.func @add(%x: i32) -> i32 {
  %n = arith.constant ${n} : i32
  %y = arith.addi %x, %n : i32
  return %y : i32
}`;

/** Long enough for a test to act in the middle of it. No test waits for its end. */
const LONG = Array.from({ length: 5000 }, (_, i) => adding(i).replace("@add", `@add${i}`)).join("\n");

const childrenOf = (pid: number) =>
  (readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? []).map(Number);

/** A process that has ended, even one that nobody has waited for, has no command. */
function commandOf(pid: number) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return "";
  }
}

const helpersOf = (pid: number) => childrenOf(pid).filter((child) => commandOf(child).includes("compile-helper"));

async function untilEnded(pids: number[]) {
  assert.ok(pids.length > 0);
  while (pids.some(commandOf)) await setTimeout(10);
}

function signalHelpers(signal: NodeJS.Signals) {
  for (const pid of helpersOf(process.pid)) process.kill(pid, signal);
}

test("the compiler is not loaded into the application, and does not keep it alive", () => {
  const { stdout, status } = runScript(`
    console.log((await compile(${JSON.stringify(adding(1))})).functions.add(1));
    console.log(process.report.getReport().sharedObjects.some((path) => path.includes("llvm-bindings")));`);
  assert.deepEqual([stdout, status], ["2\nfalse\n", 0]);
});

test("more compiles than helpers each get their own code, from the source and options as they were", async () => {
  const bytes = Buffer.alloc(200);
  const compiles = Array.from({ length: 9 }, (_, i) => {
    bytes.fill(" ").write(adding(i));
    return compile(bytes);
  });
  const sums = (await Promise.all(compiles)).map(({ functions }) => functions.add(10));
  assert.deepEqual(sums, [10, 11, 12, 13, 14, 15, 16, 17, 18]);
});

test("a helper that dies in mid-compile is a NativeError, and one that dies idle is nothing", async () => {
  for (const signal of ["SIGKILL", "SIGABRT"] as const) {
    const onProgress = (step: string) => step === "read" && signalHelpers(signal);
    await assert.rejects(
      compile(LONG, { onProgress }),
      (error: Error) => error instanceof NativeError && error.message.includes(signal),
    );
  }
  assert.equal((await compile(adding(1))).functions.add(1), 2);
  signalHelpers("SIGKILL");
  assert.equal((await compile(adding(2))).functions.add(1), 3);
});

test("an abort stops a compile that has not started, is waiting or is running", async () => {
  const reason = new Error("enough");
  const isReason = (error: unknown) => error === reason;
  await assert.rejects(compile(LONG, { signal: AbortSignal.abort(reason) }), isReason);

  const controller = new AbortController();
  let helpers: number[] = [];
  const onProgress = () => {
    helpers = helpersOf(process.pid);
    controller.abort(reason);
  };
  const compiles = Array.from({ length: 6 }, () => compile(LONG, { signal: controller.signal, onProgress }));
  await Promise.all(compiles.map((each) => assert.rejects(each, isReason)));
  await untilEnded(helpers);
  assert.equal((await compile(adding(1))).functions.add(1), 2);
});

test("a busy helper does not outlive an application that is killed", { timeout: 60_000 }, async () => {
  const code = `await compile(" ".repeat(1e8), { onProgress: () => console.log("busy") }); setInterval(() => {}, 1000);`;
  const application = spawn(process.execPath, scriptArguments(code));
  await once(application.stdout, "data");
  const helpers = helpersOf(application.pid!);
  // A stopped process is as deaf as a busy one, and stays so.
  for (const pid of helpers) process.kill(pid, "SIGSTOP");
  application.kill("SIGKILL");
  await untilEnded(helpers);
});

test("three workers compile and call back at once, and may end in the middle of a call", () => {
  const source = `func.func private @step(i32) -> i32
    func.func @run(%x: i32) -> i32 {
      %y = call @step(%x) : (i32) -> i32
      return %y : i32
    }`;
  const work = `(async () => {
    const { parentPort, workerData } = await import("node:worker_threads");
    const { compile, toLLVMModule } = await import("${PACKAGE}");
    const { run } = (await compile(${JSON.stringify(source)}, { imports: { step: (x) => x + workerData } })).functions;
    let refusal;
    try { toLLVMModule(""); } catch (error) { refusal = error.name; }
    parentPort.postMessage([run(10), await run.async(20), refusal].join());
    for (let i = 0; i < 8; i++) run.async(0);
    for (;;);
  })()`;
  const { stdout, stderr, status } = runScript(`
    import { once } from "node:events";
    import { Worker } from "node:worker_threads";
    toLLVMModule("");
    const answers = [1, 2, 3].map(async (workerData) => {
      const worker = new Worker(${JSON.stringify(work)}, { eval: true, workerData });
      const [answer] = await once(worker, "message");
      await worker.terminate();
      return answer;
    });
    console.log(...(await Promise.all(answers)));
    console.log(await (await compile(${JSON.stringify(adding(1))})).functions.add.async(1));`);
  assert.deepEqual([stdout, stderr, status], ["11,21,NativeError 12,22,NativeError 13,23,NativeError\n2\n", "", 0]);
});

test("an abort inside LLVM is a NativeError with LLVM's reason", { skip: process.arch !== "x64" }, async () => {
  const source = `llvm.func @extract(%x: i32, %mask: i32) -> i32 {
    %bits = llvm.call_intrinsic "llvm.x86.bmi.pext.32"(%x, %mask) : (i32, i32) -> i32
    llvm.return %bits : i32
  }`;
  await assert.rejects(compile(source, { cpu: "x86-64" }), { name: "NativeError", message: /Cannot select/ });
});
