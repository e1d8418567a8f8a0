import assert from "node:assert/strict";
import { test } from "node:test";
import llvm from "llvm-bindings";
import { compile, toLLVMModule } from "../../../src/index.ts";
import { loadBindings } from "../../../src/llvm/bindings.ts";

const APPLY = `func.func private @scale(f32) -> f32
  func.func @apply(%cell: memref<f32> {my.tag = 1 : i32}) {
    %x = memref.load %cell[] : memref<f32>
    %y = call @scale(%x) : (f32) -> f32
    memref.store %y, %cell[] : memref<f32>
    return
  }`;

const SCALE = `func.func @scale(%x: f32) -> f32 {
    %y = arith.addf %x, %x : f32
    return %y : f32
  }`;

const { ExternalLinkage } = llvm.Function.LinkageTypes;

test("a module can be linked, extended with IRBuilder, and compiled", async () => {
  const { module, context, dispose } = toLLVMModule(APPLY);
  assert.ok(module instanceof llvm.Module);
  assert.equal(llvm.Linker.linkModules(module, toLLVMModule(SCALE, { context }).module), false);

  const builder = new llvm.IRBuilder(context);
  const type = llvm.FunctionType.get(builder.getFloatTy(), [builder.getInt32Ty()], false);
  const added = llvm.Function.Create(type, ExternalLinkage, "scale_int", module);
  builder.SetInsertPoint(llvm.BasicBlock.Create(context, "", added));
  builder.CreateRet(
    builder.CreateCall(module.getFunction("scale")!, [builder.CreateSIToFP(added.getArg(0), builder.getFloatTy())]),
  );

  const text = module.print();
  const { functions } = await compile(module);
  assert.equal(module.print(), text);
  dispose();

  const cell = Float32Array.of(4);
  functions.apply(cell);
  assert.deepEqual([cell[0], functions.scale_int(-3)], [8, -6]);
  const [{ name, type: cellType, attributes }] = functions.apply.signature.arguments;
  assert.equal(`${name} ${cellType} ${attributes}`, "cell memref<f32> {my.tag = 1 : i32}");
});

test("a module that is handed back takes callbacks", async () => {
  const { functions } = await compile(toLLVMModule(APPLY).module, { imports: { scale: (x: number) => -x } });
  const cell = Float32Array.of(4);
  functions.apply(cell);
  assert.equal(cell[0], -4);
});

test("a module made with llvm-bindings alone is compiled, once it is valid", async () => {
  const context = new llvm.LLVMContext();
  const module = new llvm.Module("own", context);
  const builder = new llvm.IRBuilder(context);
  const i64 = builder.getInt64Ty();
  const load = llvm.Function.Create(
    llvm.FunctionType.get(i64, [llvm.PointerType.get(i64, 0)], false),
    ExternalLinkage,
    "load",
    module,
  );
  builder.SetInsertPoint(llvm.BasicBlock.Create(context, "", load));
  const value = builder.CreateLoad(i64, load.getArg(0));
  await assert.rejects(compile(module), /the LLVM module is not valid/);
  builder.CreateRet(value);
  assert.equal((await compile(module)).functions.load(BigInt64Array.of(-5n)), -5n);
});

test("constructors run by priority when the code is loaded, and destructors when it is disposed", async () => {
  const { addon } = loadBindings();
  const noting = (n: number) => `func.func private @f${n}() {
    %n = arith.constant ${n} : i32
    call @note(%n) : (i32) -> ()
    return
  }`;
  const { module, context } = toLLVMModule(`func.func private @note(i32) ${noting(1)} ${noting(2)}`);
  const [i32, ptr] = [llvm.Type.getInt32Ty(context), addon.pointerType(context, 0)];
  const entryType = llvm.StructType.get(context, [i32, ptr, ptr]);
  const entries = [2, 1].map((n) =>
    addon.aggregateConstant(entryType, [
      addon.scalarConstant(i32, BigInt(n)),
      module.getFunction(`f${n}`)!,
      llvm.Constant.getNullValue(ptr),
    ]),
  );
  const type = addon.arrayType(entryType, 2);
  for (const name of ["llvm.global_ctors", "llvm.global_dtors"]) {
    const list = addon.createGlobal(module, type, false, llvm.Function.LinkageTypes.AppendingLinkage, name, 0);
    list.setInitializer(addon.aggregateConstant(type, entries));
  }
  const seen: number[] = [];
  const kernels = await compile(module, { imports: { note: (n: number) => seen.push(n) } });
  assert.deepEqual(seen, [1, 2]);
  kernels.dispose();
  assert.deepEqual(seen, [1, 2, 2, 1]);
});
