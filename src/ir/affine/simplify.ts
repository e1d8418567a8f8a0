// The normal form of an affine expression. It decides how composed maps print, so its terms are in MLIR's order.
import { combine, splitConstant } from "./combine.ts";
import { type AffineBinary, AffineExpr, type AffineOperator, AffineVariable } from "./expr.ts";
import { Flattener, isPureAffine, type LinearForm } from "./flatten.ts";
import type { AffineMap } from "./map.ts";

/** The terms of a sum, in order. */
export function summandsOf(expr: AffineExpr): AffineExpr[] {
  return expr.isBinary() && expr.kind === "add" ? [...summandsOf(expr.lhs), ...summandsOf(expr.rhs)] : [expr];
}

/** `expr / symbol`, if `symbol` is plainly a factor of `expr`. */
function exactQuotient(expr: AffineExpr, symbol: AffineExpr): AffineExpr | undefined {
  if (expr.equals(symbol)) return AffineExpr.constant(1);
  if (!expr.isBinary()) return expr.isConstant() && expr.value === 0n ? expr : undefined;
  const [lhs, rhs] = [exactQuotient(expr.lhs, symbol), exactQuotient(expr.rhs, symbol)];
  if (expr.kind === "mul") return lhs?.mul(expr.rhs) ?? (rhs && expr.lhs.mul(rhs));
  return lhs && rhs && (expr.kind === "add" || expr.kind === "mod") ? combine(expr.kind, lhs, rhs) : undefined;
}

/** `expr <kind> symbol` without that division. Two divisions that round the same way can trade places. */
function cancelSymbol(kind: AffineOperator, expr: AffineExpr, symbol: AffineExpr): AffineExpr | undefined {
  const quotient = exactQuotient(expr, symbol);
  if (kind === "mod") return quotient && AffineExpr.constant(0);
  if (quotient || !expr.isBinary() || expr.kind !== kind) return quotient;
  const inner = cancelSymbol(kind, expr.lhs, symbol);
  return inner && combine(kind, inner, expr.rhs);
}

/** Whether `expr` is `x - x mod modulus`. */
function isRoundedDown(expr: AffineExpr, modulus: AffineExpr, dimCount: number, symbolCount: number): boolean {
  const terms = summandsOf(expr);
  return terms.some((term, i) => {
    const [remainder, factor] = splitConstant("mul", term) ?? [];
    if (factor !== -1n || !remainder?.isBinary() || remainder.kind !== "mod" || !remainder.rhs.equals(modulus))
      return false;
    const difference = terms.toSpliced(i, 1).reduce((total, other) => total.add(other), remainder.lhs.neg());
    return simplifyAffineExpr(difference, dimCount, symbolCount).equals(AffineExpr.constant(0));
  });
}

function cancelSymbolicDivisions(expr: AffineExpr, dimCount: number, symbolCount: number): AffineExpr {
  if (!expr.isBinary()) return expr;
  const { kind } = expr;
  const [lhs, rhs] = [expr.lhs, expr.rhs].map((side) => cancelSymbolicDivisions(side, dimCount, symbolCount));
  if (kind === "mod" && isRoundedDown(lhs, rhs, dimCount, symbolCount)) return AffineExpr.constant(0);
  const dividesBySymbol = kind !== "add" && kind !== "mul" && rhs.isSymbol();
  return (dividesBySymbol ? cancelSymbol(kind, lhs, rhs) : undefined) ?? combine(kind, lhs, rhs);
}

function isOverLeaves(expr: AffineExpr): expr is AffineBinary & { lhs: AffineVariable } {
  return expr.isBinary() && expr.lhs instanceof AffineVariable && !expr.rhs.isBinary();
}

/** Groups the simple terms by the position of their first variable: `d0 + d0 * s1 + s0 + d1`. The others follow. */
function semiAffineOrder(flattener: Flattener, { coefficients }: LinearForm): number[] {
  const { dimCount, symbolCount } = flattener;
  const columns = [...coefficients.keys()].filter((i) => coefficients[i] !== 0n);
  const simple: { column: number; group: number; rank: number }[] = [];
  const others: number[] = [];
  let [front, back] = [-1, Math.max(dimCount, symbolCount)];
  for (const column of [...columns.filter((i) => i >= dimCount), ...columns.filter((i) => i < dimCount)]) {
    const term = flattener.columnAt(column);
    const [first, second] = isOverLeaves(term) ? [term.lhs, term.rhs] : [term];
    if (!(first instanceof AffineVariable)) others.push(column);
    else if (first.kind === "symbol") simple.push({ column, group: first.position, rank: back++ });
    else simple.push({ column, group: first.position, rank: second?.isSymbol() ? second.position : front-- });
  }
  simple.sort((a, b) => a.group - b.group || a.rank - b.rank);
  return [...simple.map(({ column }) => column), ...others];
}

/** Collects like terms and cancels common factors: `(d0 * 4 + d1 * 2 - d0 * 2) floordiv 2` is `d0 + d1`. */
export function simplifyAffineExpr(original: AffineExpr, dimCount: number, symbolCount: number): AffineExpr {
  if (!original.isBinary()) return original;
  const expr = isPureAffine(original) ? original : cancelSymbolicDivisions(original, dimCount, symbolCount);
  const flattener = new Flattener(dimCount, symbolCount);
  const form = flattener.flatten(expr);
  if (!form) return expr;
  const rebuilt = flattener.toExpr(form);
  return rebuilt.equals(expr) || isPureAffine(expr)
    ? rebuilt
    : flattener.toExpr(form, semiAffineOrder(flattener, form));
}

/** Simplifies each result. */
export function simplifyAffineMap(map: AffineMap): AffineMap {
  return map.withResults(map.results.map((expr) => simplifyAffineExpr(expr, map.dimCount, map.symbolCount)));
}
