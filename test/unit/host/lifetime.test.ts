import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import {
  CompileError,
  Context,
  compile,
  NativeFault,
  parseModule,
  print,
  standardDialects,
} from "../../../src/index.ts";

const SQUARE = `func.func @square(%x: f64) -> f64 {
  %y = arith.mulf %x, %x : f64
  return %y : f64
}`;

test("IR is compiled at any level, and left as it is", async () => {
  const module = parseModule(new Context({ dialects: standardDialects }), SQUARE);
  const text = print(module);
  for (const optLevel of [0, 1, 2, 3] as const)
    assert.equal((await compile(module, { optLevel })).functions.square(3), 9);
  assert.equal(print(module), text);
});

test("bad input is rejected", async () => {
  await assert.rejects(compile("func.func @f() {"), CompileError);
  await assert.rejects(compile(SQUARE, { optLevel: 4 as 3 }), /optLevel must be 0, 1, 2 or 3/);
  await assert.rejects(compile(undefined as never), /the source must be MLIR text/);
});

test("calling after dispose throws", async () => {
  const kernels = await compile(SQUARE);
  kernels.dispose();
  kernels.dispose();
  assert.throws(() => kernels.functions.square(1), /@square cannot be called: its module has been disposed/);
  await assert.rejects(kernels.functions.square.async(1), /disposed/);
});

test("an async call leaves the main thread free, and outlives dispose", async () => {
  const kernels = await compile(`func.func @wait(%flag: memref<i32>) -> i32 {
    %zero = arith.constant 0 : i32
    cf.br ^poll
  ^poll:
    %value = memref.atomic_rmw addi %zero, %flag[] : (i32, memref<i32>) -> i32
    %unset = arith.cmpi eq, %value, %zero : i32
    cf.cond_br %unset, ^poll, ^done
  ^done:
    return %value : i32
  }`);
  const flag = new Int32Array(new SharedArrayBuffer(4));
  const waiting = kernels.functions.wait.async(flag);
  kernels.dispose();
  setTimeout(() => Atomics.store(flag, 0, 7), 5);
  assert.equal(await waiting, 7);
});

test("abort ends the call and not the process, on either thread", async () => {
  const { functions } = await compile(`func.func private @abort()
    func.func @check(%fails: i1) -> i1 {
      scf.if %fails { func.call @abort() : () -> () }
      return %fails : i1
    }`);
  assert.throws(() => functions.check(true), NativeFault);
  await assert.rejects(functions.check.async(true), NativeFault);
  assert.equal(functions.check(false), false);
});

test("importing the package loads nothing native", () => {
  const program = `await import(${JSON.stringify(new URL("../../../src/index.ts", import.meta.url).href)});
    console.log(process.report.getReport().sharedObjects.join("\\n"));`;
  const loaded = execFileSync(process.execPath, ["--import", "tsx", "--input-type=module", "-e", program], {
    encoding: "utf8",
  });
  assert.match(loaded, /libc\.so/);
  assert.doesNotMatch(loaded, /koffi|libLLVM|llvm-bindings|memref_/);
});

test("`using` disposes of a module", async () => {
  const escaped = await (async () => {
    using kernels = await compile(SQUARE);
    assert.equal(kernels.functions.square(3), 9);
    return kernels.functions;
  })();
  assert.throws(() => escaped.square(1), /disposed/);
});
