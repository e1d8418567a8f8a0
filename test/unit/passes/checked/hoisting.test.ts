import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Context,
  compile,
  PassManager,
  ProgramFault,
  parseModule,
  print,
  standardDialects,
} from "../../../../src/index.ts";
import { insertChecks } from "../../../../src/passes/checked/passes.ts";

const loop = (counter: string, from: string, to: string, step: string, body: string) =>
  `scf.for %${counter} = %${from} to %${to} step %${step} {\n${body}\n}`;
const bump = (expr: string) => `
  %at = affine.apply affine_map<(i, j)[n] -> (${expr})>(%i, %j)[%n]
  %old = memref.load %a[%at] : memref<?xi32>
  %new = arith.addi %old, %one : i32
  memref.store %new, %a[%at] : memref<?xi32>`;
const square = (body: string) => loop("i", "c0", "n", "c1", loop("j", "c0", "m", "c1", body));
const tiles = (body: string) =>
  loop("i", "c0", "n", "c4", `%next = arith.addi %i, %c4 : index\n%end = arith.minsi %next, %n : index\n${body}`);
const choose = (test: string, yes: string, no: string) =>
  square(`%if = arith.cmpi ${test} : index\nscf.if %if {${bump(yes)}\n} else {${bump(no)}\n}`);

const NESTS = {
  sum: square(bump("i + 2 * j")),
  backwards: square(bump("n - 1 - i - j")),
  flattened: square(bump("i * n + j")),
  triangle: loop("i", "m", "n", "c1", loop("j", "c0", "i", "c1", bump("i - j"))),
  steps: loop("i", "m", "n", "c4", loop("j", "c0", "c4", "c1", bump("i + j"))),
  dynamic_step: loop("i", "c0", "n", "step", loop("j", "c0", "step", "c1", bump("i + j"))),
  inner_step: loop("i", "c0", "n", "c1", loop("j", "i", "m", "c4", bump("j - i + 1"))),
  tiles: tiles(loop("j", "i", "end", "c1", bump("j"))),
  views: tiles(`%size = arith.subi %end, %i : index
    %tile = memref.subview %a[%i] [%size] [1] : memref<?xi32> to memref<?xi32, strided<[1], offset: ?>>
    linalg.fill ins(%one : i32) outs(%tile : memref<?xi32, strided<[1], offset: ?>>)`),
  branches: choose("sgt, %i, %j", "i - j - 1", "j - i"),
  vectors: loop(
    "i",
    "m",
    "n",
    "c4",
    `%v = arith.constant dense<7> : vector<4xi32>\nvector.store %v, %a[%i] : memref<?xi32>, vector<4xi32>`,
  ),
};

const define = ([name, nest]: [string, string]) => `func.func @${name}(%a: memref<?xi32>, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %step = arith.maxsi %m, %c1 : index
  ${nest}
  return
}`;

test("each of these nests gets a copy without checks", () => {
  for (const entry of Object.entries(NESTS)) {
    const module = parseModule(new Context({ dialects: standardDialects }), define(entry));
    new PassManager().add(insertChecks()).run(module);
    const [, fast] = /\n {4}scf\.if(.*?)\n {4}\} else/s.exec(print(module)) ?? [];
    assert.match(fast, /scf\.for/, entry[0]);
    assert.doesNotMatch(fast, /checked\./, entry[0]);
  }
});

test("hoisting changes neither the fault nor the effects before it", async () => {
  const source = Object.entries(NESTS).map(define).join("\n");
  const [plain, hoisted] = [
    await compile(source, { checked: true, optLevel: 0 }),
    await compile(source, { checked: true }),
  ];
  const outcome = (kernel: (...args: unknown[]) => unknown, size: number, n: number | bigint, m: number | bigint) => {
    const memory = new Int32Array(size + 64);
    try {
      kernel(memory.subarray(32, 32 + size), n, m);
      return memory.join();
    } catch (error) {
      assert.ok(error instanceof ProgramFault);
      return `${error.message} ${memory}`;
    }
  };
  const compare = (name: string, size: number, n: number | bigint, m: number | bigint) =>
    assert.equal(
      outcome(hoisted.functions[name], size, n, m),
      outcome(plain.functions[name], size, n, m),
      `${name} ${[size, n, m]}`,
    );
  for (const name of Object.keys(NESTS))
    for (const n of [-1, 0, 1, 2, 3, 5])
      for (const m of [-1, 0, 1, 3]) for (let size = 0; size < 10; size++) compare(name, size, n, m);
  // With these, the sums in the test would wrap.
  for (const name of ["sum", "backwards", "flattened"]) compare(name, 8, 2n ** 62n + 1n, 2n ** 62n + 2n ** 61n);
});
