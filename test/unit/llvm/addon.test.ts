import assert from "node:assert/strict";
import { test } from "node:test";
import { AttributePosition, FastMath } from "../../../src/llvm/addon.ts";
import { generateCode } from "../../../src/llvm/codegen.ts";
import { targetMachine } from "../../../src/llvm/target-machine.ts";
import { addon, callable, external, llvm, newModule } from "./building.ts";

function assertHas(text: string, fragments: string[]) {
  for (const fragment of fragments) assert.ok(text.includes(fragment), `no '${fragment}' in:\n${text}`);
}

test("constants keep every bit", () => {
  const { context, module, b, i32, i64, f32, f64 } = newModule();
  const array = addon.arrayType;
  const pair = llvm.StructType.get(context, [b.getInt1Ty(), b.getIntNTy(24)]);
  const cases = [
    ["i64 -9223372036854775807", addon.scalarConstant(i64, -(2n ** 63n) + 1n)],
    ["i64 -1", addon.scalarConstant(i64, 2n ** 64n - 1n)],
    ["i64 0", addon.scalarConstant(i64, 0n)],
    ["i128 -1267650600228229401496703205377", addon.scalarConstant(b.getInt128Ty(), -(2n ** 100n) - 1n)],
    ["double 0x7FF0000000000001", addon.scalarConstant(f64, 0x7ff0000000000001n)],
    ["bfloat 0xR3F80", addon.scalarConstant(b.getBFloatTy(), 0x3f80n)],
    [
      "x86_fp80 0xK3FFF8000000000000001",
      addon.scalarConstant(llvm.Type.getX86_FP80Ty(context), 0x3fff8000000000000001n),
    ],
    ["<{ i32, i64 }> poison", addon.poison(addon.packedStructType(context, [i32, i64]))],
    [
      "[2 x <2 x i32>] [<2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 -4>]",
      addon.dataConstant(array(addon.vectorType(i32, 2), 2), new Uint8Array(Int32Array.of(1, 2, 3, -4).buffer)),
    ],
    ["{ i1, i24 } { i1 true, i24 258 }", addon.dataConstant(pair, Uint8Array.of(1, 2, 1, 0))],
    ["[8589934592 x float] zeroinitializer", addon.splatConstant(array(f32, 2 ** 33), addon.scalarConstant(f32, 0n))],
    [
      "[1 x [2 x float]] [[2 x float] [float -0.000000e+00, float -0.000000e+00]]",
      addon.splatConstant(array(array(f32, 2), 1), addon.scalarConstant(f32, 0x80000000n)),
    ],
  ] as const;
  for (const [, value] of cases)
    addon.createGlobal(module, value.getType(), true, external, "g", 0).setInitializer(value);
  assertHas(
    module.print(),
    cases.map(([text]) => `constant ${text}\n`),
  );
});

test("misuse throws instead of crashing", () => {
  const { module, b, i32, f32 } = newModule();
  assert.throws(() => addon.dataConstant(addon.arrayType(i32, 2), new Uint8Array(7)), /too short/);
  assert.throws(() => addon.dataConstant(addon.arrayType(i32, 2), new Uint8Array(9)), /too long/);
  assert.throws(() => addon.aggregateConstant(addon.vectorType(f32, 1), [b.getInt32(1)]), /does not match/);
  assert.throws(() => addon.setAlignment(b.getInt32(1), 4), /no such property/);
  assert.equal(addon.declareIntrinsic(module, "llvm.sqrt", llvm.FunctionType.get(i32, [i32], false)), undefined);
  assert.equal(addon.declareIntrinsic(module, "llvm.nothing", llvm.FunctionType.get(f32, [f32], false)), undefined);
});

test("the verifier's complaint is a string", () => {
  const { module, define, i32 } = newModule();
  define("f", i32, [], () => undefined);
  assert.match(addon.verifyModule(module) ?? "", /return type/);
});

