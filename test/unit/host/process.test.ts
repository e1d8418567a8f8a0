// What compiled code must never do to the application around it. Each case is a program of its own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runScript } from "./scripts.ts";

const KERNELS = `
  const progress = [];
  const { functions } = await compile(\`
    func.func private @progress()
    func.func @report() {
      call @progress() : () -> ()
      return
    }
    func.func @spin(%flag: memref<i32>) {
      %zero = arith.constant 0 : i32
      cf.br ^poll
    ^poll:
      %value = memref.atomic_rmw addi %zero, %flag[] : (i32, memref<i32>) -> i32
      cf.br ^poll
    }
    func.func @deep(%i: index) -> i8 {
      %one = arith.constant 1 : i8
      %local = memref.alloca() : memref<15000000xi8>
      linalg.fill ins(%one : i8) outs(%local : memref<15000000xi8>)
      call @progress() : () -> ()
      %value = memref.load %local[%i] : memref<15000000xi8>
      return %value : i8
    }\`, { optLevel: 0, imports: { progress: () => progress.shift()?.() } });`;

test("the process can exit while calls wait for a callback, run for ever, or have not started", () => {
  const start = `${KERNELS}
    for (let i = 0; i < 5; i++) functions.report.async(), functions.spin.async(new Int32Array(1));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);`;
  assert.equal(runScript(`${start} process.exit(3)`).status, 3);
  assert.equal(runScript(`${start} throw new Error()`).status, 1);
  assert.equal(runScript(`${start} progress.push(() => process.exit(4))`).status, 4);
});

test("the stack's size and the number of pending calls do not depend on koffi's settings", () => {
  const { stdout } = runScript(`
    (await import("koffi")).default.load(null).func("int abs(int)")(-1);
    ${KERNELS}
    console.log(functions.deep(7), await functions.deep.async(7));
    console.log((await Promise.all(Array.from({ length: 2000 }, () => functions.report.async()))).length);`);
  assert.equal(stdout, "1 1\n2000\n");
});

test("callbacks that recurse without end overflow JavaScript's stack, and no other", () => {
  const { stdout } = runScript(`${KERNELS}
    progress.shift = () => functions.report;
    try { functions.report(); } catch (error) { console.log(error.name); }`);
  assert.equal(stdout, "RangeError\n");
});
