import { CompileError, compile, type MemRefView } from "memref-llvm";
import { generate } from "./generate.js";
import { parse } from "./parse.js";

const module = generate(["x", "y"], parse("sqrt(x * x + y * y) / 2 - 1"));
const { functions, dispose } = await compile<{ formula(...arrays: Float32Array[]): MemRefView<Float32Array> }>(module);
console.log(functions.formula(Float32Array.of(3, 5, 8), Float32Array.of(4, 12, 15)).data.join(" "));
dispose();

try {
  generate(["x"], parse("x + 2 * z"));
} catch (error) {
  if (!(error instanceof CompileError)) throw error;
  console.log(error.message);
}
