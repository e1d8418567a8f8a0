import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, toLLVMModule } from "../../../../src/index.ts";

const SOURCE = `
  !any = memref<?x?xi32, strided<[?, ?], offset: ?>>
  func.func @copy(%from: !any, %to: !any) {
    memref.copy %from, %to : !any to !any
    return
  }`;

test("a copy with dynamic strides can move rows", () => {
  for (const optLevel of [0, 2]) {
    const { module, dispose } = toLLVMModule(SOURCE, { optLevel });
    assert.equal(module.print().includes("llvm.memmove"), optLevel === 2);
    dispose();
  }
});

test("a copy gives what it gives at -O0, whatever its strides and overlap", async () => {
  const modules = [await compile(SOURCE, { optLevel: 0 }), await compile(SOURCE)];
  // biome-ignore format: a table
  const strides = [[20, 1], [13, 1], [1, 5], [30, 2], [3, 1], [-20, 1]];
  for (const rows of [0, 1, 5])
    for (const from of strides)
      for (const to of strides)
        for (const offset of [197, 200, 201, 220, 600]) {
          const [expected, actual] = modules.map(({ functions }) => {
            const data = Int32Array.from({ length: 800 }, (_, i) => i);
            const shape = [rows, 13];
            functions.copy({ data, shape, stride: from, offset: 200 }, { data, shape, stride: to, offset });
            return data;
          });
          assert.deepEqual(actual, expected, `${rows} rows, strides ${from} to ${to}, offset ${offset}`);
        }
});
