// node examples/tensors/main.mjs
import { readFileSync } from "node:fs";
import { compile } from "memref-llvm";

const net = await compile(readFileSync(new URL("net.mlir", import.meta.url)));

const pairs = Float32Array.of(0, 0, 0, 1, 1, 0, 1, 1);
const { data, shape } = net.functions.classify({ data: pairs, shape: [4, 2] });
for (let row = 0; row < shape[0]; row++)
  console.log(`${pairs[2 * row]} xor ${pairs[2 * row + 1]} is 1 with probability ${data[2 * row + 1].toFixed(2)}`);

net.dispose();
