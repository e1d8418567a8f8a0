import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { compile, toLLVMModule } from "../../../../src/index.ts";

const CONSTANTS = [0, 1, 2, 3, 7].map((n) => `%c${n} = arith.constant ${n} : index`).join("\n");
const kernel = (name, body) => `
  func.func @${name}(%n: index, %out: memref<?x?xi64>) {
    ${CONSTANTS}
    ${body}
    return
  }`;
// Adding shows an iteration that runs twice, as well as one that does not run.
const visit = (i, j) => `func.call @visit(%out, ${i}, ${j}) : (memref<?x?xi64>, index, index) -> ()`;
const reduce = (op) => `{ ^bb0(%a: i64, %b: i64):
  %c = arith.${op} %a, %b : i64
  scf.reduce.return %c : i64 }`;

const KERNELS = {
  strided: `scf.parallel (%i, %j) = (%c3, %c1) to (%n, %n) step (%c7, %c2) { ${visit("%i", "%j")} }`,
  triangular: `scf.forall (%i) in (%n) { scf.for %j = %c0 to %i step %c1 { ${visit("%i", "%j")} } }`,
  nested: `affine.parallel (%i) = (0) to (symbol(%n)) { affine.parallel (%j) = (%i) to (symbol(%n)) { ${visit("%i", "%j")} } }`,
  shortOuter: `scf.parallel (%i, %j, %k) = (%c0, %c0, %c0) to (%c1, %n, %n) step (%c1, %c1, %c1) { ${visit("%j", "%k")} }`,
  throughCall: `scf.forall (%i) in (%n) { func.call @row(%out, %i, %n) : (memref<?x?xi64>, index, index) -> () }`,
  reductions: `
    %five = arith.constant 5 : i64
    %r:4 = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1) init (%five, %five, %five, %five) -> (i64, i64, i64, i64) {
      %x = memref.load %out[%i, %j] : memref<?x?xi64>
      scf.reduce(%x, %x, %x, %x : i64, i64, i64, i64) ${["addi", "muli", "xori", "maxsi"].map(reduce).join(", ")}
    }
    ${[0, 1, 2, 3].map((i) => `memref.store %r#${i}, %out[%c0, %c${i}] : memref<?x?xi64>`).join("\n")}`,
};

const SOURCE = `
  func.func private @visit(%out: memref<?x?xi64>, %i: index, %j: index) {
    %old = memref.load %out[%i, %j] : memref<?x?xi64>
    %product = arith.muli %i, %j : index
    %term = arith.index_cast %product : index to i64
    %new = arith.addi %old, %term : i64
    memref.store %new, %out[%i, %j] : memref<?x?xi64>
    return
  }
  func.func private @row(%out: memref<?x?xi64>, %i: index, %n: index) {
    scf.forall (%j) in (%n) { ${visit("%i", "%j")} }
    return
  }
  ${Object.entries(KERNELS)
    .map(([name, body]) => kernel(name, body))
    .join("\n")}`;

function run(module, name, n) {
  const side = Math.max(n, 4);
  const data = new BigInt64Array(side * side);
  const words = new Int32Array(data.buffer);
  for (let i = 0; i < words.length; i += 2) words[i] = 2 * (i % 1013) + 1;
  module.functions[name](n, { data, shape: [side, side], stride: [side, 1], offset: 0 });
  return Buffer.from(data.buffer);
}

test("parallel loops give the same at any number of threads", async () => {
  const plain = await compile(SOURCE, { optLevel: 0 });
  for (const threads of [0, 3, 20]) {
    const threaded = await compile(SOURCE, { threads });
    for (const name of Object.keys(KERNELS))
      for (const n of [-2, 0, 1, 5, 1301])
        assert.ok(run(threaded, name, n).equals(run(plain, name, n)), `${name}(${n}) on ${threads} threads`);
    threaded.dispose();
  }
});

const SUM = `
  func.func @sum(%x: memref<?xf64>, %n: index) -> f64 {
    ${CONSTANTS}
    %start = arith.constant 0.5 : f64
    %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%start) -> f64 {
      %v = memref.load %x[%i] : memref<?xf64>
      scf.reduce(%v : f64) { ^bb0(%a: f64, %b: f64):
        %c = arith.addf %a, %b : f64
        scf.reduce.return %c : f64 }
    }
    return %sum : f64
  }`;

test("a sum of floats keeps its order unless fastMath frees it", async () => {
  const x = Float64Array.from({ length: 1 << 20 }, (_, i) => 1 / (i + 1));
  const inOrder = x.reduce((a, b) => a + b, 0.5);
  const remarks = [];
  const exact = await compile(SUM, {
    threads: 2,
    explainLoops: true,
    onRemark: ({ message }) => remarks.push(message),
  });
  assert.equal(exact.functions.sum(x, x.length), inOrder);
  assert.match(remarks.join("\n"), /kept on one thread, because its reduction/);
  const regrouped = (await compile(SUM, { threads: 2, fastMath: true })).functions.sum(x, x.length);
  assert.notEqual(regrouped, inOrder);
  assert.ok(Math.abs(regrouped - inOrder) < 1e-10);
});

test("an LLVM module calls the runtime only when threads are asked for", async () => {
  for (const threads of [undefined, 1, 2]) {
    const { module, dispose } = toLLVMModule(SUM, { threads, fastMath: true });
    assert.equal(module.getFunction("memrefParallelFor") !== null, threads === 2);
    dispose();
  }
  await assert.rejects(compile(SUM, { threads: 1.5 }), /threads must be a whole number/);
});

test("threads start only for large work, also in a worker, and let the process end", () => {
  const job = `
    const { readdirSync } = require("node:fs");
    const count = () => readdirSync("/proc/self/task").length;
    import(${JSON.stringify(new URL("../../../../dist/index.js", import.meta.url).href)}).then(async ({ compile }) => {
      const module = await compile(${JSON.stringify(SUM)}, { threads: 9, fastMath: true });
      const ones = new Float64Array(1 << 20).fill(1);
      for (const n of [100, ones.length]) {
        const before = count();
        console.log(module.functions.sum(ones, n), count() - before >= 8);
      }
      module.dispose();
    });`;
  for (const script of [job, `new (require("node:worker_threads").Worker)(${JSON.stringify(job)}, { eval: true })`])
    assert.equal(execFileSync(process.execPath, ["-e", script], { encoding: "utf8" }), "100.5 false\n1048576.5 true\n");
});
