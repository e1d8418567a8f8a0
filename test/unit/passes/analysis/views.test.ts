import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as memref from "../../../../src/dialects/memref/index.ts";
import { standardDialects } from "../../../../src/driver/standard.ts";
import { Context, MemRefType, parseModule, parseType, type Value } from "../../../../src/ir/index.ts";
import { bufferBytes, extentOf } from "../../../../src/passes/analysis/views/extent.ts";
import { type Layout, layoutOfView, onNumbers } from "../../../../src/passes/analysis/views/layout.ts";
import { WASM32, X86_64 } from "../../../../src/target/index.ts";

const context = new Context({ dialects: standardDialects });

/** The position of each element, in row-major order. */
function positions({ offset, sizes, strides }: Layout<number>): number[] {
  return sizes.reduce(
    (starts, size, dim) => starts.flatMap((start) => Array.from({ length: size }, (_, i) => start + i * strides[dim])),
    [offset],
  );
}

test("a chain of views can be followed on plain numbers", () => {
  const [any1, any2] = ["memref<?xf32, strided<[?], offset: ?>>", "memref<?x?xf32, strided<[?, ?], offset: ?>>"];
  const module = parseModule(
    context,
    `func.func @f(%m: ${any2}, %zero: index, %one: index, %two: index, %three: index) {
      %a = memref.subview %m[%three, %zero] [%two, %one] [-2, %three] : ${any2} to ${any2}
      %b = memref.collapse_shape %a [[0, 1]] : ${any2} into ${any1}
      %c = memref.expand_shape %b [[0, 1]] output_shape [%one, %two] : ${any1} into ${any2}
      %d = memref.transpose %c (i, j) -> (j, i) : ${any2} to ${any2}
      return
    }`,
  );
  const body = module.regions[0].entry.ops[0].regions[0].entry;
  const operands: readonly Value[] = body.arguments.slice(1);
  const math = onNumbers((value) => operands.indexOf(value));
  let layout: Layout<number> = { offset: 1, sizes: [4, 5], strides: [5, 1] };
  const layouts = body.ops
    .filter((op) => memref.ViewLike.of(op))
    .map((op) => (layout = layoutOfView(math, op, layout)!));
  assert.deepEqual(layouts, [
    { offset: 16, sizes: [2, 1], strides: [-10, 3] },
    // The stride of a dimension of one element says nothing.
    { offset: 16, sizes: [2], strides: [-10] },
    { offset: 16, sizes: [1, 2], strides: [-20, -10] },
    { offset: 16, sizes: [2, 1], strides: [-10, -20] },
  ]);
});

test("an extent runs from the lowest element to just past the highest", () => {
  const math = { add: (a: number, b: number) => a + b, mul: (a: number, b: number) => a * b, max: Math.max };
  const dimensions = fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.integer({ min: -9, max: 9 })), {
    maxLength: 4,
  });
  const property = fc.property(fc.integer({ min: -50, max: 50 }), dimensions, (offset, dims) => {
    const layout = { offset, sizes: dims.map(([size]) => size), strides: dims.map(([, stride]) => stride) };
    const all = positions(layout);
    assert.deepEqual(extentOf(math, layout), { start: Math.min(...all), end: Math.max(...all) + 1 });
  });
  fc.assert(property, { seed: 14 });
});

test("a buffer's bytes are exact, and follow the target", () => {
  const bytes = (text: string, { dataLayout } = X86_64) => {
    const type = parseType(context, text);
    assert.ok(type instanceof MemRefType);
    return bufferBytes(type, dataLayout);
  };
  assert.equal(bytes("memref<3xindex>"), 24n);
  assert.equal(bytes("memref<3xindex>", WASM32), 12n);
  assert.equal(bytes("memref<4294967297x4294967297xi8>"), 4294967297n ** 2n);
  assert.equal(bytes("memref<3xf32, strided<[-2], offset: 4>>"), 20n);
  assert.equal(bytes("memref<3xf32, strided<[-2], offset: 3>>"), undefined);
  assert.equal(bytes("memref<0x3xf32, strided<[9, 1], offset: 3>>"), 0n);
  assert.equal(bytes("memref<?xf32>"), undefined);
  assert.equal(bytes("memref<2x!llvm.ptr>"), undefined);
  for (const element of ["i64", "f64", "complex<f32>", "vector<4xbf16>"])
    assert.equal(bytes(`memref<2x${element}>`), 16n);
  assert.equal(bytes("memref<2xmemref<f32>>"), 48n);
});
