import { combine, gcd } from "./combine.ts";
import { type AffineBinary, AffineExpr, AffineVariable } from "./expr.ts";

/** A sum of multiples of a flattener's columns, and a constant. Columns past the end of the list count as zero. */
export interface LinearForm {
  readonly coefficients: readonly bigint[];
  readonly constant: bigint;
}

/** Whether `expr` multiplies and divides by constants only. Any other expression is called semi-affine. */
export function isPureAffine(expr: AffineExpr): boolean {
  return !expr.some((part) => part.isBinary() && part.kind !== "add" && !part.rhs.isConstant());
}

/** `e mod 4` mentions `e` twice once it is flat, so nested remainders double in size at each level. */
const LARGEST_DIVIDEND = 1000;

const ZERO: LinearForm = { coefficients: [], constant: 0n };

function column(position: number, coefficient = 1n): LinearForm {
  return { coefficients: new Array<bigint>(position + 1).fill(0n).fill(coefficient, position), constant: 0n };
}

function sum(a: LinearForm, b: LinearForm): LinearForm {
  if (a.coefficients.length < b.coefficients.length) return sum(b, a);
  const coefficients = a.coefficients.map((coefficient, i) => coefficient + (b.coefficients[i] ?? 0n));
  return { coefficients, constant: a.constant + b.constant };
}

function mapTerms(form: LinearForm, change: (term: bigint) => bigint): LinearForm {
  return { coefficients: form.coefficients.map(change), constant: change(form.constant) };
}

/**
 * Writes expressions as linear forms. The columns are the dimensions, the symbols and then the locals: the parts that
 * are not linear, such as quotients. `e mod 4` is `e - 4 * (e floordiv 4)`.
 */
export class Flattener {
  readonly locals: AffineExpr[] = [];

  constructor(
    readonly dimCount: number,
    readonly symbolCount: number,
  ) {}

  /** Gives nothing if `expr` divides by a constant that is not positive, or if a coefficient or a local outgrows its limit. */
  flatten(expr: AffineExpr): LinearForm | undefined {
    if (expr.isConstant()) return { coefficients: [], constant: expr.value };
    if (expr instanceof AffineVariable) return column(expr.position + (expr.kind === "dim" ? 0 : this.dimCount));
    const form = expr.isBinary() ? this.flattenBinary(expr) : undefined;
    const fits = (term: bigint): boolean => BigInt.asIntN(64, term) === term;
    return form?.coefficients.every(fits) && fits(form.constant) ? form : undefined;
  }

  /** What the column at `position` stands for. */
  columnAt(position: number): AffineExpr {
    const symbol = position - this.dimCount;
    if (symbol < 0) return AffineExpr.dim(position);
    return symbol < this.symbolCount ? AffineExpr.symbol(symbol) : this.locals[symbol - this.symbolCount];
  }

  /** The expression for `form`, with its terms in the given order of columns, or else in their own. */
  toExpr({ coefficients, constant }: LinearForm, order: Iterable<number> = coefficients.keys()): AffineExpr {
    let expr: AffineExpr = AffineExpr.constant(0n);
    for (const i of order) if (coefficients[i] !== 0n) expr = expr.add(this.columnAt(i).mul(coefficients[i]));
    return expr.add(constant);
  }

  private flattenBinary(expr: AffineBinary): LinearForm | undefined {
    const { kind } = expr;
    const lhs = this.flatten(expr.lhs);
    const rhs = lhs && this.flatten(expr.rhs);
    if (!lhs || !rhs) return undefined;
    if (kind === "add") return sum(lhs, rhs);
    if (this.locals.some((local) => local.size > LARGEST_DIVIDEND)) return undefined;
    if (!expr.rhs.isConstant()) return this.local(combine(kind, this.toExpr(lhs), this.toExpr(rhs)));
    if (kind === "mul") return mapTerms(lhs, (term) => term * rhs.constant);
    if (rhs.constant <= 0n) return undefined;

    const common = lhs.coefficients.reduce(gcd, gcd(lhs.constant, rhs.constant));
    const dividend = mapTerms(lhs, (term) => term / common);
    if (common === rhs.constant) return kind === "mod" ? ZERO : dividend;
    const divisor = AffineExpr.constant(rhs.constant / common);
    if (kind !== "mod") return this.local(combine(kind, this.toExpr(dividend), divisor));
    return sum(lhs, this.local(this.toExpr(dividend).floorDiv(divisor), -rhs.constant));
  }

  private local(expr: AffineExpr, coefficient = 1n): LinearForm {
    const known = this.locals.findIndex((local) => local.equals(expr));
    const position = known < 0 ? this.locals.push(expr) - 1 : known;
    return column(this.dimCount + this.symbolCount + position, coefficient);
  }
}
