import * as llvm from "../../../dialects/llvm/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import { elementTypeOf, FloatAttr, FloatType, NO_MATCH, type Value } from "../../../ir/index.ts";
import { type LLVMPattern, llvmPattern } from "../index.ts";

const lowerFma = llvmPattern(vector.FMAOp, (op, { lhs, rhs, acc }, rewriter) => {
  if (op.result.type.rank > 1 || !(elementTypeOf(lhs.type) instanceof FloatType)) return NO_MATCH;
  rewriter.replaceWithNew(op, llvm.FMulAddOp, { a: lhs, b: rhs, c: acc });
});

/** The sums and products of floats take their accumulator as the first term, which keeps the order of the roundings. */
const ORDERED = { add: [llvm.vector_reduce_fadd, 0], mul: [llvm.vector_reduce_fmul, 1] } as const;

/** For the other kinds: the reduction of a row, and the op that joins the accumulator to that. */
const OF_FLOATS = {
  minnumf: [llvm.vector_reduce_fmin, llvm.MinNumOp],
  maxnumf: [llvm.vector_reduce_fmax, llvm.MaxNumOp],
  minimumf: [llvm.vector_reduce_fminimum, llvm.MinimumOp],
  maximumf: [llvm.vector_reduce_fmaximum, llvm.MaximumOp],
} as const;
const INTEGER_BOUNDS = {
  minui: [llvm.vector_reduce_umin, llvm.UMinOp],
  minsi: [llvm.vector_reduce_smin, llvm.SMinOp],
  maxui: [llvm.vector_reduce_umax, llvm.UMaxOp],
  maxsi: [llvm.vector_reduce_smax, llvm.SMaxOp],
} as const;
const INTEGER_OPERATORS = {
  add: [llvm.vector_reduce_add, llvm.AddOp],
  mul: [llvm.vector_reduce_mul, llvm.MulOp],
  and: [llvm.vector_reduce_and, llvm.AndOp],
  or: [llvm.vector_reduce_or, llvm.OrOp],
  xor: [llvm.vector_reduce_xor, llvm.XOrOp],
} as const;

function isIn<Table extends object>(table: Table, kind: PropertyKey): kind is keyof Table {
  return kind in table;
}

function lowerReduction(reassociate: boolean): LLVMPattern {
  return llvmPattern(vector.ReductionOp, (op, { vector: row, acc }, rewriter) => {
    const {
      kind,
      dest: { type },
    } = op;
    if (type instanceof FloatType && rewriter.convertType(type) !== type) return NO_MATCH;
    const fastmathFlags = reassociate ? [...op.fastmath, "reassoc" as const] : op.fastmath;
    const reduce = (): Value => {
      if (type instanceof FloatType && isIn(ORDERED, kind)) {
        const [intrinsic, identity] = ORDERED[kind];
        const start_value = acc ?? rewriter.value(llvm.ConstantOp, { value: FloatAttr.get(type, identity), res: type });
        return rewriter.value(intrinsic, { start_value, input: row, fastmathFlags });
      }
      if (isIn(OF_FLOATS, kind)) {
        const b = rewriter.value(OF_FLOATS[kind][0], { in: row, fastmathFlags });
        return acc ? rewriter.value(OF_FLOATS[kind][1], { a: acc, b, fastmathFlags }) : b;
      }
      if (isIn(INTEGER_BOUNDS, kind)) {
        const b = rewriter.value(INTEGER_BOUNDS[kind][0], { in: row });
        return acc ? rewriter.value(INTEGER_BOUNDS[kind][1], { a: acc, b }) : b;
      }
      const rhs = rewriter.value(INTEGER_OPERATORS[kind][0], { in: row });
      const join: typeof llvm.AndOp = INTEGER_OPERATORS[kind][1];
      return acc ? rewriter.value(join, { lhs: acc, rhs }) : rhs;
    };
    rewriter.replace(op, reduce());
  });
}

/** The lowerings of `vector.fma` and `vector.reduction`. With `reassociate`, floats may be reduced in any order. */
export function arithmeticLowerings(reassociate: boolean): readonly LLVMPattern[] {
  return [lowerFma, lowerReduction(reassociate)];
}
