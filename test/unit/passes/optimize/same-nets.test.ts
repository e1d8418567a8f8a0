import assert from "node:assert/strict";
import { test } from "node:test";
import { passesBeforeLowering } from "../../../../src/driver/program-passes.ts";
import { Context, compile, PassManager, parseModule, standardDialects } from "../../../../src/index.ts";
import { X86_64 } from "../../../../src/target/index.ts";
import { randomNet } from "./random-nets.ts";

// NET_SEEDS=1000-2000 tries other nets.
const [FIRST, END] = (process.env.NET_SEEDS ?? "0-48").split("-").map(Number);
const BATCH = 8;
// Small caches cut small nets into blocks.
const MACHINES = [
  { vectorSize: 32, vectorRegisters: 16, l1Size: 1024, l2Size: 8192 },
  { vectorSize: 64, vectorRegisters: 32 },
  { vectorSize: 16, vectorRegisters: 16, l1Size: 2048, l2Size: 16384 },
];

const remarks = [];

function optimized(text, options, machine) {
  const onDiagnostic = ({ message }) => remarks.push(message);
  const module = parseModule(new Context({ dialects: standardDialects, onDiagnostic }), text);
  const passes = passesBeforeLowering({ ...options, explainLoops: true }, { ...X86_64, ...machine });
  new PassManager().add(...passes).run(module, { verifyStages: true });
  return compile(module, { optLevel: 0 });
}

const resultsOf = (kernels, net) => kernels.functions[net.name](...net.arguments).flatMap(({ data }) => [...data]);

for (let start = FIRST; start < END; start += BATCH) {
  test(`fusion, layouts and packing keep the results of the random nets from ${start}`, async () => {
    const nets = Array.from({ length: BATCH }, (_, i) => randomNet(start + i));
    const text = nets.map((net) => net.text).join("\n");
    const machine = MACHINES[(start / BATCH) % MACHINES.length];
    const plain = await compile(text, { optLevel: 0 });
    const exact = await optimized(text, { threads: 2 }, machine);
    const fast = await optimized(text, { threads: 1, fastMath: true }, machine);
    for (const net of nets) {
      const [expected, same, close] = [plain, exact, fast].map((kernels) => resultsOf(kernels, net));
      const tolerance = 1e-4 * expected.reduce((most, x) => Math.max(most, Math.abs(x)), 1);
      assert.equal(
        expected.findIndex((x, i) => !Object.is(x, same[i])),
        -1,
        `${net.name} changes`,
      );
      assert.equal(
        expected.findIndex((x, i) => !(Math.abs(x - close[i]) <= tolerance)),
        -1,
        `${net.name} strays under fast math`,
      );
    }
    for (const kernels of [plain, exact, fast]) kernels.dispose();
  });
}

test("the random nets reach each transformation", () => {
  for (const action of ["fused into", "laid out", "packed at compile time", "operand packed", "totals in"])
    assert.ok(
      remarks.some((remark) => remark.includes(action)),
      action,
    );
});
