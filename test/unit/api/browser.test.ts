import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";

const PAGE = `
  import { Context, PassRegistry, PassTimer, parseModule, print, readModule, standardDialects, standardPasses, writeBytecode } from "./core.ts";
  const context = new Context({ dialects: standardDialects });
  const module = readModule(context, writeBytecode(parseModule(context, source)));
  const pipeline = new PassRegistry(standardPasses).parsePipeline("builtin.module(canonicalize, optimize-loops, lower-to-llvm)");
  pipeline.run(module, { instrumentations: [new PassTimer()] });
  show(print(module));`;

const source = `
  memref.global constant @"täble" : memref<2xf32> = dense<[1.5, 2.5]>
  func.func @fill(%out: memref<?xf32>, %x: f32) {
    linalg.fill ins(%x : f32) outs(%out : memref<?xf32>)
    return
  }`;

test("the core entry bundles for a browser, and runs with only the web's globals", async () => {
  // For a browser, esbuild refuses any import of a Node.js module.
  const { outputFiles, metafile } = await build({
    stdin: { contents: PAGE, resolveDir: fileURLToPath(new URL("../../../src", import.meta.url)) },
    bundle: true,
    platform: "browser",
    write: false,
    metafile: true,
  });
  assert.deepEqual(
    Object.keys(metafile.inputs).filter((path) => /node_modules|src\/llvm/.test(path)),
    [],
  );

  let shown = "";
  const show = (text) => (shown = text);
  runInNewContext(outputFiles[0].text, { source, show, TextEncoder, TextDecoder, performance });
  assert.match(shown, /llvm.mlir.global external constant @"t\\C3\\A4ble".*llvm.func @fill.*llvm.store/s);
});
