// main.js FOLDER
import { pathToFileURL } from "node:url";
import { CompileError, emitJS } from "memref-llvm";
import { generate } from "./generate.js";
import { parse } from "./parse.js";

const [folder = "formula"] = process.argv.slice(2);
await emitJS(generate(["x", "y"], parse("sqrt(x * x + y * y) / 2 - 1")), folder);

const { load } = await import(pathToFileURL(`${folder}/index.mjs`).href);
const { functions } = await load();
console.log(functions.formula(Float32Array.of(3, 5, 8), Float32Array.of(4, 12, 15)).data.join(" "));

try {
  generate(["x"], parse("x + 2 * z"));
} catch (error) {
  if (!(error instanceof CompileError)) throw error;
  console.log(error.message);
}
