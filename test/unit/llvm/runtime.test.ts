import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { loadKoffi } from "../../../src/llvm/ffi.ts";
import { runtimePath } from "../../../src/llvm/runtime.ts";

const koffi = loadKoffi();
const runtime = koffi.load(runtimePath("shared"));

/** Keeps alive the arrays that only native memory points at. */
const pinned: unknown[] = [];

function addressOf(array: NodeJS.TypedArray) {
  pinned.push(array.buffer);
  return koffi.address(array);
}

function ranked(data: NodeJS.TypedArray, offset: number, sizes: number[], strides: number[]) {
  return BigInt64Array.of(0n, addressOf(data), ...[offset, ...sizes, ...strides].map(BigInt));
}

function unranked(...args: Parameters<typeof ranked>) {
  return BigInt64Array.of(BigInt(args[2].length), addressOf(ranked(...args)));
}

/** What the statements print, through a pipe, in a process where `lib` is the runtime. */
function printed(statements: string) {
  const source = (file: string) => JSON.stringify(new URL(`../../../src/llvm/${file}`, import.meta.url).href);
  const program = `
    import { loadKoffi } from ${source("ffi.ts")};
    import { runtimePath } from ${source("runtime.ts")};
    const koffi = loadKoffi(), lib = koffi.load(runtimePath("shared"));
    process.stdout.write("");
    lib.func("memrefCall", "int", [koffi.pointer(koffi.proto("void", [])), "void *", "bool"])(() => { ${statements} }, null, true);`;
  const args = ["--import", "tsx", "--input-type=module", "-e", program];
  return execFileSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 24 });
}

test("memrefCopy follows offsets and strides", () => {
  const copy = runtime.func("void memrefCopy(int64, void *, void *)");
  const source = Int32Array.of(0, 1, 2, 3, 4, 5, 6, 7);
  const copied = (offset: number, sizes: number[], strides: number[], targetStrides: number[]) => {
    const target = new Int32Array(4).fill(-1);
    copy(4, unranked(source, offset, sizes, strides), unranked(target, 0, sizes, targetStrides));
    return [...target];
  };
  assert.deepEqual(copied(2, [2, 2], [2, 1], [2, 1]), [2, 3, 4, 5]);
  assert.deepEqual(copied(1, [2, 2], [4, 1], [2, 1]), [1, 2, 5, 6]);
  assert.deepEqual(copied(7, [2, 2], [-1, -4], [2, 1]), [7, 3, 6, 2]);
  assert.deepEqual(copied(5, [], [], []), [5, -1, -1, -1]);
  assert.deepEqual(copied(0, [0, 2], [2, 1], [2, 1]), [-1, -1, -1, -1]);
});

test("verifyMemRef allows a relative error of one in a million for f32", () => {
  const verify = runtime.func("int64 _mlir_ciface_verifyMemRefF32(void *, void *)");
  const memref = (...values: number[]) => unranked(Float32Array.from(values), 0, [values.length], [1]);
  assert.equal(verify(memref(1, 1000), memref(1, 1000.0005)), 0);
  assert.equal(verify(memref(1, 1000), memref(1, 1000.002)), 1);
});

test("the generator is MT19937, and stdSort undoes a shuffle", () => {
  const generator = runtime.func("void *rtsrand(uint64)")(5489);
  const next = runtime.func("uint64 rtrand(void *, uint64)");
  // The value that the C++ standard gives for the 10,000th draw.
  assert.equal(Array.from({ length: 10000 }, () => next(generator, 2 ** 32 - 1)).at(-1), 4123659995);

  const values = new BigInt64Array(20);
  const inOrder = values.map((_, i) => BigInt(i));
  runtime.func("void _mlir_ciface_shuffle(void *, void *)")(ranked(values, 0, [20], [1]), generator);
  assert.notDeepEqual(values, inOrder);
  runtime.func("void _mlir_ciface_stdSortI64(uint64, void *)")(20, ranked(values, 0, [20], [1]));
  assert.deepEqual(values, inOrder);
  runtime.func("void rtdrand(void *)")(generator);
});

test("bf16 rounds to nearest even", () => {
  const narrow = runtime.func("float __truncdfbf2(double)");
  const bits = (x: number) => new Uint16Array(Float32Array.of(narrow(x)).buffer)[0];
  assert.deepEqual([1, 257, 259, 257.0000001, -1e39, 2 ** -133].map(bits), [0x3f80, 0x4380, 0x4382, 0x4381, 0xff80, 1]);
});

test("printed text is complete, even when it overfills a pipe", () => {
  const output = printed(`
    const data = new Float32Array(new ArrayBuffer(16));
    data.set([1.5, -0, 1234567, 4]);
    const print = lib.func("void printMemrefF32(int64, void *)");
    print(2, BigInt64Array.of(0n, koffi.address(data), 0n, 2n, 2n, 1n, 2n));
    print(1, BigInt64Array.of(0n, koffi.address(data), 0n, 0n, 1n));
    lib.func("void printF16(uint16)")(0x3555);
    lib.func("void printString(const char *)")("x".repeat(4e6));`);
  assert.equal(
    output.replace(/0x\w+/g, "ADDRESS").replace(/x+$/, (run) => ` and ${run.length} more`),
    "Unranked Memref base@ = ADDRESS rank = 2 offset = 0 sizes = [2, 2] strides = [1, 2] data = \n" +
      "[[1.5,   1.23457e+06], \n [-0,   4]]\n" +
      "Unranked Memref base@ = ADDRESS rank = 1 offset = 0 sizes = [0] strides = [1] data = \n[]\n" +
      "0.333252 and 4000000 more",
  );
});
