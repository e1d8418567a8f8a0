import type { Mixed } from "../../../../dialects/mixed-values.ts";
import type { AffineExpr, AffineMap } from "../../../../ir/index.ts";
import type { IndexArithmetic } from "../../arith/indices.ts";

type Interval = readonly [least: Mixed, greatest: Mixed];

/** Whether a map divides by a number that is not positive, which has no meaning. */
export function hasBadDivisor({ results }: AffineMap): boolean {
  const isBad = (expr: AffineExpr): boolean =>
    expr.isBinary() && expr.kind !== "add" && expr.kind !== "mul" && expr.rhs.isConstant() && expr.rhs.value <= 0n;
  return results.some((result) => result.some(isBad));
}

/**
 * Where an affine layout puts the elements of a memref of given sizes. The results of the map are subscripts into a
 * row-major array, each of whose dimensions reaches from zero, or from lower if need be, to the greatest subscript.
 */
export class Placement {
  private readonly origins: readonly Mixed[];
  private readonly extents: readonly Mixed[];

  constructor(
    private readonly math: IndexArithmetic,
    private readonly map: AffineMap,
    sizes: readonly Mixed[],
    private readonly symbols: readonly Mixed[],
  ) {
    const dims = sizes.map((size): Interval => [0, math.max(math.sub(size, 1), 0)]);
    const ranges = map.results.map((expr) => this.range(expr, dims));
    this.origins = ranges.map(([least]) => math.min(least, 0));
    this.extents = ranges.map(([, greatest], i) => math.add(math.sub(greatest, this.origins[i]), 1));
  }

  /** How many elements the array has. */
  length(): Mixed {
    return this.math.product(this.extents);
  }

  /** The position of an element in the array. */
  positionOf(indices: readonly Mixed[]): Mixed {
    const subscripts = this.map.results.map((expr, i) => this.math.sub(this.evaluate(expr, indices), this.origins[i]));
    return this.math.linearize(subscripts, this.extents);
  }

  private evaluate(expr: AffineExpr, indices: readonly Mixed[]): Mixed {
    if (expr.isConstant()) return Number(expr.value);
    if (expr.isDim()) return indices[expr.position];
    if (expr.isBinary())
      return this.math[expr.kind](this.evaluate(expr.lhs, indices), this.evaluate(expr.rhs, indices));
    if (expr.isSymbol()) return this.symbols[expr.position];
    throw new TypeError(`${expr} is not an affine expression`);
  }

  private range(expr: AffineExpr, dims: readonly Interval[]): Interval {
    const { math } = this;
    if (expr.isDim()) return dims[expr.position];
    if (expr.isSymbolic || !expr.isBinary()) {
      const value = this.evaluate(expr, []);
      return [value, value];
    }
    const [lhs, rhs] = [this.range(expr.lhs, dims), this.range(expr.rhs, dims)];
    if (expr.kind === "mod") return [0, math.sub(rhs[1], 1)];
    const [first, last] = [0, 1].map((end) => math[expr.kind](lhs[end], rhs[end]));
    // One factor is fixed, and turns the interval round if it is negative.
    return expr.kind === "mul" ? [math.min(first, last), math.max(first, last)] : [first, last];
  }
}
