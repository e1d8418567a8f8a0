import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as arith from "../../../../src/dialects/arith/index.ts";
import * as func from "../../../../src/dialects/func/index.ts";
import * as memref from "../../../../src/dialects/memref/index.ts";
import * as scf from "../../../../src/dialects/scf/index.ts";
import { standardDialects } from "../../../../src/driver/standard.ts";
import { compile } from "../../../../src/index.ts";
import { Builder, Context, MemRefType, parseModule, print, verify } from "../../../../src/ir/index.ts";
import { canonicalize } from "../../../../src/passes/simplify/canonicalize.ts";
import { ViewChain } from "./view-chain.ts";

const STEPS = ["subview", "transpose", "expand", "collapse", "cast", "copy"] as const;

const SKELETON = `
  func.func @gather(%buffer: memref<4x6x4xi32>, %out: memref<?xi32>, %zero: index) -> index {
    return %zero : index
  }`;

/** A function that writes the elements of a view to `%out` and returns their number; and what they should be. */
function gatherThrough(steps: readonly (typeof STEPS)[number][], rolls: readonly number[]) {
  const module = parseModule(new Context({ dialects: standardDialects }), SKELETON);
  const body = module.regions[0].entry.ops[0].regions[0].entry;
  const [buffer, out, zero] = body.arguments;
  const exit = func.ReturnOp.match(body.last);
  assert(exit && buffer.is(MemRefType));
  const b = Builder.before(exit.op);
  let next = 0;
  const chain = new ViewChain(b, (bound) => rolls[next++ % rolls.length] % bound, buffer, zero);
  for (const step of steps) chain[step]();

  const { view } = chain;
  const one = arith.constantIndex(b, 1);
  const ranges = view.type.shape.map((_, dim) => ({
    lowerBound: zero,
    upperBound: memref.dimValue(b, view, dim),
    step: one,
  }));
  exit.operands = scf.buildLoopNest(
    b,
    ranges,
    (indices, [position]) => {
      const value = b.value(memref.LoadOp, { memref: view, indices });
      b.create(memref.StoreOp, { value, memref: out, indices: [position] });
      return [b.value(arith.AddIOp, { lhs: position, rhs: one })];
    },
    [zero],
  );
  return { module, expected: chain.elements.map((element) => element.value) };
}

test("a chain of views shows the right elements, before and after canonicalisation", async () => {
  const steps = fc.array(fc.constantFrom(...STEPS), { minLength: 1, maxLength: 7, size: "max" });
  const rolls = fc.array(fc.noBias(fc.nat(419)), { minLength: 61, maxLength: 61 });
  const property = fc.asyncProperty(steps, rolls, async (chosen, numbers) => {
    const { module, expected } = gatherThrough(chosen, numbers);
    for (const prepare of [verify, canonicalize().run]) {
      prepare(module);
      const compiled = await compile(module, { optLevel: 0 });
      const out = new Int32Array(4096);
      const count = compiled.functions.gather(
        Int32Array.from({ length: 96 }, (_, i) => i),
        out,
        0,
      );
      compiled.dispose();
      assert.deepEqual([...out.subarray(0, Number(count))], expected, print(module));
    }
  });
  await fc.assert(property, { seed: 22, numRuns: 60 });
});
