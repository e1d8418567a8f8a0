// The local simplifications that happen whenever two affine expressions are combined. They decide how a map prints, so
// they give the same forms as MLIR's.
import { AffineBinary, AffineExpr, type AffineOperator, AffineVariable } from "./expr.ts";

/** The greatest common divisor, which is never negative. */
export function gcd(a: bigint, b: bigint): bigint {
  while (b !== 0n) [a, b] = [b, a % b];
  return a < 0n ? -a : a;
}

/** Divides, rounding towards minus infinity. */
export function floorDivide(a: bigint, b: bigint): bigint {
  return a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);
}

/** Divides, rounding towards plus infinity. */
export function ceilDivide(a: bigint, b: bigint): bigint {
  return -floorDivide(-a, b);
}

/** A number that divides every value of `expr`. */
export function largestKnownDivisor(expr: AffineExpr): bigint {
  if (expr.isConstant()) return gcd(expr.value, 0n);
  if (!expr.isBinary()) return 1n;
  const [lhs, rhs] = [largestKnownDivisor(expr.lhs), largestKnownDivisor(expr.rhs)];
  if (expr.kind === "mul") return lhs * rhs;
  if (expr.kind === "add" || expr.kind === "mod") return gcd(lhs, rhs);
  return expr.rhs.isConstant() && rhs !== 0n && lhs % rhs === 0n ? lhs / rhs : 1n;
}

function constantIfItFits(value: bigint): AffineExpr | undefined {
  return BigInt.asIntN(64, value) === value ? AffineExpr.constant(value) : undefined;
}

function asBinary(kind: AffineOperator, expr: AffineExpr): AffineBinary | undefined {
  return expr.isBinary() && expr.kind === kind ? expr : undefined;
}

/** Takes `e <kind> c` apart, for a constant `c`. */
export function splitConstant(kind: AffineOperator, expr: AffineExpr): [AffineExpr, bigint] | undefined {
  const binary = asBinary(kind, expr);
  return binary?.rhs.isConstant() ? [binary.lhs, binary.rhs.value] : undefined;
}

/** Recognises `-q * (e floordiv q)`, which makes `e mod q` when it is added to `e`. */
function asNegatedMultiple(expr: AffineExpr): AffineBinary | undefined {
  const [scaled, factor] = splitConstant("mul", expr) ?? [];
  if (!scaled) return undefined;
  const product = factor === -1n ? asBinary("mul", scaled) : undefined;
  const quotient = asBinary("floordiv", product?.lhs ?? scaled);
  if (product) return quotient?.rhs.equals(product.rhs) ? quotient : undefined;
  return quotient?.rhs.isConstant() && quotient.rhs.value > 0n && -quotient.rhs.value === factor ? quotient : undefined;
}

function simplifySum(lhs: AffineExpr, rhs: AffineExpr): AffineExpr | undefined {
  if (lhs.isConstant() && rhs.isConstant()) return constantIfItFits(lhs.value + rhs.value);
  if (lhs.isConstant() || (lhs.isSymbolic && !rhs.isSymbolic)) return rhs.add(lhs);
  const offset = splitConstant("add", lhs);
  if (rhs.isConstant()) {
    if (rhs.value === 0n) return lhs;
    const total = offset && constantIfItFits(offset[1] + rhs.value);
    return total && offset[0].add(total);
  }
  const [left, leftFactor] = splitConstant("mul", lhs) ?? [lhs, 1n];
  const [right, rightFactor] = splitConstant("mul", rhs) ?? [rhs, 1n];
  if (left.equals(right)) return left.mul(BigInt.asIntN(64, leftFactor + rightFactor));
  if (offset) return offset[0].add(rhs).add(offset[1]);

  const quotient = asNegatedMultiple(rhs);
  if (quotient?.lhs.equals(lhs)) return lhs.mod(quotient.rhs);
  // A multiple of a quotient may still make a remainder with the last term of a sum.
  const sum = asBinary("mul", rhs)?.lhs.kind === "floordiv" ? asBinary("add", lhs) : undefined;
  const last = sum && simplifySum(sum.rhs, rhs);
  return last && sum.lhs.add(last);
}

