// What the combining kinds mean, in terms of the arith dialect.
import * as arith from "../../../dialects/arith/index.ts";
import type * as vector from "../../../dialects/vector/index.ts";
import {
  type Builder,
  CompileError,
  elementTypeOf,
  errorAt,
  FloatType,
  IntegerType,
  type Type,
  type Value,
} from "../../../ir/index.ts";

const ARITH_KINDS: Readonly<Record<vector.CombiningKind, arith.ReductionKind>> = {
  add: "addi",
  mul: "muli",
  minui: "minu",
  minsi: "mins",
  maxui: "maxu",
  maxsi: "maxs",
  and: "andi",
  or: "ori",
  xor: "xori",
  minnumf: "minnumf",
  maxnumf: "maxnumf",
  minimumf: "minimumf",
  maximumf: "maximumf",
};

/** Whether a scalar or vector type holds floats. */
export function holdsFloats(type: Type): boolean {
  return elementTypeOf(type) instanceof FloatType;
}

function arithKind(b: Builder, kind: vector.CombiningKind, type: Type): arith.ReductionKind {
  const element = elementTypeOf(type);
  if (element instanceof IntegerType && !element.isSignless)
    throw new CompileError(
      errorAt(b.loc, `arithmetic needs signless integers; cast the elements from ${element} first`),
    );
  if (holdsFloats(type) && (kind === "add" || kind === "mul")) return `${kind}f`;
  return ARITH_KINDS[kind];
}

/** Joins two scalars or vectors. */
export function combine(b: Builder, kind: vector.CombiningKind, lhs: Value, rhs: Value): Value {
  return arith.combine(b, arithKind(b, kind, lhs.type), lhs, rhs);
}

/** `chosen` where the mask is set, or everywhere if there is no mask; `other` elsewhere. */
export function selectMasked(b: Builder, mask: Value | undefined, chosen: Value, other: Value): Value {
  return mask ? b.value(arith.SelectOp, { condition: mask, true_value: chosen, false_value: other }) : chosen;
}

/** `row` with the lanes that are masked off replaced by a value that changes no reduction. */
export function neutralizeMasked(b: Builder, kind: vector.CombiningKind, row: Value, mask: Value | undefined): Value {
  if (!mask) return row;
  const reduction = arithKind(b, kind, row.type);
  // Adding +0 would turn an accumulator of -0 into +0.
  const value = reduction === "addf" ? arith.numberAttr(row.type, -0) : arith.identityAttr(reduction, row.type);
  return selectMasked(b, mask, row, b.value(arith.ConstantOp, { value }));
}
