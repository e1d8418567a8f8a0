import assert from "node:assert/strict";
import { test } from "node:test";
import { Context, compile, PassManager, parseModule, print, standardDialects } from "../../../../src/index.ts";
import { guardAllocations, guardShapes } from "../../../../src/passes/checked/guards.ts";

/** Each subscript, and what it is in JavaScript. */
const SUBSCRIPTS: [string, (i: number, j: number) => number][] = [
  ["i", (i) => i],
  ["2 * i + j", (i, j) => 2 * i + j],
  ["i - j + 1", (i, j) => i - j + 1],
  ["(i + j) floordiv 2", (i, j) => Math.floor((i + j) / 2)],
  ["(2 * i) mod 4", (i) => (2 * i) % 4],
  ["i - 2 * (i floordiv 3) + j", (i, j) => i - 2 * Math.floor(i / 3) + j],
];

const gather = (subscript: string, name: string, [a, b]: string[]) => `
func.func @${name}(%a: memref<${a}xi32>, %b: memref<${b}xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (${subscript})>],
                  iterator_types = ["reduction", "reduction"]} ins(%b : memref<${b}xi32>) outs(%a : memref<${a}xi32>) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %x : i32
  }
  return
}`;

test("a linalg op faults just when an access would leave an operand", async () => {
  const source = SUBSCRIPTS.map(([subscript], n) => gather(subscript, `f${n}`, ["?", "?x?"])).join("");
  const { functions } = await compile(guarded(source), { optLevel: 0 });
  for (const [n, [subscript, at]] of SUBSCRIPTS.entries()) {
    for (let all = 0; all < 5 * 4 * 9; all++) {
      const [rows, columns, size] = [all % 5, Math.floor(all / 5) % 4, Math.floor(all / 20)];
      const indices = Array.from({ length: rows * columns }, (_, k) => at(Math.floor(k / columns), k % columns));
      const call = () =>
        functions[`f${n}`](new Int32Array(size), { data: new Int32Array(rows * columns), shape: [rows, columns] });
      const about = `${subscript} over ${rows} by ${columns}, into ${size}`;
      if (indices.every((index) => index >= 0 && index < size)) assert.doesNotThrow(call, about);
      else assert.throws(call, { name: "ProgramFault", kind: "shape_mismatch" }, about);
    }
  }
});

function guarded(source: string): string {
  const module = parseModule(new Context({ dialects: standardDialects }), source);
  new PassManager().add(guardShapes(), guardAllocations()).run(module);
  return print(module);
}

test("static shapes need no test", () => {
  for (const subscript of ["i", "3 - i", "(i + 4 * j) ceildiv 3", "(2 * i + j) mod 4"])
    assert.doesNotMatch(guarded(gather(subscript, "f", ["4", "4x2"])), /arith|checked/, subscript);
});

test("tensors must have equal sizes", () => {
  const source = `func.func @f(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
    %c = linalg.copy ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
    return %c : tensor<?xf32>
  }`;
  assert.match(guarded(source), /arith.cmpi eq.*\n.*checked.assert/);
});

test("a copy into less room, and an allocation that fails, are faults", async () => {
  const { functions } = await compile(
    guarded(`
    func.func @copy(%a: memref<?xf32>, %b: memref<?xf32>) {
      memref.copy %a, %b : memref<?xf32> to memref<?xf32>
      return
    }
    func.func @make(%n: index) -> memref<?xf32> {
      %m = memref.alloc(%n) {alignment = 64} : memref<?xf32>
      return %m : memref<?xf32>
    }`),
  );
  functions.copy(new Float32Array(2), new Float32Array(3));
  assert.throws(() => functions.copy(new Float32Array(3), new Float32Array(2)), { kind: "shape_mismatch" });
  for (const size of [0n, 5n]) functions.make(size);
  for (const size of [2n ** 48n, 2n ** 62n + 1n, -1n])
    assert.throws(() => functions.make(size), { kind: "out_of_memory" });
});
