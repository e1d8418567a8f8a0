import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compile, NativeFault, ProgramFault } from "../../../../src/index.ts";

const source = readFileSync(new URL("../../../lit/passes/checked/Inputs/faults.mlir", import.meta.url), "utf8");

function* expectedFaults() {
  let name = "";
  for (const [i, text] of source.split("\n").entries()) {
    name = /^func\.func @(\w+)/.exec(text)?.[1] ?? name;
    const [, kind, reason] = /^ +\/\/ (\w+): (.*)/.exec(text) ?? [];
    if (kind) yield [name, { name: "ProgramFault", kind, reason, file: "faults.mlir", line: i + 2 }] as const;
  }
}

for (const optLevel of [0, 1, 2, 3] as const) {
  test(`each fault is an exception at -O${optLevel}, on any thread`, async () => {
    const { functions } = await compile(source, { checked: true, optLevel, threads: 3, fileName: "faults.mlir" });
    const faults = [...expectedFaults()];
    assert.deepEqual(
      faults.map(([name]) => name),
      Object.keys(functions),
    );
    for (const [name, fault] of faults) assert.throws(functions[name], fault, name);
    await Promise.all(faults.map(([name, fault]) => assert.rejects(functions[name].async(), fault, name)));
  });
}

test("a fault has the report's fields, and leaves the module usable", async () => {
  const text = `func.func @last(%n: index, %i: index) -> i32 {
  %row = memref.alloca(%n) : memref<?xi32>
  %seven = arith.constant 7 : i32
  memref.store %seven, %row[%i] : memref<?xi32>
  return %seven : i32
}`;
  const { last } = (await compile(text, { checked: true, fileName: "a.mlir" })).functions;
  assert.throws(() => last(2, 2), {
    message: [
      "a.mlir:4:3: error: index [2] is outside memref<?xi32> of shape [2]",
      "  memref.store %seven, %row[%i] : memref<?xi32>",
      "  ^",
      "a.mlir:2:10: note: allocated here",
    ].join("\n"),
    column: 3,
    notes: [{ file: "a.mlir", line: 2, column: 10, reason: "allocated here" }],
  });
  assert.equal(last(2, 1), 7);
});

test("a failed assertion is the same exception without checks", async () => {
  const text = `func.func @f(%ok: i1) {\n  cf.assert %ok, "not ok"\n  return\n}`;
  const { f } = (await compile(text)).functions;
  assert.throws(() => f(false), { kind: "assertion", reason: "assertion failed: not ok", line: 2 });
  await assert.rejects(f.async(false), (error) => error instanceof ProgramFault && error instanceof NativeFault);
  f(true);
});

test("memrefs from JavaScript, and for it, raise no alarm", async () => {
  const text = `
    func.func private @make() -> memref<?xi32>
    func.func private @look(memref<?xi32>)
    func.func @copy(%from: memref<?xi32>) -> (memref<?xi32>, memref<*xi32>) {
      %c0 = arith.constant 0 : index
      %n = memref.dim %from, %c0 : memref<?xi32>
      %to = memref.alloc(%n) {alignment = 256} : memref<?xi32>
      memref.copy %from, %to : memref<?xi32> to memref<?xi32>
      %any = memref.cast %to : memref<?xi32> to memref<*xi32>
      return %to, %any : memref<?xi32>, memref<*xi32>
    }
    func.func @round_trip() -> memref<?xi32> {
      %made = call @make() : () -> memref<?xi32>
      %copy, %any = call @copy(%made) : (memref<?xi32>) -> (memref<?xi32>, memref<*xi32>)
      memref.dealloc %made : memref<?xi32>
      call @look(%copy) : (memref<?xi32>) -> ()
      return %copy : memref<?xi32>
    }
    func.func @next(%row: memref<?xi32, strided<[-1]>>) -> i32 {
      %cell = memref.reinterpret_cast %row to offset: [0], sizes: [2], strides: [-1]
        : memref<?xi32, strided<[-1]>> to memref<2xi32, strided<[-1]>>
      %second = affine.load %cell[1] : memref<2xi32, strided<[-1]>>
      return %second : i32
    }
    func.func @same(%row: memref<?xi32>) -> memref<?xi32> {
      return %row : memref<?xi32>
    }`;
  const seen: number[] = [];
  const imports = {
    make: () => Int32Array.of(4, 5),
    look: ({ data }: { data: Int32Array }) => void seen.push(...data),
  };
  type View = { data: Int32Array };
  type Functions = {
    copy(from: Int32Array): View[];
    round_trip(): View;
    next(view: object): number;
    same(row: Int32Array): View;
  };
  const module = await compile<Functions>(text, { checked: true, imports });
  const { copy, round_trip, same } = module.functions;
  const row = Int32Array.of(1, 2, 3);
  for (let i = 0; i < 3000; i++)
    assert.deepEqual(
      copy(row).map(({ data }) => data),
      [row, row],
    );
  assert.deepEqual([...round_trip().data, ...seen], [4, 5, 4, 5]);
  assert.equal(same(row).data, row);
  assert.equal(module.functions.next({ data: row, shape: [3], stride: [-1], offset: 2 }), 2);
  module.dispose();
});
