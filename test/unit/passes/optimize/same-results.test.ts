import assert from "node:assert/strict";
import { test } from "node:test";
import { Context, compile, PassManager, parseModule, standardDialects } from "../../../../src/index.ts";
import { optimizeLoops } from "../../../../src/passes/optimize/optimize-loops.ts";
import { threadLoops } from "../../../../src/passes/to-llvm/threads/thread-loops.ts";
import { randomIntegers, randomNest, side } from "./random-nests.ts";

// NEST_SEEDS=1000-2000 tries other nests.
const [FIRST, END] = (process.env.NEST_SEEDS ?? "0-60").split("-").map(Number);
const random = randomIntegers(0);
const INTEGERS = Int32Array.from({ length: 5 * side(141, 0) ** 2 + 1 }, () => random(1000));
const NUMBERS = {
  i32: INTEGERS,
  f32: Float32Array.from(INTEGERS, (n) => n / 4000),
  f64: Float64Array.from(INTEGERS, (n) => n / 4000),
  bf16: Uint16Array.from(INTEGERS, (n) => 0x3b00 + n),
};
const SIZES = [
  [0, 4],
  [1, 1],
  [7, 0],
  [9, 13],
  [33, 17],
  [40, 70],
  [141, 131],
];

/** Calls a nest on arrays that lie in one buffer: apart, overlapping, or with other strides. */
function run(kernels, { name, element, isStrided }, [n, m], arrangement) {
  const extent = side(n, m);
  const area = extent * extent;
  const memory = NUMBERS[element].slice(0, 5 * area + 1);
  const starts =
    arrangement === "overlapping" ? [0, area, 3, area + 5, area + 2] : [0, 1, 2, 3, 4].map((i) => i * area);
  const isOdd = isStrided && arrangement === "odd strides";
  const strides = [[extent, 1], isOdd ? [1, extent] : [extent, 1], isOdd && n % 2 ? [1, 1] : [extent, 1], [1], [1]];
  const views = strides.map((stride, i) => ({
    data: memory.subarray(starts[i]),
    shape: stride.map(() => extent),
    stride,
    offset: 0,
  }));
  memory[5 * area] = kernels.functions[name](n, m, ...views);
  return element === "bf16" ? new Float32Array(Uint32Array.from(memory, (bits) => bits << 16).buffer) : memory;
}

async function compare(nests, optimized) {
  const plain = await compile(nests.map(({ text }) => text).join("\n"), { optLevel: 0 });
  for (const nest of nests) {
    for (const size of SIZES) {
      for (const arrangement of size[0] > 100 ? ["apart"] : ["apart", "overlapping", "odd strides"]) {
        const [expected, actual] = [plain, optimized].map((kernels) => run(kernels, nest, size, arrangement));
        if (Buffer.from(expected.buffer).equals(Buffer.from(actual.buffer))) continue;
        // Which NaN an operation gives is up to the hardware.
        const at = expected.findIndex((value, i) => !Object.is(value, actual[i]));
        assert.equal(
          at,
          -1,
          `with sizes ${size}, ${arrangement}: ${actual[at]} instead of ${expected[at]} in\n${nest.text}`,
        );
      }
    }
  }
  plain.dispose();
  optimized.dispose();
}

const MACHINES = [
  { vectorSize: 16, vectorRegisters: 16, l1Size: 512, l2Size: 1 << 20 },
  { vectorSize: 32, vectorRegisters: 16, l1Size: 2048, l2Size: 4096 },
  { vectorSize: 64, vectorRegisters: 32 },
];

const remarks = [];
const onDiagnostic = ({ message }) => remarks.push(message);

for (let start = FIRST; start < END; start += 20) {
  const nests = Array.from({ length: 20 }, (_, i) => randomNest(start + i));

  test(`optimize-loops and thread-loops change no result of the random nests from ${start}`, async () => {
    const module = parseModule(
      new Context({ dialects: standardDialects, onDiagnostic }),
      nests.map(({ text }) => text).join("\n"),
    );
    const machine = MACHINES[(start / 20) % MACHINES.length];
    new PassManager()
      .add(optimizeLoops({ ...machine, skipSmall: false, threads: start % 60 > 0, explain: true }))
      .run(module);
    new PassManager().add(threadLoops({ threads: 2 + ((start / 20) % 3), leastWork: 0 })).run(module);
    await compare(nests, await compile(module, { optLevel: 0 }));
  });

  test(`-O3 gives what -O0 gives for the random nests from ${start}`, async () => {
    const few = nests.slice(0, 5);
    await compare(few, await compile(few.map(({ text }) => text).join("\n"), { optLevel: 3 }));
  });
}

test("the random nests reach each transformation", () => {
  for (const action of [
    /split into/,
    /interchanged/,
    /operand packed/,
    /jammed/,
    /skewed, tiled by 8/,
    /skewed, tiled by (?!8)/,
    /threads/,
  ])
    assert.ok(
      remarks.some((remark) => action.test(remark)),
      String(action),
    );
});
