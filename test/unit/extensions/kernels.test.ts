import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Context,
  compile,
  PassRegistry,
  parseModule,
  standardDialects,
  standardPasses,
  toLLVMModule,
} from "../../../src/index.ts";

const SOURCE = `
!tile = memref<2x4xf32, #tt.memory_space<l1>>
!row = memref<4xf32, #tt.memory_space<dram>>

func.func @scale(%k: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>},
                 %bias: !row {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 3)>}) {
  %dst = ttir.get_global_operand(10) : !tile
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 4 {
      %src = ttir.get_global_operand(2) : !tile
      %x = affine.load %src[%i, %j] : !tile
      %b = affine.load %bias[%j] : !row
      %p = arith.mulf %x, %k : f32
      %y = arith.addf %p, %b : f32
      affine.store %y, %dst[%i, %j] : !tile
    }
  }
  return
}

func.func @launch(%k: f32) {
  %given = ttir.get_global_operand(5) : !row
  %bias = memref.alloc() : !row
  memref.copy %given, %bias : !row to !row
  call @scale(%k, %bias) : (f32, !row) -> ()
  memref.dealloc %bias : !row
  return
}`;

const source = Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8);
const bias = Float32Array.of(10, 20, 30, 40);
const expected = source.map((x, i) => 2 * x + bias[i % 4]);

for (const optLevel of [0, 3] as const) {
  test(`global operands are trailing arguments in ascending order, through calls too, at -O${optLevel}`, async () => {
    const { functions, dispose } = await compile(SOURCE, { optLevel });
    const [direct, launched] = [new Float32Array(8), new Float32Array(8)];
    functions.scale(2, bias, source, direct);
    functions.launch(2, source, bias, launched);
    assert.deepEqual([direct, launched], [expected, expected]);
    dispose();
  });
}

test("a signature shows bindings and allocations, also after a stop at the LLVM module", async () => {
  const module = parseModule(new Context({ dialects: standardDialects }), SOURCE);
  new PassRegistry(standardPasses).parsePipeline("builtin.module(ttir-allocate)").run(module);
  const stop = toLLVMModule(module);
  for (const { functions, dispose } of [await compile(module), await compile(stop.module)]) {
    const shown = functions.scale.signature.arguments.map(({ binding: b, allocation: a }) => [
      b && [b.descriptorSet, b.binding, b.storageClass],
      a && [a.address, a.size, a.memorySpace],
    ]);
    assert.deepEqual(shown, [
      [[0, 1, "Uniform"], undefined],
      [
        [2, 3, undefined],
        [262144n, 16n, "dram"],
      ],
      [undefined, undefined],
      [undefined, undefined],
    ]);
    dispose();
  }
  stop.dispose();
});
