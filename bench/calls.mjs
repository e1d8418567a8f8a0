// What it costs to use compiled code from JavaScript. Run `npm run build` first.
//   node bench/calls.mjs [--rounds 10000]
import { parseArgs } from "node:util";
import { compile } from "memref-llvm";

const rounds = Number(parseArgs({ options: { rounds: { type: "string", default: "10000" } } }).values.rounds);

const SAXPY = `
func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    %xi = affine.load %x[%i] : memref<?xf32>
    %yi = affine.load %y[%i] : memref<?xf32>
    %product = arith.mulf %a, %xi : f32
    %sum = arith.addf %product, %yi : f32
    affine.store %sum, %y[%i] : memref<?xf32>
  }
  return
}`;

const N = 256;
const MATRIX = `memref<${N}x${N}xf64>`;
const MATMUL = `
func.func @matmul(%a: ${MATRIX}, %b: ${MATRIX}, %c: ${MATRIX}) {
  affine.for %i = 0 to ${N} {
    affine.for %k = 0 to ${N} {
      affine.for %j = 0 to ${N} {
        %aik = affine.load %a[%i, %k] : ${MATRIX}
        %bkj = affine.load %b[%k, %j] : ${MATRIX}
        %cij = affine.load %c[%i, %j] : ${MATRIX}
        %product = arith.mulf %aik, %bkj : f64
        %sum = arith.addf %cij, %product : f64
        affine.store %sum, %c[%i, %j] : ${MATRIX}
      }
    }
  }
  return
}`;

const BRIGHTEN = `
func.func @brighten(%pixels: memref<?xi8>, %amount: i32) {
  %c0 = arith.constant 0 : index
  %white = arith.constant 255 : i32
  %n = memref.dim %pixels, %c0 : memref<?xi8>
  affine.for %i = 0 to %n {
    %pixel = affine.load %pixels[%i] : memref<?xi8>
    %wide = arith.extui %pixel : i8 to i32
    %sum = arith.addi %wide, %amount : i32
    %clamped = arith.minui %sum, %white : i32
    %narrow = arith.trunci %clamped : i32 to i8
    affine.store %narrow, %pixels[%i] : memref<?xi8>
  }
  return
}`;

const filled = (Class, length) => Class.from({ length }, (_, i) => i % 251);

/** Each kernel's arguments, and the same loop in JavaScript. */
const KERNELS = {
  saxpy: {
    makeArguments: () => [0.5, filled(Float32Array, 1 << 16), filled(Float32Array, 1 << 16)],
    plain(a, x, y) {
      for (let i = 0; i < x.length; i++) y[i] += Math.fround(a * x[i]);
    },
  },
  matmul: {
    makeArguments: () => [0, 1, 2].map(() => filled(Float64Array, N * N)),
    plain(a, b, c) {
      for (let i = 0; i < N; i++)
        for (let k = 0; k < N; k++) for (let j = 0; j < N; j++) c[i * N + j] += a[i * N + k] * b[k * N + j];
    },
  },
  brighten: {
    makeArguments: () => [filled(Uint8Array, 1 << 20), 3],
    plain(pixels, amount) {
      for (let i = 0; i < pixels.length; i++) pixels[i] = Math.min(pixels[i] + amount, 255);
    },
  },
};

async function medianMilliseconds(samples, run) {
  const times = [];
  for (let i = 0; i < samples; i++) {
    const start = performance.now();
    await run();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[samples >> 1];
}

const show = (label, text) => console.log(`${label.padEnd(36)}${text}`);
const { functions } = await compile(SAXPY + MATMUL + BRIGHTEN);
const [x, y] = [new Float32Array(4), new Float32Array(4)];

const CALLS = 100_000;
const batch = await medianMilliseconds(21, () => {
  for (let i = 0; i < CALLS; i++) functions.saxpy(2, x, y);
});
show("a call with two typed arrays", `${((batch / CALLS) * 1e6).toFixed(0)} ns`);

for (const [name, { makeArguments, plain }] of Object.entries(KERNELS)) {
  const [ours, theirs] = [makeArguments(), makeArguments()];
  const native = await medianMilliseconds(31, () => functions[name](...ours));
  const script = await medianMilliseconds(31, () => plain(...theirs));
  if (String(ours) !== String(theirs)) throw new Error(`${name} and its JavaScript twin disagree`);
  show(name, `${native.toFixed(3)} ms, JavaScript ${script.toFixed(3)} ms: ${(script / native).toFixed(1)}x`);
}

async function round() {
  const kernels = await compile(SAXPY);
  kernels.functions.saxpy(2, x, y);
  kernels.dispose();
}
show("compiling saxpy, warm", `${(await medianMilliseconds(101, round)).toFixed(1)} ms`);

for (let done = 1; done <= rounds; done++) {
  await round();
  if (done % Math.ceil(rounds / 5) === 0)
    show(`memory after ${done} rounds`, `${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MiB`);
}
