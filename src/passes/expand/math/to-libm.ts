import { floatTypeOf } from "../../../dialects/arith/evaluate/elementwise.ts";
import * as arith from "../../../dialects/arith/index.ts";
import * as func from "../../../dialects/func/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as math from "../../../dialects/math/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  CompileError,
  DictionaryAttr,
  type FloatName,
  FunctionType,
  InsertionPoint,
  isTensorType,
  NO_MATCH,
  type Operation,
  type OpInfo,
  opError,
  sameElements,
  typesOf,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import {
  applyConversion,
  type ConversionPattern,
  type ConversionRewriter,
  ConversionTarget,
  TypeConverter,
} from "../../framework/conversion/index.ts";
import { definePass } from "../../framework/pass.ts";
import { refuseHugeVectors } from "../../framework/rewrite/vector-limit.ts";
import { Emitter } from "../arith/emitter.ts";
import { libraryName } from "../func/library.ts";

/** Each of these ops has its function's name, apart from `absf` and `powf`. */
// biome-ignore format: a table
const IN_LIBM: readonly OpInfo[] = [
  math.AbsFOp, math.AcosOp, math.AcoshOp, math.AsinOp, math.AsinhOp, math.AtanOp, math.Atan2Op, math.AtanhOp,
  math.CbrtOp, math.CeilOp, math.CosOp, math.CoshOp, math.ErfOp, math.ErfcOp, math.ExpOp, math.Exp2Op, math.ExpM1Op,
  math.FloorOp, math.FmaOp, math.LogOp, math.Log10Op, math.Log1pOp, math.Log2Op, math.PowFOp, math.RoundOp,
  math.RoundEvenOp, math.RsqrtOp, math.SinOp, math.SinhOp, math.SqrtOp, math.TanOp, math.TanhOp, math.TruncOp,
];
const RENAMED: Readonly<Record<string, string>> = { "math.absf": "fabs", "math.powf": "pow" };
const SUFFIXES: Partial<Record<FloatName, string>> = { f32: "f", f64: "", f80: "l", f128: "f128" };

function hasSignature(symbol: Operation, { inputs, results }: FunctionType): boolean {
  const type = (func.FuncOp.match(symbol) ?? llvm.LLVMFuncOp.match(symbol))?.function_type;
  return type !== undefined && sameElements(type.inputs, inputs) && sameElements(type.results, results);
}

/** Declares the C library's function, and gives its name. MLIR takes any function of that name for it. */
function declare(
  rewriter: ConversionRewriter,
  user: Operation,
  symbol: string,
  type: FunctionType,
  imitateUpstream: boolean,
): string {
  const table = rewriter.symbols.around(user);
  if (!table) throw new CompileError(opError(user, `needs a module in which to declare '${symbol}'`));
  const name = imitateUpstream ? symbol : libraryName(table, symbol);
  const existing = table.lookup(name);
  if (existing && !hasSignature(existing, type))
    throw new CompileError(
      opError(user, `needs the C library's '${symbol}', but the module gives that name another type`),
    );
  if (existing) return name;
  const attributes = DictionaryAttr.get(user.context, [["llvm.readnone", user.context.unit]]);
  const declaration = rewriter.at(InsertionPoint.atStart(table.op.regions[0].entry), () =>
    rewriter.create(func.FuncOp, { sym_name: name, sym_visibility: "private", function_type: type, attributes }),
  );
  table.add(declaration.op);
  return name;
}

/** Calls the function for `op` on scalars. The C library has nothing narrower than `float`. */
function call(rewriter: ConversionRewriter, op: Operation, scalars: readonly Value[], imitateUpstream: boolean): Value {
  const emit = new Emitter(rewriter);
  const type = floatTypeOf(op.results[0]);
  const wide = type.width < 32 ? op.context.f32 : type;
  const symbol = (RENAMED[op.name] ?? op.name.slice("math.".length)) + SUFFIXES[wide.name];
  const operands = scalars.map((scalar) => emit.convertFloat(scalar, wide));
  const callee = declare(
    rewriter,
    op,
    symbol,
    FunctionType.get(op.context, typesOf(operands), [wide]),
    imitateUpstream,
  );
  return emit.convertFloat(rewriter.create(func.CallOp, { callee, operands, results: [wide] }).results[0], type);
}

/** Lowers an op to a call of the C library, or to one for each element of a vector. */
export function libmCall(root: OpInfo, { imitateUpstream = false } = {}): ConversionPattern {
  const apply: ConversionPattern["apply"] = (op, rewriter) => {
    const [result] = op.results;
    if (result.type === floatTypeOf(result))
      return rewriter.replace(op, call(rewriter, op, op.operands, imitateUpstream));
    if (!result.is(VectorType)) return NO_MATCH;
    refuseHugeVectors(op);
    let dest = arith.constant(rewriter, result.type, 0);
    for (let flat = 0; flat < result.type.elementCount; flat++) {
      const static_position = vector.positionAt(result.type.shape, flat);
      const scalars = op.operands.map((source) =>
        rewriter.value(vector.ExtractOp, { source, static_position, result: result.type.elementType }),
      );
      dest = rewriter.value(vector.InsertOp, {
        valueToStore: call(rewriter, op, scalars, imitateUpstream),
        dest,
        static_position,
      });
    }
    return rewriter.replace(op, dest);
  };
  return { root, benefit: 1, apply };
}

export const convertMathToLibm = definePass("convert-math-to-libm", {
  summary: "Turns math ops into calls of the C library.",
  anchor: "builtin.module",
  run(module) {
    const target = new ConversionTarget().legal(arith.dialect, func.dialect, vector.dialect).illegal(math.dialect);
    applyConversion(module, {
      target,
      patterns: IN_LIBM.map((op) => libmCall(op, { imitateUpstream: true })),
      converter: new TypeConverter(),
      explain: (op) =>
        isTensorType(op.result(0).type)
          ? "works on tensors, which the C library does not take; bufferize the program first"
          : "has no function in the C library; run --convert-math-to-llvm first, or use --lower-to-llvm",
    });
  },
});
