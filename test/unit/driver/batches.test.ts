// A module that goes through its passes in batches, and is printed as they finish, comes out as it does in one run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { runInBatches } from "../../../src/driver/batches.ts";
import { Context, PassRegistry, parseModule, print, standardDialects, standardPasses } from "../../../src/index.ts";
import { EarlyPrinter } from "../../../src/ir/text/early-printer.ts";

const generator = fileURLToPath(new URL("../../../bench/make-module.mjs", import.meta.url));
const FUNCTIONS = execFileSync(process.execPath, [generator, "200"], { encoding: "utf8" });
const LOWERING = `expand-strided-metadata,lower-affine,convert-scf-to-cf,finalize-memref-to-llvm,convert-arith-to-llvm,
  convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts`;

const ENDINGS = {
  "nothing else": "",
  "a late alias": `func.func @map() attributes {map = affine_map<(i) -> (i + 1)>} { return }
    func.func @again() attributes {map = affine_map<(i) -> (i + 1)>} { return }`,
  "a resource": `func.func @weights() attributes {w = dense_resource<w> : tensor<1xi8>} { return }
    {-# dialect_resources: { builtin: { w: "0x0100000007" } } #-}`,
  "a name that the lowering wants": "llvm.func @malloc(i64) -> !llvm.ptr",
};

for (const [name, ending] of Object.entries(ENDINGS))
  for (const options of [{}, { generic: true }, { debugInfo: true }, { localScope: true }])
    test(`with ${name}, printed with ${JSON.stringify(options)}`, () => {
      const passes = new PassRegistry(standardPasses).parsePipeline(`builtin.module(${LOWERING})`);
      const [whole, batched] = [0, 1].map(() =>
        parseModule(new Context({ dialects: standardDialects }), FUNCTIONS + ending),
      );
      passes.run(whole, { verifyEach: false });

      const printer = new EarlyPrinter(batched.context, options);
      let finished = 0;
      const onFinished = (op) => {
        finished++;
        printer.take(op);
      };
      runInBatches(passes, batched, { verifyEach: false, onFinished });
      assert.ok(finished >= 200);
      assert.ok(printer.print(batched).join("") === print(whole, options));
    });
