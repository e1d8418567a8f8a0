import * as arith from "../../../dialects/arith/index.ts";
import type { RewritePattern, Value } from "../../../ir/index.ts";
import { type Emitter, expansion } from "./emitter.ts";

/** The quotient rounded towards zero, and whether anything was rounded away. */
function divide(emit: Emitter, lhs: Value, rhs: Value): { quotient: Value; isInexact: Value } {
  const quotient = emit.binary(arith.DivSIOp, lhs, rhs);
  return { quotient, isInexact: emit.compare("ne", lhs, emit.binary(arith.MulIOp, quotient, rhs)) };
}

function compareSigns(emit: Emitter, predicate: "eq" | "ne", lhs: Value, rhs: Value, zero: Value): Value {
  return emit.compare(predicate, emit.compare("slt", lhs, zero), emit.compare("slt", rhs, zero));
}

const ceilDivSigned = expansion(arith.CeilDivSIOp, ({ lhs, rhs }, emit) => {
  const [zero, one] = [emit.like(lhs, 0), emit.like(lhs, 1)];
  const { quotient, isInexact } = divide(emit, lhs, rhs);
  const isTooLow = emit.binary(arith.AndIOp, isInexact, compareSigns(emit, "eq", lhs, rhs, zero));
  return emit.select(isTooLow, emit.binary(arith.AddIOp, quotient, one), quotient);
});

const floorDivSigned = expansion(arith.FloorDivSIOp, ({ lhs, rhs }, emit) => {
  const { quotient, isInexact } = divide(emit, lhs, rhs);
  const isTooHigh = emit.binary(arith.AndIOp, isInexact, compareSigns(emit, "ne", lhs, rhs, emit.like(lhs, 0)));
  return emit.select(isTooHigh, emit.binary(arith.AddIOp, quotient, -1), quotient);
});

const ceilDivUnsigned = expansion(arith.CeilDivUIOp, ({ lhs, rhs }, emit) => {
  const zero = emit.like(lhs, 0);
  const isZero = emit.compare("eq", lhs, zero);
  const one = emit.like(lhs, 1);
  const below = emit.binary(arith.DivUIOp, emit.binary(arith.SubIOp, lhs, one), rhs);
  return emit.select(isZero, zero, emit.binary(arith.AddIOp, below, one));
});

/** Writes the divisions that round up or down with the one that LLVM has, which rounds towards zero. Nothing overflows. */
export const roundedDivisionPatterns: readonly RewritePattern[] = [ceilDivSigned, floorDivSigned, ceilDivUnsigned];
