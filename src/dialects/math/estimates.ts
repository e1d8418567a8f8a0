// The functions of the C library, on constants. No library rounds them all correctly, so no estimate made here is sure to
// have the last bit that the program would compute. That is why they are folds only for an op that has the flag `afn`.
import {
  type Attribute,
  defineFold,
  FloatAttr,
  type Fold,
  NO_MATCH,
  type NoFields,
  type OpDefinition,
  type RewritePattern,
  rewritePattern,
  type Signature,
  type Value,
} from "../../ir/index.ts";
import { evaluateFloats } from "../arith/evaluate/elementwise.ts";
import { materialize, type Unary, type WithFastMath } from "../arith/index.ts";
import { erf, erfc } from "./error-function.ts";
import * as ops from "./ops.ts";

type LibraryOp = OpDefinition<Signature<NoFields, Unary["signature"]["results"], WithFastMath>>;
type RealFunction = (...operands: number[]) => number;

const FUNCTIONS: readonly (readonly [LibraryOp, RealFunction])[] = [
  [ops.AcosOp, Math.acos],
  [ops.AcoshOp, Math.acosh],
  [ops.AsinOp, Math.asin],
  [ops.AsinhOp, Math.asinh],
  [ops.AtanOp, Math.atan],
  [ops.AtanhOp, Math.atanh],
  [ops.CosOp, Math.cos],
  [ops.CoshOp, Math.cosh],
  [ops.ErfOp, erf],
  [ops.ErfcOp, erfc],
  [ops.ExpOp, Math.exp],
  [ops.Exp2Op, (x): number => 2 ** x],
  [ops.ExpM1Op, Math.expm1],
  [ops.LogOp, Math.log],
  [ops.Log10Op, Math.log10],
  [ops.Log1pOp, Math.log1p],
  [ops.Log2Op, Math.log2],
  [ops.SinOp, Math.sin],
  [ops.SinhOp, Math.sinh],
  [ops.TanOp, Math.tan],
  [ops.TanhOp, Math.tanh],
  [ops.Atan2Op, Math.atan2],
  [ops.PowFOp, Math.pow],
];

/** JavaScript's functions may be off by a bit too, so an `f64` is estimated only where it is short, as in `log2(8)`. */
function estimate(result: Value, compute: RealFunction): Attribute | undefined {
  return evaluateFloats(result, (...operands) => {
    const { type } = operands[0];
    const number = compute(...operands.map(({ value }) => value));
    const isReliable = type.name === "f32" || (type.name === "f64" && number === Math.fround(number));
    return isReliable && !Number.isNaN(number) ? FloatAttr.get(type, number) : undefined;
  });
}

/** The folds of the ops that allow an approximation. */
export const approximateFolds: readonly Fold[] = FUNCTIONS.map(([root, compute]) =>
  defineFold(root, ({ result, fastmath }) => (fastmath.includes("afn") ? estimate(result, compute) : undefined)),
);

/** What `--canonicalize` does whatever the flags, as MLIR's does. Optimisation must leave these out. */
export const estimates: readonly RewritePattern[] = FUNCTIONS.map(([root, compute]) =>
  rewritePattern(root, ({ op, result }, b) => {
    const value = estimate(result, compute);
    return value ? b.replace(op, materialize(b, value)) : NO_MATCH;
  }),
);
