// What is particular to calls of WebAssembly: its own memory, its 32 bits, and its traps.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compile, emit, NativeFault } from "../../../src/index.ts";

const SOURCE = `
func.func @running_sum(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %from, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    %a = affine.load %from[%i] : memref<?xi32>
    %b = affine.load %to[%i] : memref<?xi32>
    %sum = arith.addi %a, %b : i32
    affine.store %sum, %to[%i] : memref<?xi32>
  }
  return
}
func.func @address(%m: memref<?xi32>) -> index {
  %address = memref.extract_aligned_pointer_as_index %m : memref<?xi32> -> index
  return %address : index
}
func.func @exchange(%m: memref<?xindex>, %i: index) -> index {
  %old = memref.load %m[%i] : memref<?xindex>
  memref.store %i, %m[%i] : memref<?xindex>
  return %old : index
}
func.func @quotient(%a: i32, %b: i32) -> i32 {
  %q = arith.divsi %a, %b : i32
  return %q : i32
}
func.func @deep(%n: f64) -> f64 {
  %r = call @deep(%n) : (f64) -> f64
  %s = math.sin %r : f64
  return %s : f64
}
func.func @fresh(%n: index) -> memref<?xf64> {
  %m = memref.alloc(%n) : memref<?xf64>
  return %m : memref<?xf64>
}`;

const wasm = (source = SOURCE, options = {}) => compile(source, { target: "wasm32", ...options });

test("arguments that overlap are one memory, as they are natively", async () => {
  using native = await compile(SOURCE);
  using module = await wasm();
  for (const shift of [0, 1, 3, 40, 64]) {
    const [expected, actual] = [native, module].map(({ functions }) => {
      const data = Int32Array.from({ length: 128 }, (_, i) => i);
      functions.running_sum(data.subarray(0, 64), data.subarray(shift, shift + 64));
      return data;
    });
    assert.deepEqual(actual, expected);
  }
});

test("an allocated array is not copied, and outlives a growth of the memory", async () => {
  using module = await wasm();
  const { address, running_sum } = module.functions;
  const ones = module.allocate(Int32Array, 3);
  const early = ones.data.fill(1);
  assert.equal(address(ones), early.byteOffset);

  module.allocate(Uint8Array, 64 << 20);
  assert.throws(() => address(early), /was emptied when WebAssembly's memory grew/);
  running_sum(ones, ones);
  assert.deepEqual([...ones.data], [2, 2, 2]);
  ones.free();
  assert.equal(ones.data.length, 0);
});

test("indices have their usual form in JavaScript, and must fit 32 bits", async () => {
  using module = await wasm();
  const { exchange, fresh } = module.functions;
  const indices = BigInt64Array.of(5n, -6n);
  assert.deepEqual([exchange(indices, 1), [...indices]], [-6, [5n, 1n]]);
  assert.throws(() => exchange(indices, 2 ** 31), /must be an integer from -2147483648 to 2147483647/);
  assert.throws(() => exchange(BigInt64Array.of(1n << 40n), 0), /an index has only 32 bits/);
  for (const count of [2 ** 29 + 1, 2 ** 28 - 2]) assert.throws(() => fresh(count), { kind: "out_of_memory" });
  await assert.rejects(
    wasm("func.func private @f(memref<65536x65536xi8>)\nfunc.func @g(%m: memref<65536x65536xi8>) { return }"),
    /only 32 bits/,
  );
});

test("a trap is an exception, after which the module still works", async () => {
  using module = await wasm(SOURCE, { optLevel: 0 });
  const { quotient, deep } = module.functions;
  for (let round = 0; round < 3; round++) {
    assert.throws(
      () => quotient(1, 0),
      (error) => error instanceof NativeFault && /a trap/.test(error.message),
    );
    assert.throws(() => deep(1), /a stack overflow/);
    assert.equal(quotient(6, 3), 2);
  }
});

test("a shared library is a module for any host, with the C interfaces", async () => {
  const { code } = await emit(SOURCE, "shared", { target: "wasm32" });
  const { instance } = await WebAssembly.instantiate(code, {
    wasi_snapshot_preview1: new Proxy({}, { get: () => () => 0 }),
  });
  assert.equal(instance.exports._mlir_ciface_quotient(6, 3), 2);
});

test("the runtime's archive was made from today's sources", () => {
  const read = (path) => readFileSync(new URL(`../../../native/runtime/${path}`, import.meta.url));
  for (const [, digest, path] of String(read("wasm32/sources.sha256")).matchAll(/(\w+) +(\S+)/g))
    assert.equal(createHash("sha256").update(read(path)).digest("hex"), digest, "run scripts/build-wasm-runtime.sh");
});