test("flags, attributes and metadata reach the module", () => {
  const { context, module, b, define, finish, i32, f32, ptr } = newModule();
  const global = addon.createGlobal(module, i32, false, external, "g", 3);
  global.setInitializer(b.getInt32(1));
  addon.setAlignment(global, 64);
  addon.setUnnamedAddress(global, false);
  addon.setSection(global, "mine");
  addon.setComdat(global, "g", "any");
  addon.createAlias(module, i32, external, "other", global);
  const func = define("f", i32, [ptr, i32, f32], (address, n, x) => {
    const load = b.CreateLoad(i32, address);
    addon.setVolatile(load);
    addon.setAtomic(load, "acquire", "singlethread");
    addon.setAlignment(load, 16);
    const scope = addon.selfReferentialNode(context, [addon.selfReferentialNode(context, [])]);
    addon.setMetadata(load, "alias.scope", addon.metadataNode(context, [scope]));
    const sum = b.CreateFAdd(x, x);
    addon.setFastMath(sum, FastMath.nnan | FastMath.contract);
    const one = addon.metadataNode(context, [addon.metadataConstant(b.getInt32(1))]);
    addon.setMetadata(b.CreateStore(sum, address), "nontemporal", one);
    addon.createFence(b, "seq_cst", "");
    addon.setExact(b.CreateSDiv(n, load));
    addon.setNoWrap(b.CreateAdd(b.getInt32(1), b.getInt32(2)), true, true);
    const product = b.CreateMul(n, load);
    addon.setNoWrap(product, true, false);
    return addon.createFreeze(b, product);
  });
  addon.setCallingConvention(func, 8);
  addon.addAttribute(func, AttributePosition.result, "noundef");
  addon.addAttribute(func, AttributePosition.firstParameter, "align", 32);
  addon.addAttribute(func, AttributePosition.firstParameter, "byval", i32);
  addon.addAttribute(func, AttributePosition.function, "key", "value");
  assert.equal(addon.addAttribute(func, AttributePosition.function, "unheard_of"), false);
  assertHas(generateCode(finish(), targetMachine({ optLevel: 0 }), "llvm").toString(), [
    '@g = unnamed_addr addrspace(3) global i32 1, section "mine", comdat, align 64',
    "@other = alias i32, ptr addrspace(3) @g",
    "define fastcc noundef i32 @f(ptr byval(i32) align 32 %0",
    'load atomic volatile i32, ptr %0 syncscope("singlethread") acquire, align 16, !alias.scope',
    "fadd nnan contract float",
    "!nontemporal",
    "fence seq_cst",
    "sdiv exact",
    "mul nsw i32",
    "freeze i32",
    '"key"="value"',
  ]);
});

test("vectors, intrinsics, comparisons and atomics compute the right values", () => {
  const { module, b, define, jit, i32, f32, ptr } = newModule();
  const vector = addon.vectorType(f32, 4);
  define("reverse", f32, [ptr, f32], (address, x) => {
    const load = b.CreateLoad(vector, address);
    addon.setAlignment(load, 4);
    const sqrt = addon.declareIntrinsic(module, "llvm.sqrt", llvm.FunctionType.get(vector, [vector], false));
    assert.ok(sqrt);
    const roots = b.CreateCall(sqrt, [addon.createInsertElement(b, load, x, b.getInt32(0))]);
    const reversed = addon.createShuffleVector(b, roots, addon.poison(vector), [3, 2, 1, 0]);
    addon.setAlignment(b.CreateStore(reversed, address), 4);
    return addon.createExtractElement(b, reversed, b.getInt32(1));
  });
  define("isNaN", i32, [f32], (x) => b.CreateZExt(addon.createFCmp(b, "uno", x, x), i32));
  define("update", i32, [ptr], (address) => {
    const old = addon.createAtomicRMW(b, "umax", address, b.getInt32(7), "acq_rel", "");
    addon.createCmpXchg(b, address, b.getInt32(7), b.getInt32(9), "seq_cst", "monotonic", "", false);
    return old;
  });
  const code = jit();
  const floats = Float32Array.of(0, 4, 9, 16);
  assert.equal(callable(code, "reverse", "float", ["void *", "float"])(floats, 25), 3);
  assert.deepEqual([...floats], [4, 3, 2, 5]);
  assert.deepEqual(
    [1, Number.NaN].map((x) => callable(code, "isNaN", "int", ["float"])(x)),
    [0, 1],
  );
  const cell = Int32Array.of(3);
  assert.equal(callable(code, "update", "int", ["void *"])(cell), 3);
  assert.equal(cell[0], 9);
});

test("llvm-bindings' DIBuilder gives a line table", () => {
  const { context, module, b, declare, finish, none } = newModule();
  const debug = new llvm.DIBuilder(module);
  const file = debug.createFile("kernel.mlir", ".");
  debug.createCompileUnit(llvm.dwarf.SourceLanguage.DW_LANG_C, file, "memref-llvm", false, "", 0);
  const type = debug.createSubroutineType(debug.getOrCreateTypeArray([]));
  const scope = debug.createFunction(file, "f", "f", file, 3, type, 3, 0, llvm.DISubprogram.DISPFlags.SPFlagDefinition);
  const func = declare("f", none, []);
  func.setSubprogram(scope);
  b.SetInsertPoint(llvm.BasicBlock.Create(context, "", func));
  b.SetCurrentDebugLocation(llvm.DILocation.get(context, 12, 5, scope));
  b.CreateRetVoid();
  debug.finalize();
  module.addModuleFlag(
    llvm.Module.ModFlagBehavior.Warning,
    "Debug Info Version",
    llvm.LLVMConstants.DEBUG_METADATA_VERSION,
  );
  assert.match(generateCode(finish(), targetMachine(), "assembly").toString(), /\.loc\s+\d+ 12 5/);
});
