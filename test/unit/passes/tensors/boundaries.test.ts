// Tensors as JavaScript passes and gets them, and the ops of a user's dialect.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as api from "../../../../src/core.ts";
import { runScript } from "../../host/scripts.ts";

const SOURCE = `
func.func @f(%a: tensor<?xf32>, %b: tensor<?xf32> {bufferization.writable = true})
    -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %p = linalg.add ins(%a, %a : tensor<?xf32>, tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  %q = linalg.add ins(%p, %b : tensor<?xf32>, tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return %a, %p, %p, %q : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}`;

function printedBy(code: string) {
  const { stdout, stderr } = runScript(`const { f } = (await compile(${JSON.stringify(SOURCE)})).functions; ${code}`);
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

test("only a writable argument is written, and each result has a buffer of its own", () => {
  const { a, results, buffers } = printedBy(`
    const [a, b] = [Float32Array.of(1, 2), Float32Array.of(10, 20)];
    const results = f(a, b).map(({ data }) => data);
    const buffers = new Set([a, b, ...results].map(({ buffer }) => buffer)).size;
    console.log(JSON.stringify({ a: [...a], results: results.map((data) => data.join()), buffers }));`);
  assert.deepEqual({ a, results, buffers }, { a: [1, 2], results: ["1,2", "2,4", "2,4", "12,24"], buffers: 6 });
});

test("memory stays flat over 10,000 calls", () => {
  // One buffer lost in each call would come to 640 MB.
  const growth = printedBy(`
    const [a, b] = [new Float32Array(16384), new Float32Array(16384)];
    const after = async (calls) => {
      for (let i = 0; i < calls; i++) if (f(a, b) && i % 100 === 0) await new Promise(setImmediate);
      return process.memoryUsage.rss();
    };
    const before = await after(1000);
    console.log((await after(10000)) - before);`);
  assert.ok(growth < 200e6, `memory grew by ${growth} bytes`);
});

test("an op of another dialect is bufferized as it says", () => {
  const BumpOp = api.defineOp("own.bump", {
    operands: { dest: api.anyType },
    results: { result: api.anyType },
    effects: [],
  });
  api.DestinationLike.implement(BumpOp, ({ op }) => ({ destinations: op.operandUses }));
  api.Bufferizable.implement(BumpOp, (bump) => ({
    access: api.destinationAccess,
    rewrite(b) {
      const lhs = b.value(api.memref.LoadOp, { memref: bump.dest, indices: [] });
      b.create(api.memref.StoreOp, {
        value: b.value(api.arith.AddIOp, { lhs, rhs: lhs }),
        memref: bump.dest,
        indices: [],
      });
      b.replace(bump, bump.dest);
    },
  }));
  const context = new api.Context({ dialects: [...api.standardDialects, api.defineDialect("own", { ops: [BumpOp] })] });
  const module = api.parseModule(
    context,
    `func.func @f(%t: tensor<i32>) -> tensor<i32> {
      %a = "own.bump"(%t) : (tensor<i32>) -> tensor<i32>
      %b = "own.bump"(%a) : (tensor<i32>) -> tensor<i32>
      return %b : tensor<i32>
    }`,
  );
  api.standardPasses
    .find(({ passName }) => passName === "tensors-to-buffers")?.()
    .run(module);
  assert.equal(
    api
      .print(module)
      .match(/(?<=memref\.)\w+/g)
      ?.join(" "),
    "alloc copy load store load store",
  );
});
