// The math ops that neither LLVM nor the C library has, or has for all operands.
import { floatTypeOf } from "../../../dialects/arith/evaluate/elementwise.ts";
import * as arith from "../../../dialects/arith/index.ts";
import * as math from "../../../dialects/math/index.ts";
import { elementTypeOf, elementWidth, IndexType, type RewritePattern, type Value } from "../../../ir/index.ts";
import { type Emitter, expansion } from "../arith/emitter.ts";

function isBitSet(emit: Emitter, value: Value, bit: number): Value {
  return emit.compare("ne", emit.binary(arith.AndIOp, value, 1n << BigInt(bit)), 0);
}

/** Squares and multiplies, a step for each bit of the power, with no branch so that it serves vectors too. */
const integerPower = expansion(math.IPowIOp, ({ lhs: base, rhs: power }, emit) => {
  const known = arith.splatInteger(power);
  const steps = known === undefined ? elementWidth(power.type) - 1 : known.toString(2).length;
  const one = emit.like(base, 1);
  let [product, square] = [one, base];
  for (let bit = 0; bit < steps; bit++) {
    if (bit > 0) square = emit.binary(arith.MulIOp, square, square);
    product = emit.select(isBitSet(emit, power, bit), emit.binary(arith.MulIOp, product, square), product);
  }
  // A negative power rounds to zero, unless the base is 1 or -1; then only its lowest bit matters, and `product` is right.
  const isUnit = emit.binary(arith.OrIOp, emit.compare("eq", base, one), emit.compare("eq", base, -1));
  return emit.select(emit.compare("slt", power, 0), emit.select(isUnit, product, emit.like(base, 0)), product);
});

/** `llvm.powi` takes only a scalar `i32`. A power too large for a float still decides the sign. */
const floatToIntegerPower = expansion(math.FPowIOp, ({ op, lhs, rhs, fastmath }, emit) => {
  if (rhs.type === op.context.i32) return undefined;
  const type = floatTypeOf(lhs);
  const wide = type.width < 64 ? op.context.f64 : type;
  const integer = elementTypeOf(rhs.type) instanceof IndexType ? emit.cast(arith.IndexCastOp, rhs, 64) : rhs;
  const base = emit.convertFloat(lhs, wide);
  const operands = { lhs: emit.unary(math.AbsFOp, base), rhs: emit.cast(arith.SIToFPOp, integer, wide) };
  const magnitude = emit.builder.value(math.PowFOp, { ...operands, fastmath });
  const signed = emit.select(isBitSet(emit, integer, 0), emit.binary(math.CopySignOp, magnitude, base), magnitude);
  return emit.convertFloat(signed, type);
});

const clamp = expansion(math.ClampFOp, ({ value, min, max, fastmath }, { builder }) => {
  const capped = builder.value(arith.MinimumFOp, { lhs: value, rhs: max, fastmath });
  return builder.value(arith.MaximumFOp, { lhs: capped, rhs: min, fastmath });
});

/** Writes these ops with ones that can be lowered. */
export const mathExpansionPatterns: readonly RewritePattern[] = [integerPower, floatToIntegerPower, clamp];
