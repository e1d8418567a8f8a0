// Takes the path of kernels.mlir.
import { readFileSync } from "node:fs";
import { Context, compile, type MemRefView, readModule, standardDialects } from "memref-llvm";
import { layout } from "./layout.js";
import { ring } from "./ring-to-memref.js";
import { scan } from "./scan.js";

interface Kernels {
  rotate(from: Float32Array, to: Float32Array, by: number): void;
  peek(ring: Float32Array, at: number): number;
  peek_after_swaps(a: Float32Array, b: Float32Array, swaps: number): number;
  sums_plus_self(row: Float32Array): MemRefView<Float32Array>;
  row_stride(matrix: MemRefView): bigint;
}

const context = new Context({ dialects: [...standardDialects, ring, layout, scan] });
const module = readModule(context, readFileSync(process.argv[2] ?? "kernels.mlir"));
const { functions, dispose } = await compile<Kernels>(module);

const [from, to] = [Float32Array.of(1, 2, 3, 4), new Float32Array(4)];
functions.rotate(from, to, -5);
console.log(to.join(" "), "|", functions.peek(from, -3), functions.peek(from, 99));
console.log(String(functions.row_stride({ data: new Float32Array(6), shape: [2, 3], stride: [3, 1], offset: 0 })));
console.log(functions.peek_after_swaps(from, to, 2), functions.peek_after_swaps(from, to, 3));
console.log(functions.sums_plus_self(from).data.join(" "));
dispose();
