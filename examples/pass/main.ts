import {
  CompileError,
  Context,
  func,
  type PassInstrumentation,
  PassManager,
  PassRegistry,
  parseModule,
  print,
  standardDialects,
  standardPasses,
} from "memref-llvm/core";
import { multiplyToShift } from "./multiply-to-shift.js";

const source = `
  func.func @scale(%x: i32) -> (i32, i32) {
    %c8 = arith.constant 8 : i32
    %c64 = arith.constant 64 : i32
    %a = arith.muli %c8, %x : i32
    %b = arith.muli %x, %c64 : i32
    return %a, %b : i32, i32
  }`;

const context = new Context({ dialects: standardDialects });
const module = parseModule(context, source, { fileName: "scale.mlir" });

const log: PassInstrumentation = {
  afterPass: (pass, op) => console.log(`ran ${pass} on ${func.FuncOp.match(op)?.sym_name ?? op.name}`),
};
const registry = new PassRegistry(standardPasses);
const pipeline = new PassManager().add(multiplyToShift({ maxShift: 4 }), registry.createPass("cse"));
pipeline.run(module, { instrumentations: [log] });
console.log(print(module));

try {
  parseModule(context, "func.func @f() -> i32 { return }");
} catch (error) {
  if (!(error instanceof CompileError)) throw error;
  for (const { severity, location, message } of error.diagnostics)
    console.log(severity, location.position?.line, location.position?.column, message);
}
