import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { standardDialects } from "../../../src/driver/standard.ts";
import { Context, parseModule, parseType } from "../../../src/ir/index.ts";
import { translateToLLVM } from "../../../src/llvm/translate/index.ts";
import { LLVMTypeConverter } from "../../../src/passes/to-llvm/index.ts";
import { alignmentOf, sizeOf, TARGETS } from "../../../src/target/index.ts";
import { llvm } from "../llvm/building.ts";

/** What `opt -S -mtriple=TRIPLE` prints for an empty module, with LLVM 22. */
const LLVM_LAYOUTS: Record<string, string> = {
  "x86_64-linux-gnu": "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
  "aarch64-linux-gnu": "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
  wasm32: "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20",
};

const between = (min: number, max: number) => fc.integer({ min, max });
const integer = fc.oneof(between(1, 70), between(1, 600)).map((width) => `i${width}`);
const float = fc.constantFrom("f4E2M1FN", "f6E3M2FN", "f8E5M2", "f16", "bf16", "f32", "f64", "f80", "f128");
const scalar = fc.oneof(integer, float, fc.constant("index"));
const shape = fc.array(between(1, 19), { maxLength: 3 }).map((sizes) => sizes.map((size) => `${size}x`).join(""));
const shaped = (kind: string) => fc.tuple(shape, scalar).map(([sizes, element]) => `${kind}<${sizes}${element}>`);
const complex = fc.oneof(integer, float).map((part) => `complex<${part}>`);
const random = fc.sample(fc.oneof(scalar, complex, shaped("vector"), shaped("memref")), { seed: 14, numRuns: 400 });
const SPELLINGS = ["vector<8xi1>", "i320", "vector<3xi24>", "memref<*xf32>", "!llvm.ptr", ...random];

for (const target of TARGETS)
  test(`sizes and alignments on ${target.name} are LLVM's`, () => {
    const context = new Context({ dialects: standardDialects });
    const converter = new LLVMTypeConverter(context, { target });
    const types = SPELLINGS.map((spelling) => parseType(context, spelling));
    // A byte before a value moves it by its alignment.
    const globals = types.flatMap((type, i) => [
      `llvm.mlir.global external @alone${i}() : ${converter.convertType(type)}`,
      `llvm.mlir.global external @padded${i}() : !llvm.struct<(i8, ${converter.convertType(type)})>`,
    ]);
    const translation = translateToLLVM(parseModule(context, globals.join("\n")));
    const layout = new llvm.DataLayout(LLVM_LAYOUTS[target.name]);
    const measure = (name: string) =>
      layout.getTypeAllocSize(translation.module.getGlobalVariable(name)!.getValueType());
    for (const [i, type] of types.entries()) {
      const size = measure(`alone${i}`);
      assert.equal(sizeOf(type, target.dataLayout), size, `size of ${type}`);
      assert.equal(alignmentOf(type, target.dataLayout), measure(`padded${i}`) - size, `alignment of ${type}`);
    }
    translation.dispose();
  });
