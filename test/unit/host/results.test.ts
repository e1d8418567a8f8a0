import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../../src/index.ts";

const BACKWARDS = "memref<2xi32, strided<[-2], offset: 3>>";

const kernels = await compile<any>(`
  memref.global constant @table : memref<3xi32> = dense<[4, 5, 6]>
  func.func @iota(%n: index) -> memref<?xi32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %m = memref.alloc(%n) {alignment = 64} : memref<?xi32>
    scf.for %i = %c0 to %n step %c1 {
      %v = arith.index_cast %i : index to i32
      memref.store %v, %m[%i] : memref<?xi32>
    }
    return %m : memref<?xi32>
  }
  func.func @backwards(%m: memref<?xi32>) -> ${BACKWARDS} {
    %view = memref.reinterpret_cast %m to offset: [3], sizes: [2], strides: [-2] : memref<?xi32> to ${BACKWARDS}
    return %view : ${BACKWARDS}
  }
  func.func @aliases(%n: index) -> (memref<?xi32>, ${BACKWARDS}, memref<*xi32>) {
    %m = call @iota(%n) : (index) -> memref<?xi32>
    %view = call @backwards(%m) : (memref<?xi32>) -> ${BACKWARDS}
    %unranked = memref.cast %m : memref<?xi32> to memref<*xi32>
    return %m, %view, %unranked : memref<?xi32>, ${BACKWARDS}, memref<*xi32>
  }
  func.func @floats(%bytes: memref<12xi8>) -> memref<2xf32> {
    %c4 = arith.constant 4 : index
    %view = memref.view %bytes[%c4][] : memref<12xi8> to memref<2xf32>
    return %view : memref<2xf32>
  }
  func.func @global() -> memref<3xi32> {
    %table = memref.get_global @table : memref<3xi32>
    return %table : memref<3xi32>
  }
`);
const f = kernels.functions;

const elements = ({ data, shape, stride, offset }) =>
  Array.from({ length: shape[0] }, (_, i) => data[offset + i * stride[0]]);

test("a new memref comes as data, shape, stride and offset", () => {
  assert.deepEqual(f.iota(3), { data: Int32Array.of(0, 1, 2), shape: [3], stride: [1], offset: 0 });
  assert.deepEqual(f.iota(0), { data: new Int32Array(0), shape: [0], stride: [1], offset: 0 });
});

test("results in one allocation still alias, and it is freed once", () => {
  const [whole, view, unranked] = f.aliases(5);
  assert.deepEqual(elements(view), [3, 1]);
  whole.data[3] = 9;
  assert.deepEqual([view, unranked].map(elements), [
    [9, 1],
    [0, 1, 2, 9, 4],
  ]);
});

test("a view of an argument is not copied", () => {
  const data = Int32Array.of(0, 10, 20, 30, 40).subarray(1);
  const view = f.backwards(data);
  assert.equal(view.data, data);
  assert.deepEqual(elements(view), [40, 20]);

  const floats = Float32Array.of(1, 2, 3);
  f.floats(new Uint8Array(floats.buffer)).data[1] = 7;
  assert.deepEqual([...floats], [1, 2, 7]);
});

test("results are freed without waiting for the event loop", () => {
  const before = process.memoryUsage.rss();
  for (let i = 0; i < 500; i++) f.iota(1 << 18);
  assert.ok(process.memoryUsage.rss() - before < 250 << 20, "500 results of 1 MiB should not all be kept");
});

test("a global is copied and not freed, and results outlive their module", () => {
  f.global().data[0] = 0;
  const [table, fresh] = [f.global(), f.iota(2)];
  kernels.dispose();
  assert.deepEqual([table, fresh].map(elements), [
    [4, 5, 6],
    [0, 1],
  ]);
});

test("a view's strides have two spellings, which must agree", async () => {
  const type = "memref<?xi32, strided<[?], offset: ?>>";
  const { same } = (await compile<any>(`func.func @same(%m: ${type}) -> ${type} { return %m : ${type} }`)).functions;
  const view = { data: Int32Array.of(0, 1, 2, 3), shape: [2], strides: [3] };
  assert.deepEqual(elements(same(view)), [0, 3]);
  assert.deepEqual(elements(same({ ...view, stride: [3] })), [0, 3]);
  assert.throws(() => same({ ...view, stride: [1] }), /has the stride \[1\], but the strides \[3\]/);
});
