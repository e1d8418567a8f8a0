import { tabulate } from "../lists.ts";
import { type Hashable, hashKey, keysEqual } from "../uniqued.ts";
import { AffineExpr, type AffineOperand } from "./expr.ts";
import { formatVariables } from "./spelling.ts";

/** `(d0, d1)[s0] -> (d0 + s0, d1)` */
export class AffineMap implements Hashable {
  readonly results: readonly AffineExpr[];

  constructor(
    readonly dimCount: number,
    readonly symbolCount: number,
    results: readonly AffineOperand[],
  ) {
    this.results = results.map(AffineExpr.from);
  }

  /** `AffineMap.of((i, j) => [j, i.add(1)])`: a dimension for each parameter, but that the last `symbolCount` are symbols. */
  static of(results: (...inputs: AffineExpr[]) => readonly AffineOperand[], symbolCount = 0): AffineMap {
    const dimCount = results.length - symbolCount;
    const inputs = [...tabulate(dimCount, AffineExpr.dim), ...tabulate(symbolCount, AffineExpr.symbol)];
    return new AffineMap(dimCount, symbolCount, results(...inputs));
  }

  /** `(d0, d1) -> (d0, d1)` */
  static identity(rank: number): AffineMap {
    return AffineMap.minorIdentity(rank, rank);
  }

  /** Keeps the last `resultCount` dimensions: `(d0, d1, d2) -> (d1, d2)`. */
  static minorIdentity(dimCount: number, resultCount: number): AffineMap {
    const positions = Array.from({ length: resultCount }, (_, i) => dimCount - resultCount + i);
    return AffineMap.ofDims(dimCount, positions);
  }

  /** Picks dimensions by position: a permutation or a projection. */
  static ofDims(dimCount: number, positions: readonly number[]): AffineMap {
    return new AffineMap(dimCount, 0, positions.map(AffineExpr.dim));
  }

  /** `() -> (4, 2)` */
  static constant(...values: (number | bigint)[]): AffineMap {
    return new AffineMap(0, 0, values);
  }

  get inputCount(): number {
    return this.dimCount + this.symbolCount;
  }

  get isIdentity(): boolean {
    return (
      this.dimCount === this.results.length && this.results.every((expr, i) => expr.isDim() && expr.position === i)
    );
  }

  /** The dimension that each result is, if they are all distinct dimensions and there are no symbols. */
  get projectedDims(): number[] | undefined {
    const positions = this.results.flatMap((expr) => (expr.isDim() ? [expr.position] : []));
    return this.symbolCount === 0 && new Set(positions).size === this.results.length ? positions : undefined;
  }

  get isPermutation(): boolean {
    return this.projectedDims?.length === this.dimCount;
  }

  /** The value of the only result, if that is a constant. */
  get singleConstant(): bigint | undefined {
    const [only] = this.results;
    return this.results.length === 1 && only.isConstant() ? only.value : undefined;
  }

  /** A map with the same inputs and other results. */
  withResults(results: readonly AffineOperand[]): AffineMap {
    return new AffineMap(this.dimCount, this.symbolCount, results);
  }

  /** Replaces dimensions and symbols by expressions over a new list of inputs. */
  replace(
    dims: readonly (AffineExpr | undefined)[],
    symbols: readonly (AffineExpr | undefined)[],
    dimCount: number,
    symbolCount: number,
  ): AffineMap {
    const results = this.results.map((expr) => expr.replace(dims, symbols));
    return new AffineMap(dimCount, symbolCount, results);
  }

  /** Applies this map to the results of `inner`, whose symbols come after ours. */
  compose(inner: AffineMap): AffineMap {
    const shifted = Array.from({ length: inner.symbolCount }, (_, i) => AffineExpr.symbol(this.symbolCount + i));
    const dims = inner.results.map((expr) => expr.replace([], shifted));
    return this.replace(dims, [], inner.dimCount, this.symbolCount + inner.symbolCount);
  }

  get hash(): number {
    return hashKey([this.dimCount, this.symbolCount, this.results]);
  }

  equals(other: unknown): boolean {
    if (!(other instanceof AffineMap)) return false;
    return (
      other.dimCount === this.dimCount &&
      other.symbolCount === this.symbolCount &&
      keysEqual(other.results, this.results)
    );
  }

  toString(): string {
    return `${formatVariables(this.dimCount, this.symbolCount)} -> (${this.results.join(", ")})`;
  }
}
