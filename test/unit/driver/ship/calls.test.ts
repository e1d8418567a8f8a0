// A shipped folder's functions do what those of `compile` do.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { CompileError, compile } from "../../../../src/index.ts";
import { KERNELS, run, scriptFor, ship } from "./folders.ts";

const COUNTER = `memref.global "private" @count : memref<i32> = dense<0>
  func.func @next() -> i32 {
    %cell = memref.get_global @count : memref<i32>
    %old = memref.load %cell[] : memref<i32>
    %one = arith.constant 1 : i32
    %new = arith.addi %old, %one : i32
    memref.store %new, %cell[] : memref<i32>
    return %new : i32
  }`;

const FAULTY = `func.func @at(%m: memref<?xi64>, %i: index) -> i64 {
    %v = memref.load %m[%i] : memref<?xi64>
    return %v : i64
  }
  func.func @stale() -> f32 {
    %m = memref.alloc() : memref<f32>
    memref.dealloc %m : memref<f32>
    %v = memref.load %m[] : memref<f32>
    return %v : f32
  }
  func.func private @abort()
  func.func @quit() {
    call @abort() : () -> ()
    return
  }
  func.func @wide(%x: i128) {
    return
  }`;

function thrownBy(call) {
  try {
    call();
  } catch (error) {
    return { ...error, message: error.message };
  }
  assert.fail("nothing was thrown");
}

