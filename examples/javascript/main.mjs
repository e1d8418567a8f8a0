// node examples/javascript/main.mjs
import { readFileSync } from "node:fs";
import { compile } from "memref-llvm";

const kernels = await compile(readFileSync(new URL("kernels.mlir", import.meta.url)), {
  imports: { progress: (row) => console.log(`row ${row} is done`) },
});
const { saxpy, row_sums } = kernels.functions;

// Typed arrays are not copied: the kernel writes into y.
const x = Float32Array.of(1, 2, 3, 4, 5, 6);
const y = new Float32Array(6).fill(10);
saxpy(2, x, y);
console.log(y.join(" "));

// The same six numbers as the transpose of a 3x2 matrix, summed on another thread.
const sums = await row_sums.async({ data: y, shape: [2, 3], stride: [1, 2] });
console.log(sums.data.join(" "));

kernels.dispose();
