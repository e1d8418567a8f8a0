import assert from "node:assert/strict";
import { test } from "node:test";
import { generateCode } from "../../../src/llvm/codegen.ts";
import { loadKoffi } from "../../../src/llvm/ffi.ts";
import { llvmVersion } from "../../../src/llvm/library.ts";
import { targetFor } from "../../../src/llvm/native-cpu.ts";
import { targetMachine } from "../../../src/llvm/target-machine.ts";
import { addon, callable, external, llvm, newModule } from "./building.ts";

/** `void double(float *x, i64 n)`, for n > 0. */
function doublingLoop() {
  const building = newModule();
  const { context, b, define, none, i64, f32, ptr } = building;
  define("double", none, [ptr, i64], (x, n) => {
    const entry = b.GetInsertBlock();
    const func = entry?.getParent();
    assert.ok(entry && func);
    const [loop, exit] = ["loop", "exit"].map((name) => llvm.BasicBlock.Create(context, name, func));
    b.CreateBr(loop);
    b.SetInsertPoint(loop);
    const i = b.CreatePHI(i64, 2);
    const address = b.CreateInBoundsGEP(f32, x, i);
    const value = b.CreateLoad(f32, address);
    b.CreateStore(b.CreateFAdd(value, value), address);
    const next = b.CreateAdd(i, b.getInt64(1));
    i.addIncoming(b.getInt64(0), entry);
    i.addIncoming(next, loop);
    b.CreateCondBr(b.CreateICmpSLT(next, n), loop, exit);
    b.SetInsertPoint(exit);
    return undefined;
  });
  return building;
}

/** `double f(double)`, which applies the named functions in turn. */
function calling(...names: string[]) {
  const building = newModule();
  const { b, define, declare, f64 } = building;
  define("f", f64, [f64], (x) => names.reduce((value, name) => b.CreateCall(declare(name, f64, [f64]), [value]), x));
  return building;
}

test("a loop gives the same result at every level", () => {
  for (const optLevel of [0, 1, 2, 3] as const) {
    const code = doublingLoop().jit({ optLevel });
    const x = Float32Array.from({ length: 101 }, (_, i) => i);
    callable(code, "double", "void", ["void *", "int64"])(x, 100);
    assert.deepEqual(
      x,
      Float32Array.from(x, (_, i) => (i < 100 ? 2 * i : i)),
    );
    code.dispose();
    assert.throws(() => code.lookup("double"), /disposed/);
  }
});

test("-O3 vectorises, and every format is emitted", () => {
  const bitcode = generateCode(doublingLoop().finish(), targetMachine(), "bitcode");
  const unoptimised = targetMachine({ optLevel: 0 });
  assert.match(
    generateCode(bitcode, unoptimised, "llvm").toString(),
    llvmVersion() > 14 ? /<\d+ x float>/ : /fadd float/,
  );
  assert.match(generateCode(bitcode, unoptimised, "assembly").toString(), /^double:/m);
  assert.equal(generateCode(bitcode, unoptimised, "object").toString("latin1", 1, 4), "ELF");
});

test("bad input to LLVM throws", () => {
  assert.throws(() => generateCode(Uint8Array.of(1, 2, 3, 4), targetMachine(), "object"), /could not read the module/);
  if (process.arch === "x64") assert.throws(() => targetFor({ cpu: "abacus" }), /'abacus'/);

  const { b, define, jit, none } = newModule();
  const type = llvm.FunctionType.get(none, false);
  const assembly = addon.inlineAsm(type, "frobnicate", "", true, false, false);
  assert.ok(assembly);
  define("f", none, [], () => void b.CreateCall(type, assembly, []));
  assert.throws(jit, /frobnicate/);
});

test("symbols come from callbacks and from libm", () => {
  const koffi = loadKoffi();
  const callback = koffi.register((x: number) => x + 19, koffi.pointer(koffi.proto("double", ["double"])));
  const code = calling("añadir", "cbrt").jit({
    symbols: new Map([["añadir", callback]]),
    sharedLibraries: ["/nowhere/libmlir_c_runner_utils.so", "libm.so.6"],
  });
  assert.equal(callable(code, "f", "double", ["double"])(45), 4);
  assert.throws(() => code.lookup("absent"), /'absent'/);
  koffi.unregister(callback);
});

test("missing symbols and libraries are named", () => {
  assert.throws(() => calling("second", "sin", "first").jit(), { symbols: ["first", "second"] });
  assert.throws(() => calling().jit({ sharedLibraries: ["/nowhere/libx.so"] }), /\/nowhere\/libx\.so/);
});

test("a missing weak symbol is null, or reported where LLVM cannot link that", () => {
  const { module, define, jit, i32, ptr } = newModule();
  const weak = llvm.GlobalValue.LinkageTypes.ExternalWeakLinkage;
  define("f", ptr, [], () => addon.createGlobal(module, i32, false, weak, "optional", 0));
  if (llvmVersion() < 18) assert.throws(jit, { symbols: ["optional"] });
  else assert.equal(callable(jit(), "f", "void *", [])(), null);
});

test("a thread-local global is refused", () => {
  const { module, b, define, jit, i32 } = newModule();
  const global = addon.createGlobal(module, i32, false, external, "counter", 0);
  global.setInitializer(b.getInt32(1));
  addon.setThreadLocal(global);
  define("f", i32, [], () => b.CreateLoad(i32, global));
  assert.throws(jit, /thread-local.*'counter'/);
});

test("i128 division and f16 conversions find their helpers", () => {
  const { b, define, jit, none, f32, f64, ptr } = newModule();
  define("divide", none, [ptr, ptr], (x, y) => {
    const [dividend, divisor] = [x, y].map((address) => b.CreateLoad(b.getInt128Ty(), address));
    const store = b.CreateStore(b.CreateSDiv(dividend, divisor), x);
    for (const access of [dividend, divisor, store]) addon.setAlignment(access, 8);
    return undefined;
  });
  for (const [name, type] of Object.entries({ float: f32, double: f64 })) {
    define(name, type, [type], (x) => b.CreateFPExt(b.CreateFPTrunc(x, b.getHalfTy()), type));
  }
  // This CPU has no instructions for f16, so LLVM calls the runtime.
  const code = jit({ target: targetFor({ cpu: "generic" }) });
  const wide = BigUint64Array.of(0n, 6n);
  callable(code, "divide", "void", ["void *", "void *"])(wide, BigUint64Array.of(4n, 0n));
  assert.deepEqual([...wide], [2n ** 63n, 1n]);

  const inputs = [2049, 2051, 65519, 65520, -(2 ** -25), 1.5 * 2 ** -25, 2 ** -14 - 2 ** -25, Number.NaN, 0];
  const rounded = [2048, 2052, 65504, Number.POSITIVE_INFINITY, -0, 2 ** -24, 2 ** -14, Number.NaN, 0];
  for (const type of ["float", "double"]) {
    const round = callable(code, type, type, [type]);
    assert.deepEqual(
      inputs.map((x) => round(x)),
      rounded,
    );
  }
  assert.equal(callable(code, "double", "double", ["double"])(2049 + 2 ** -30), 2050);
});
