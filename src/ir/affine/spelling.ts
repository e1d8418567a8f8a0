import type { AffineBinary, AffineConstant, AffineExpr, AffineVariable } from "./expr.ts";

/** Spells a dimension or a symbol. */
export type VariableNamer = (variable: AffineVariable) => string;

/** The one index whose negation is not an index. */
const LEAST_INDEX = -(2n ** 63n);

const canNegate = (expr: AffineExpr): expr is AffineConstant =>
  expr.isConstant() && expr.value < 0n && expr.value > LEAST_INDEX;

const positionalName: VariableNamer = ({ kind, position }) => kind[0] + position;

/** Spells an expression with as few parentheses as MLIR uses, and with `a + b * -1` as `a - b`. */
export function formatAffineExpr(root: AffineExpr, name: VariableNamer = positionalName): string {
  const tight = (expr: AffineExpr): string => (expr.isBinary() ? `(${loose(expr)})` : loose(expr));

  const addend = (expr: AffineExpr): string => {
    if (canNegate(expr)) return `- ${-expr.value}`;
    if (!expr.isBinary() || expr.kind !== "mul" || !canNegate(expr.rhs)) return `+ ${loose(expr)}`;
    if (expr.rhs.value < -1n) return `- ${tight(expr.lhs)} * ${-expr.rhs.value}`;
    return `- ${expr.lhs.kind === "add" ? tight(expr.lhs) : loose(expr.lhs)}`;
  };

  const binary = ({ kind, lhs, rhs }: AffineBinary): string => {
    if (kind === "add") return `${loose(lhs)} ${addend(rhs)}`;
    if (kind === "mul" && rhs.isConstant() && rhs.value === -1n) return `-${tight(lhs)}`;
    return `${tight(lhs)} ${kind === "mul" ? "*" : kind} ${tight(rhs)}`;
  };

  const loose = (expr: AffineExpr): string => {
    if (expr.isBinary()) return binary(expr);
    return expr.isDim() || expr.isSymbol() ? name(expr) : String(expr.isConstant() && expr.value);
  };

  return loose(root);
}

/** `(d0, d1)[s0]` */
export function formatVariables(dimCount: number, symbolCount: number): string {
  const names = (prefix: string, length: number): string => Array.from({ length }, (_, i) => prefix + i).join(", ");
  return `(${names("d", dimCount)})${symbolCount > 0 ? `[${names("s", symbolCount)}]` : ""}`;
}