function simplifyProduct(lhs: AffineExpr, rhs: AffineExpr): AffineExpr | undefined {
  if (lhs.isConstant() && rhs.isConstant()) return constantIfItFits(lhs.value * rhs.value);
  if (!lhs.isSymbolic && !rhs.isSymbolic) return undefined;
  if (!rhs.isSymbolic || lhs.isConstant()) return rhs.mul(lhs);
  const scaled = splitConstant("mul", lhs);
  if (!rhs.isConstant()) return scaled?.[0].mul(rhs).mul(scaled[1]);
  if (rhs.value === 1n) return lhs;
  if (rhs.value === 0n) return rhs;
  const factor = scaled && constantIfItFits(scaled[1] * rhs.value);
  return factor && scaled[0].mul(factor);
}

function simplifyQuotient(kind: "floordiv" | "ceildiv", lhs: AffineExpr, divisor: bigint): AffineExpr | undefined {
  if (divisor === 0n) return undefined;
  if (lhs.isConstant()) return constantIfItFits((kind === "floordiv" ? floorDivide : ceilDivide)(lhs.value, divisor));
  if (divisor === 1n) return lhs;
  const scaled = splitConstant("mul", lhs);
  if (scaled && scaled[1] % divisor === 0n) return scaled[0].mul(scaled[1] / divisor);
  const sum = kind === "floordiv" ? asBinary("add", lhs) : undefined;
  if (!sum || !(isMultiple(sum.lhs, divisor) || isMultiple(sum.rhs, divisor))) return undefined;
  return sum.lhs.floorDiv(divisor).add(sum.rhs.floorDiv(divisor));
}

function isMultiple(expr: AffineExpr, factor: bigint): boolean {
  return largestKnownDivisor(expr) % factor === 0n;
}

function simplifyRemainder(lhs: AffineExpr, modulus: bigint): AffineExpr | undefined {
  if (modulus < 1n) return undefined;
  if (lhs.isConstant()) return AffineExpr.constant(lhs.value - floorDivide(lhs.value, modulus) * modulus);
  if (isMultiple(lhs, modulus)) return AffineExpr.constant(0);
  const sum = asBinary("add", lhs);
  if (sum && isMultiple(sum.lhs, modulus)) return sum.rhs.mod(modulus);
  if (sum && isMultiple(sum.rhs, modulus)) return sum.lhs.mod(modulus);
  const inner = splitConstant("mod", lhs);
  return inner && inner[1] >= 1n && inner[1] % modulus === 0n ? inner[0].mod(modulus) : undefined;
}

/** Two lone variables are ordered: dimensions before symbols, then by position. */
function commute(kind: "add" | "mul", lhs: AffineExpr, rhs: AffineExpr): AffineExpr {
  const swap =
    lhs instanceof AffineVariable &&
    rhs instanceof AffineVariable &&
    (lhs.kind === rhs.kind ? lhs.position > rhs.position : lhs.kind === "symbol");
  return swap ? new AffineBinary(kind, rhs, lhs) : new AffineBinary(kind, lhs, rhs);
}

/** Builds `lhs <kind> rhs`, simplified where that takes only a glance. */
export function combine(kind: AffineOperator, lhs: AffineExpr, rhs: AffineExpr): AffineExpr {
  if (kind === "add") return simplifySum(lhs, rhs) ?? commute(kind, lhs, rhs);
  if (kind === "mul") return simplifyProduct(lhs, rhs) ?? commute(kind, lhs, rhs);
  if (!rhs.isConstant()) return new AffineBinary(kind, lhs, rhs);
  const simpler = kind === "mod" ? simplifyRemainder(lhs, rhs.value) : simplifyQuotient(kind, lhs, rhs.value);
  return simpler ?? new AffineBinary(kind, lhs, rhs);
}
