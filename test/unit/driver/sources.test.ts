// Each kind of source says the same through the helper process as it would in this one.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { encodeInSteps } from "../../../src/driver/parcel.ts";
import { PACKAGE } from "../host/scripts.ts";

const { CompileError, Context, compile, parseAttribute, parseModule, standardDialects, toLLVMModule, writeBytecode } =
  await import(PACKAGE);

const checking = (name: string) => `func.func @${name}(%${name}_holds: i1, %m: memref<?xf32>) {
  cf.assert %${name}_holds, "no" // ${name}
  return
}`;

const messageOf = (action: () => unknown) =>
  Promise.resolve()
    .then(action)
    .then(assert.fail, (error) => error.message);

test("a module put together from several texts keeps each one's names and lines, and its own types", async () => {
  const context = new Context({ dialects: standardDialects });
  const [module, other] = ["first", "second"].map((name) => parseModule(context, checking(name)));
  const moved = other.regions[0].entry.first;
  moved.remove();
  module.regions[0].entry.insert(moved);
  const { functions } = await compile(module);
  for (const name of ["first", "second"]) {
    const [{ name: argument, type }] = functions[name].signature.arguments;
    assert.deepEqual([argument, type === context.i1], [`${name}_holds`, true]);
    assert.throws(() => functions[name](false, new Float32Array(0)), new RegExp(`<string>:2:3: .*\n.*// ${name}`));
  }
});

test("an error has its place, its line and its notes, whatever form the source has", async () => {
  const twice = `\ufeff// é\r\n${checking("f")}\r\n${checking("f")}`;
  const unlowered = 'func.func @f() {\n  "my.op"() : () -> ()\n  return\n}';
  const module = parseModule(new Context({ dialects: standardDialects, allowUnregisteredDialects: true }), unlowered);
  for (const source of [
    twice,
    Buffer.from(twice),
    module,
    writeBytecode(module),
    writeBytecode(module).subarray(0, 20),
  ])
    assert.equal(await messageOf(() => compile(source)), await messageOf(() => toLLVMModule(source)));

  module.walk((op) => void (op.loc = parseAttribute(op.context, `loc("${op.name}"("dsl.js":1:2))`).value));
  await assert.rejects(compile(module), (error: any) => error.diagnostics[0].location.name === "my.op");
});

test("a path in the place of a program is recognised", async () => {
  for (const path of ["k.mlir", "../my kernels/k.mlirbc"]) {
    await assert.rejects(
      compile(path),
      (error: Error) => error instanceof CompileError && /like a path/.test(error.message),
    );
    assert.throws(() => toLLVMModule(path), /like a path/);
  }
  assert.deepEqual(Object.keys((await compile("// k.mlir")).functions), []);
});

test("an unknown option is warned of, with the nearest name", async () => {
  const [[warning]] = await Promise.all([once(process, "warning"), compile("", { fastmath: true })]);
  assert.equal(warning.message, "compile has no option 'fastmath'; did you mean 'fastMath'?");
});

test("text is encoded whole wherever its steps fall", async () => {
  for (const lead of [0, 1, 2, 3]) {
    const text = `${"a".repeat(2 ** 21 - lead)}😀😀é`;
    assert.ok(Buffer.from(text).equals(await encodeInSteps(text)));
  }
});

test("a signature may have types and memory spaces that only the application can lower", async () => {
  const api = await import(PACKAGE);
  const Real = api.defineType("my.real", { parameters: {} });
  const Space = api.defineAttribute("my.space", { parameters: {} });
  const my = api.defineDialect("my", { types: [Real], attributes: [Space] });
  api.implementLLVMLowering(my, {
    configure(converter) {
      converter.addConversion((type) => (type instanceof Real ? type.context.f32 : undefined));
      converter.addMemorySpaceConversion((space) => (space instanceof Space ? 0 : undefined));
    },
  });
  const module = parseModule(
    new Context({ dialects: [...standardDialects, my] }),
    `func.func @odd(%x: !my.real, %m: memref<4x!my.real>) { return }
     func.func @get(%m: memref<f32, #my.space>) -> f32 {
       %x = memref.load %m[] : memref<f32, #my.space>
       return %x : f32
     }`,
  );
  const { odd, get } = (await compile(module)).functions;
  assert.equal(get(Float32Array.of(5)), 5);
  assert.ok(odd.signature.arguments[0].type instanceof Real);
  assert.throws(odd, /no form for its argument #0 \(%x: !my.real\)/);
});

test("a signature and its messages show tensors, also after a stop at the LLVM module", async () => {
  const source = `func.func @set(%x: f32, %t: tensor<2xf32>) -> tensor<2xf32> {
    %c0 = arith.constant 0 : index
    %new = tensor.insert %x into %t[%c0] : tensor<2xf32>
    return %new : tensor<2xf32>
  }`;
  for (const each of [source, toLLVMModule(source).module]) {
    const { set } = (await compile(each)).functions;
    const { arguments: inputs, results } = set.signature;
    assert.equal([...inputs, ...results].map(({ type }) => type).join(), "f32,tensor<2xf32>,tensor<2xf32>");
    assert.deepEqual([...set(7, Float32Array.of(1, 2)).data], [7, 2]);
    assert.throws(() => set(7, null), /argument #1 \(%t: tensor<2xf32>\) of @set must be/);
  }
});
