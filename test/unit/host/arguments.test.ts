import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import ndarray from "ndarray";
import { compile } from "../../../src/index.ts";

const SCALARS = ["i1", "i5", "i8", "i32", "i40", "i64", "index", "f16", "bf16", "f32", "f64", "i128", "!llvm.ptr"];
const ANY_2D = "memref<?x?xf32, strided<[?, ?], offset: ?>>";

const identity = (name: string, type: string) => `func.func @"${name}"(%x: ${type}) -> ${type} { return %x : ${type} }`;
const loader = (name: string, type: string) => `
  func.func @${name}(%m: ${type}, %i: index, %j: index) -> f32 {
    %v = memref.load %m[%i, %j] : ${type}
    return %v : f32
  }`;

const { functions: f } = await compile<any>(`
  ${SCALARS.map((type) => identity(type, type)).join("\n")}
  ${identity("lanes", "vector<2x2xi32>")}
  ${loader("any", ANY_2D)}
  ${loader("dense", "memref<?x?xf32>")}
  ${loader("fixed", "memref<2x3xf32>")}
  ${loader("padded", "memref<2x2xf32, strided<[3, 1], offset: 1>>")}
  func.func @increment(%from: memref<?xi32>, %to: memref<?xi32> {my.role = "output"}) attributes {my.flag} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    %n = memref.dim %from, %c0 : memref<?xi32>
    scf.for %i = %c0 to %n step %c1 {
      %v = memref.load %from[%i] : memref<?xi32>
      %w = arith.addi %v, %one : i32
      memref.store %w, %to[%i] : memref<?xi32>
    }
    return
  }
  func.func @unranked(%m: memref<*xf32>) -> (index, f32) {
    %c1 = arith.constant 1 : index
    %rank = memref.rank %m : memref<*xf32>
    %ranked = memref.cast %m : memref<*xf32> to ${ANY_2D}
    %v = memref.load %ranked[%c1, %c1] : ${ANY_2D}
    return %rank, %v : index, f32
  }
  func.func @mix(%a: i8, %b: f64, %c: i64, %d: f32) -> (f32, i64, f64, i8) {
    return %d, %c, %b, %a : f32, i64, f64, i8
  }
  func.func @release(%m: memref<f32>) {
    memref.dealloc %m : memref<f32>
    return
  }
  func.func private @hidden() { return }
`);

const six = () => Float32Array.of(0, 1, 2, 3, 4, 5);

test("scalars keep their values", () => {
  const cases = {
    i1: [true, false],
    i5: [-16, 15],
    i8: [-128, 127],
    i32: [-(2 ** 31), 2 ** 31 - 1],
    i40: [-(2n ** 39n), 5n],
    i64: [-(2n ** 63n), 2n ** 63n - 1n],
    index: [-1, 2 ** 53 - 1, -(2 ** 40), 2n ** 62n + 1n],
    f16: [-1.5, 65504],
    bf16: [2 ** 100],
    f32: [-0, 0.5, Number.NaN],
    f64: [0.1, Number.NEGATIVE_INFINITY],
    "!llvm.ptr": [2n ** 63n],
  };
  for (const [type, values] of Object.entries(cases)) for (const value of values) assert.equal(f[type](value), value);
  assert.equal(f.i8(255), -1);
  assert.deepEqual(f.lanes([1, -2, 3, 4]), [1, -2, 3, 4]);
  assert.deepEqual(f.mix(-3, 0.1, 2n ** 60n, 1.5), [1.5, 2n ** 60n, 0.1, -3]);
});

