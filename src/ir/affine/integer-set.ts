import { type Hashable, hashKey, keysEqual } from "../uniqued.ts";
import type { AffineMap } from "./map.ts";
import { formatVariables } from "./spelling.ts";

/** `(d0)[s0] : (d0 >= 0, s0 - d0 == 0)` */
export class IntegerSet implements Hashable {
  constructor(
    /** One result for each constraint: the expression that is compared with zero. */
    readonly constraints: AffineMap,
    /** Which constraints are `== 0` and not `>= 0`. */
    readonly isEquality: readonly boolean[],
  ) {}

  get hash(): number {
    return hashKey([this.constraints, this.isEquality]);
  }

  equals(other: unknown): boolean {
    return (
      other instanceof IntegerSet &&
      other.constraints.equals(this.constraints) &&
      keysEqual(other.isEquality, this.isEquality)
    );
  }

  toString(): string {
    const { dimCount, symbolCount, results } = this.constraints;
    const constraints = results.map((expr, i) => `${expr} ${this.isEquality[i] ? "==" : ">="} 0`);
    return `${formatVariables(dimCount, symbolCount)} : (${constraints.join(", ")})`;
  }
}
