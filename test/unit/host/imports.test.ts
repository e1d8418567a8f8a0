import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { CompileError, compile } from "../../../src/index.ts";

const TWICE = `func.func private @step(i32) -> i32
  func.func @twice(%x: i32) -> i32 {
    %y = call @step(%x) : (i32) -> i32
    %z = call @step(%y) : (i32) -> i32
    return %z : i32
  }`;

test("a callback runs for calls on either thread, and may call back in", async () => {
  const step = (x: number) => (x === 100 ? twice(0) : x + 1);
  const { twice } = (await compile<{ twice(x: number): number }>(TWICE, { imports: { step } })).functions;
  assert.equal(twice(1), 3);
  assert.equal(twice(100), 3);
  assert.deepEqual(await Promise.all([twice.async(5), twice.async(99)]), [7, 2]);
});

test("what a callback throws ends the call, and the module stays usable", async () => {
  const seen: number[] = [];
  const failure = new Error("negative");
  const step = (x: number) => {
    seen.push(x);
    if (x < 0) throw failure;
    return x === 0 ? "zero" : x;
  };
  const { twice } = (await compile(TWICE, { imports: { step } })).functions;
  assert.throws(
    () => twice(-1),
    (error) => error === failure,
  );
  await assert.rejects(twice.async(-2), (error) => error === failure);
  assert.throws(() => twice(0), /result #0 \(i32\) of @step must be an integer/);
  assert.equal(twice(4), 4);
  assert.deepEqual(seen, [-1, -2, 0, 4, 4]);
});

test("a callback borrows its memrefs, and its own become the module's", async () => {
  let kept = new Float32Array(0);
  const { functions } = await compile<any>(
    `func.func private @fill(memref<*xf32>) -> (memref<?xf32>, f32) attributes {llvm.emit_c_interface}
     func.func @run() -> (f32, f32, f32) {
       %c1 = arith.constant 1 : index
       %local = memref.alloca() : memref<2xf32>
       %unranked = memref.cast %local : memref<2xf32> to memref<*xf32>
       %made, %c = call @fill(%unranked) : (memref<*xf32>) -> (memref<?xf32>, f32)
       %a = memref.load %local[%c1] : memref<2xf32>
       %b = memref.load %made[%c1] : memref<?xf32>
       memref.dealloc %made : memref<?xf32>
       return %a, %b, %c : f32, f32, f32
     }`,
    {
      imports: {
        fill({ data, shape }) {
          kept = data.fill(shape[0]);
          return [Float32Array.of(5, 6), 7];
        },
      },
    },
  );
  assert.deepEqual(functions.run(), [2, 6, 7]);
  assert.equal(kept.length, 0);
});

test("a callback may give its argument other data, and return it", async () => {
  const { functions } = await compile<any>(
    `func.func private @swap(memref<2xf32>) -> memref<2xf32> attributes {llvm.emit_c_interface}
     func.func @run() -> f32 {
       %c1 = arith.constant 1 : index
       %local = memref.alloca() : memref<2xf32>
       %made = call @swap(%local) : (memref<2xf32>) -> memref<2xf32>
       %x = memref.load %made[%c1] : memref<2xf32>
       memref.dealloc %made : memref<2xf32>
       return %x : f32
     }`,
    { imports: { swap: (view) => Object.assign(view, { data: Float32Array.of(5, 6) }) } },
  );
  assert.equal(functions.run(), 6);
});

test("a callback replaces the C library's function of the same name", async () => {
  const source = `func.func private @exp(f64) -> f64
    func.func @run() -> f64 {
      %zero = arith.constant 0.0 : f64
      %y = call @exp(%zero) : (f64) -> f64
      return %y : f64
    }`;
  assert.equal((await compile(source)).functions.run(), 1);
  assert.equal((await compile(source, { imports: { exp: () => 42 } })).functions.run(), 42);
});

test("a shared library supplies a function", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "imports-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const library = join(folder, "libstep.so");
  execFileSync("cc", ["-shared", "-xc", "-", "-o", library], { input: "int step(int x) { return 3 * x; }" });
  assert.equal((await compile(TWICE, { sharedLibraries: [library] })).functions.twice(2), 18);
});

test("a missing function is named when compiling", async () => {
  await assert.rejects(
    compile(TWICE.replaceAll("@step", "@nowhere"), { fileName: "twice.mlir" }),
    (error) =>
      error instanceof CompileError && error.message.startsWith("twice.mlir:1:1: error: @nowhere is used, but"),
  );
});

test("each module keeps its own callbacks", async () => {
  const modules = await Promise.all([1, 10].map((n) => compile(TWICE, { imports: { step: (x: number) => x + n } })));
  assert.deepEqual(
    modules.map(({ functions }) => functions.twice(0)),
    [2, 20],
  );
});
