import { ceilDivide, floorDivide } from "./combine.ts";
import { AffineExpr, type AffineOperator, AffineVariable } from "./expr.ts";
import type { AffineMap } from "./map.ts";

/** The value of each dimension and then of each symbol, as far as they are known. */
export type KnownInputs = readonly (bigint | undefined)[];

/** The value of a division by zero, or of a remainder by a number that is not positive. */
export const UNDEFINED_RESULT: unique symbol = Symbol("undefined result");

function calculate(kind: AffineOperator, lhs: bigint, rhs: bigint): bigint | typeof UNDEFINED_RESULT {
  if (kind === "add") return lhs + rhs;
  if (kind === "mul") return lhs * rhs;
  if (kind === "mod") return rhs < 1n ? UNDEFINED_RESULT : lhs - floorDivide(lhs, rhs) * rhs;
  return rhs === 0n ? UNDEFINED_RESULT : (kind === "floordiv" ? floorDivide : ceilDivide)(lhs, rhs);
}

/** The value of `expr` in 64-bit arithmetic; nothing if it depends on an input that is not known. */
export function evaluateAffineExpr(
  expr: AffineExpr,
  dimCount: number,
  inputs: KnownInputs,
): bigint | typeof UNDEFINED_RESULT | undefined {
  if (expr instanceof AffineVariable) return inputs[expr.position + (expr.kind === "dim" ? 0 : dimCount)];
  if (!expr.isBinary()) return expr.isConstant() ? expr.value : undefined;
  const lhs = evaluateAffineExpr(expr.lhs, dimCount, inputs);
  if (typeof lhs !== "bigint") return lhs;
  const rhs = evaluateAffineExpr(expr.rhs, dimCount, inputs);
  if (typeof rhs !== "bigint") return rhs;
  const result = calculate(expr.kind, lhs, rhs);
  return typeof result === "bigint" ? BigInt.asIntN(64, result) : result;
}

/** The value of each result, if they are all known. */
export function evaluateAffineMap(map: AffineMap, inputs: KnownInputs): bigint[] | undefined {
  const values = map.results.map((expr) => evaluateAffineExpr(expr, map.dimCount, inputs));
  return values.every((value) => typeof value === "bigint") ? values : undefined;
}

/** Turns the results whose value is known into constants. The map keeps all its inputs. */
export function foldKnownResults(map: AffineMap, inputs: KnownInputs): AffineMap {
  return map.withResults(
    map.results.map((expr) => {
      const value = evaluateAffineExpr(expr, map.dimCount, inputs);
      return typeof value === "bigint" ? AffineExpr.constant(value) : expr;
    }),
  );
}
