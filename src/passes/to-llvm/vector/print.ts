// Lowers the printing of scalars, strings and punctuation to calls into the runtime.
import * as llvm from "../../../dialects/llvm/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  CompileError,
  FloatType,
  IndexType,
  IntegerType,
  NO_MATCH,
  opError,
  type Type,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { callFunction, type LLVMPattern, type LLVMRewriter, llvmPattern, stringConstant } from "../index.ts";

const PUNCTUATION_PRINTERS: Readonly<Record<vector.Punctuation, string | undefined>> = {
  no_punctuation: undefined,
  newline: "printNewline",
  comma: "printComma",
  open: "printOpen",
  close: "printClose",
};

const FLOAT_PRINTERS: Readonly<Record<string, string | undefined>> = {
  f16: "printF16",
  bf16: "printBF16",
  f32: "printF32",
  f64: "printF64",
};

/** The function that prints a scalar of `type`, and its argument; `arg` is the converted scalar. */
function printerOf(rewriter: LLVMRewriter, type: Type, arg: Value): [name: string, argument: Value] | undefined {
  const { i16, i64 } = rewriter.context;
  if (type instanceof FloatType) {
    const name = FLOAT_PRINTERS[type.name];
    // C has no portable 16-bit float, so these travel as their bits.
    return name === undefined
      ? undefined
      : [name, type.width === 16 ? rewriter.value(llvm.BitcastOp, { arg, res: i16 }) : arg];
  }
  if (!arg.is(IntegerType) || arg.type.width > 64) return undefined;
  const isUnsigned = type instanceof IndexType || (type instanceof IntegerType && type.signedness === "unsigned");
  const extension = isUnsigned || arg.type.width === 1 ? llvm.ZExtOp : llvm.SExtOp;
  return [isUnsigned ? "printU64" : "printI64", arg.type === i64 ? arg : rewriter.value(extension, { arg, res: i64 })];
}

/** The lowering of every `vector.print` but that of a vector, which takes loops. */
export const lowerPrint: LLVMPattern = llvmPattern(vector.PrintOp, (op, { source }, rewriter) => {
  const type = op.source?.type;
  if (type instanceof VectorType) return NO_MATCH;
  if (type && source) {
    const printer = printerOf(rewriter, type, source);
    if (!printer)
      throw new CompileError(
        opError(op.op, `cannot print ${type}; convert it to f16, bf16, f32, f64 or an integer of up to 64 bits`),
      );
    callFunction(rewriter, printer[0], [printer[1]]);
  }
  const punctuation = PUNCTUATION_PRINTERS[op.punctuation];
  if (op.stringLiteral !== undefined)
    callFunction(rewriter, "printString", [stringConstant(rewriter, "vector_print_str", op.stringLiteral)]);
  else if (punctuation) callFunction(rewriter, punctuation, []);
  rewriter.erase(op);
});