test("a scalar that does not fit is refused", () => {
  assert.throws(
    () => f.i8(256),
    /^TypeError: argument #0 \(%x: i8\) of @i8 must be an integer from -128 to 255, but is 256$/,
  );
  assert.throws(() => f.i64(1), /must be a bigint/);
  assert.throws(() => f.index(1.5), /must be an integer, but is 1.5/);
  assert.throws(() => f.f32("1"), /must be a number, but is a string/);
  assert.throws(() => f.lanes([1]), /must be an array of length 4/);
  assert.throws(() => f.f32(), /@f32 takes 1 argument, but got 0/);
  assert.throws(() => f.i128(1n), /@i128 cannot be called: JavaScript has no form for its argument #0/);
});

test("typed arrays are not copied", () => {
  const all = new Int32Array(new SharedArrayBuffer(24));
  f.increment(Uint32Array.of(7, 8), all.subarray(3));
  assert.deepEqual([...all], [0, 0, 0, 8, 9, 0]);
  f.increment(new Int32Array(0), new Int32Array(0));
  assert.equal(f.fixed(six(), 1, 2), 5);
  assert.equal(f.fixed(runInNewContext("Float32Array.of(0, 1, 2, 3, 4, 5)"), 1, 0), 3);
});

test("arguments may overlap", () => {
  const all = new Int32Array(100);
  f.increment(all.subarray(0, 99), all.subarray(1));
  assert.deepEqual([...all], [...all.keys()]);
});

test("the ndarray package's arrays work as they are", () => {
  const matrix = ndarray(
    Float32Array.from({ length: 12 }, (_, i) => i),
    [3, 4],
  );
  const views = [
    matrix,
    matrix.transpose(1, 0),
    matrix.step(-1, -2),
    matrix.lo(1, 1).hi(2, 2),
    ndarray(six(), [2, 3], [0, 2]),
  ];
  for (const view of views) {
    for (let i = 0; i < view.shape[0]; i++)
      for (let j = 0; j < view.shape[1]; j++) assert.equal(f.any(view, i, j), view.get(i, j));
    assert.deepEqual(f.unranked(view), [2, view.get(1, 1)]);
  }
  assert.equal(f.dense(matrix.lo(1, 0), 1, 2), 10);
  assert.equal(f.padded(ndarray(six(), [2, 3]).lo(0, 1), 1, 1), 5);
});

test("a memref that contradicts its type or its buffer is refused", () => {
  const refused = (name: string, value: unknown, message: RegExp) =>
    assert.throws(
      () => f[name](value, 0, 0),
      (error) =>
        error instanceof TypeError && error.message.startsWith("argument #0 (%m: ") && message.test(error.message),
    );
  const data = six();
  refused("fixed", new Float64Array(6), /must be a Float32Array, but is a Float64Array$/);
  refused("fixed", [1, 2, 3, 4, 5, 6], /but is an Array$/);
  refused("padded", new Float32Array(4), /must have the stride \[3, 1\]/);
  refused("fixed", null, /but is null$/);
  refused("fixed", new Float32Array(5), /must have 6 elements, but has 5$/);
  refused("fixed", { data, shape: [3, 2] }, /must have the size 2 in dimension 0/);
  refused("dense", data, /tells its shape/);
  refused("dense", { data: new Int32Array(6), shape: [2, 3] }, /has data that must be a Float32Array/);
  refused("dense", { data, shape: [6] }, /must have rank 2/);
  refused("dense", { data, shape: [2, -3] }, /none of them negative/);
  refused("dense", { data, shape: [2, 3], stride: [1, 2] }, /must have the stride \[3, 1\], but has \[1, 2\]$/);
  refused("padded", { data, shape: [2, 2], stride: [3, 1], offset: 0 }, /must have the offset 1, but has 0$/);
  refused("any", { data, shape: [2, 3], stride: [3] }, /stride that is an array of 2 integers/);
  refused("any", { data, shape: [2, 3], offset: 0.5 }, /offset that must be an integer/);
  refused("any", { data, shape: [2, 3], offset: 1 }, /reaches element 6, outside its data of 6 elements$/);
  refused("any", { data, shape: [2, 3], stride: [-3, 1], offset: 2 }, /reaches element -1/);
  structuredClone(data.buffer, { transfer: [data.buffer] });
  refused("any", { data, shape: [2, 3] }, /outside its data of 0 elements$/);
});

test("deallocating an argument leaves it alone", () => {
  const cell = Float32Array.of(3);
  f.release(cell);
  assert.equal(cell[0], 3);
});

test("a function shows its signature, and a private one is not there", () => {
  const { name, arguments: inputs, results, attributes } = f.increment.signature;
  assert.deepEqual([name, results, String(attributes)], ["increment", [], "{my.flag}"]);
  assert.deepEqual(
    inputs.map(({ name, type, attributes }) => `${name} ${type} ${attributes}`),
    ["from memref<?xi32> {}", 'to memref<?xi32> {my.role = "output"}'],
  );
  assert.equal("hidden" in f || "toString" in f, false);
});