for (const target of ["native", "wasm32"])
  describe(target, () => {
    test("values, views, callbacks and async calls", async () => {
      const { load } = await ship(readFileSync(KERNELS), { target });
      const rows: number[] = [];
      const kernels = await load({ imports: { progress: (row) => rows.push(row) } });
      const { saxpy, row_sums } = kernels.functions;
      assert.equal(kernels.target, target);
      const y = new Float32Array(6).fill(10);
      saxpy(2, Float32Array.of(1, 2, 3, 4, 5, 6), y);
      assert.deepEqual(y, Float32Array.of(12, 14, 16, 18, 20, 22));
      const sums = await row_sums.async({ data: y, shape: [2, 3], stride: [1, 2] });
      assert.deepEqual([sums.data, rows], [Float32Array.of(48, 54), [0, 1]]);
      kernels[Symbol.dispose]();
      assert.throws(() => saxpy(2, y, y), /@saxpy cannot be called: its module has been disposed/);
      await assert.rejects(load(), { name: "TypeError", message: "the import 'progress' must be a function" });
    });

    test("faults and refusals are the same as under compile", async () => {
      const options = { checked: true, fileName: "faulty.mlir", target };
      const { load, ProgramFault } = await ship(FAULTY, options);
      const [shipped, compiled] = [(await load()).functions, (await compile(FAULTY, options)).functions];
      const data = BigInt64Array.of(7n, 8n);
      const calls = [(f) => f.at(data, 2), (f) => f.stale(), (f) => f.quit(), (f) => f.wide(1n), (f) => f.at([7n], 0)];
      for (const call of calls)
        assert.deepEqual(
          thrownBy(() => call(shipped)),
          thrownBy(() => call(compiled)),
        );
      await assert.rejects(shipped.at.async(data, -1), (error) => error instanceof ProgramFault && error.line === 2);
      assert.equal(shipped.at(data, 1), 8n);
    });

    test("linalg ops are guarded by default", async () => {
      const { load } = await ship(
        `func.func @copy(%a: memref<?xf32>, %b: memref<?xf32>) {
          linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%b : memref<?xf32>)
          return
        }`,
        { target },
      );
      const { copy } = (await load()).functions;
      assert.throws(() => copy(new Float32Array(9), new Float32Array(2)), { name: "ProgramFault" });
    });

    test("each load has globals of its own", async () => {
      const { load } = await ship(COUNTER, { target });
      const [a, b] = await Promise.all([load(), load()]);
      assert.deepEqual([a.functions.next(), a.functions.next(), b.functions.next()], [1, 2, 1]);
    });

    test("checked code warns of a leak once, when it is disposed", async () => {
      const leaky = "func.func @leak() {\n %m = memref.alloc() : memref<4xf32>\n return\n }";
      const { folder } = await ship(leaky, { target, checked: true });
      const code = "const k = await load(); k.functions.leak(); console.error('-'); k.dispose()";
      assert.match(run(process.execPath, scriptFor(folder, code)).stderr, /^-\n[^\n]*:2:\d+: warning:(?!.*warning)/s);
    });

    test("an import takes the place of a library's function, only where it is given", async () => {
      const { load } = await ship(
        `func.func private @log(f64) -> f64
        func.func private @toString(f64) -> f64
        func.func private @unused()
        func.func @logs(%x: f64) -> (f64, f64, f64) {
          %a = call @log(%x) : (f64) -> f64
          %b = math.log %x : f64
          %c = call @toString(%x) : (f64) -> f64
          return %a, %b, %c : f64, f64, f64
        }`,
        { target },
      );
      const imports = { toString: (x) => -x };
      assert.deepEqual((await load({ imports: { ...imports, log: () => 5 } })).functions.logs(1), [5, 0, -1]);
      assert.deepEqual((await load({ imports })).functions.logs(1), [0, 0, -1]);
      await assert.rejects(load({ imports: {} }), /the import 'toString' must be a function/);
    });

    test("large constants and functions may have names that Node.js exports", async () => {
      const values = Array.from({ length: 2000 }, (_, i) => 3 * i);
      const { load } = await ship(
        `memref.global constant @inflate : memref<2000xi32> = dense<[${values}]>
        memref.global @deflate : memref<i32> = dense<5>
        func.func @crc32(%i: index) -> (i32, i32) {
          %table = memref.get_global @inflate : memref<2000xi32>
          %cell = memref.get_global @deflate : memref<i32>
          %a = memref.load %table[%i] : memref<2000xi32>
          %b = memref.load %cell[] : memref<i32>
          return %a, %b : i32, i32
        }`,
        { target },
      );
      assert.deepEqual((await load()).functions.crc32(1999), [5997, 5]);
    });

    test("printing keeps its order among the application's", async () => {
      const { folder } = await ship(
        `func.func private @printMemrefF32(memref<*xf32>) attributes { llvm.emit_c_interface }
        func.func @show(%n: i32, %m: memref<*xf32>) {
          vector.print %n : i32
          call @printMemrefF32(%m) : (memref<*xf32>) -> ()
          return
        }`,
        { target },
      );
      const code = "console.log(1); (await load()).functions.show(2, Float32Array.of(3)); console.log(4)";
      assert.match(run(process.execPath, scriptFor(folder, code)).stdout, /^1\n2\nUnranked Memref.*\n\[3\]\n4\n$/);
    });

    test("what nothing can define is an error at its declaration", async () => {
      const source = `func.func private @big(i128)
        func.func @f(%x: i128) {
          call @big(%x) : (i128) -> ()
          return
        }`;
      await assert.rejects(ship(source, { target }), /<string>:1:1: error: @big cannot be a callback/);
      const global = `memref.global @elsewhere : memref<i32>
        func.func @f() -> memref<i32> {
          %m = memref.get_global @elsewhere : memref<i32>
          return %m : memref<i32>
        }`;
      await assert.rejects(ship(global, { target }), (e) => e instanceof CompileError && /@elsewhere/.test(e.message));
    });
  });

test("a disposed module leaves no file open", async () => {
  const { load } = await ship(COUNTER);
  (await load()).dispose();
  const before = readdirSync("/proc/self/fd").length;
  for (let i = 0; i < 200; i++) {
    const kernels = await load();
    assert.equal(kernels.functions.next(), 1);
    kernels.dispose();
  }
  assert.ok(readdirSync("/proc/self/fd").length <= before + 2);
});
