import * as arith from "../../../dialects/arith/index.ts";
import { materializeIndex } from "../../../dialects/memref/index.ts";
import { foldMixed, type Mixed } from "../../../dialects/mixed-values.ts";
import { countTo, type LoopRange } from "../../../dialects/scf/index.ts";
import { type AffineOperator, constantInteger, type Value } from "../../../ir/index.ts";
import { Emitter } from "./emitter.ts";

/** An `i1`, or its value if that is known already. */
export type Condition = boolean | Value;

const COMPARISONS = {
  eq: (a: number, b: number): boolean => a === b,
  ne: (a: number, b: number): boolean => a !== b,
  slt: (a: number, b: number): boolean => a < b,
  sle: (a: number, b: number): boolean => a <= b,
  ult: (a: number, b: number): boolean => (a < 0 === b < 0 ? a < b : b < 0),
  ule: (a: number, b: number): boolean => (a < 0 === b < 0 ? a <= b : b < 0),
};

/** `condition` as a boolean if it is known to be one. */
export function foldCondition(condition: Condition): Condition {
  const known = typeof condition === "boolean" ? undefined : constantInteger(condition);
  return known === undefined ? condition : known !== 0n;
}

/** The emitter's part for indices and conditions: it builds an op only where the answer is not known. Divisors must be positive. */
export class IndexArithmetic extends Emitter implements Record<AffineOperator, (a: Mixed, b: Mixed) => Mixed> {
  value(entry: Mixed): Value {
    return materializeIndex(this.builder, entry);
  }

  /** Any op on two indices. `compute` is what it does to numbers, which spares making constants of them. */
  apply(op: arith.Binary, a: Mixed, b: Mixed, compute?: (a: number, b: number) => number): Mixed {
    const constant = compute && typeof a === "number" && typeof b === "number" ? compute(a, b) : Number.NaN;
    if (Number.isSafeInteger(constant)) return constant;
    return foldMixed(this.builder.folded(op, { lhs: this.value(a), rhs: this.value(b) }));
  }

  add(a: Mixed, b: Mixed): Mixed {
    return a === 0 ? b : b === 0 ? a : this.apply(arith.AddIOp, a, b, (x, y) => x + y);
  }

  sub(a: Mixed, b: Mixed): Mixed {
    return b === 0 ? a : this.apply(arith.SubIOp, a, b, (x, y) => x - y);
  }

  mul(a: Mixed, b: Mixed): Mixed {
    if (a === 0 || b === 0) return 0;
    return a === 1 ? b : b === 1 ? a : this.apply(arith.MulIOp, a, b, (x, y) => x * y);
  }

  floordiv(a: Mixed, b: Mixed): Mixed {
    return this.apply(arith.FloorDivSIOp, a, b, (x, y) => Math.floor(x / y));
  }

  ceildiv(a: Mixed, b: Mixed): Mixed {
    return this.apply(arith.CeilDivSIOp, a, b, (x, y) => Math.ceil(x / y));
  }

  mod(a: Mixed, b: Mixed): Mixed {
    return this.sub(a, this.mul(this.floordiv(a, b), b));
  }

  min(a: Mixed, b: Mixed): Mixed {
    return a === b ? a : this.apply(arith.MinSIOp, a, b, Math.min);
  }

  max(a: Mixed, b: Mixed): Mixed {
    return a === b ? a : this.apply(arith.MaxSIOp, a, b, Math.max);
  }

  product(factors: readonly Mixed[]): Mixed {
    return factors.reduce<Mixed>((total, factor) => this.mul(total, factor), 1);
  }

  /** The row-major position of `indices` among `sizes`. */
  linearize(indices: readonly Mixed[], sizes: readonly Mixed[]): Mixed {
    return indices.reduce<Mixed>((position, index, dim) => this.add(this.mul(position, sizes[dim]), index), 0);
  }

  /** The opposite of `linearize`. */
  delinearize(position: Mixed, sizes: readonly Mixed[]): Mixed[] {
    const indices = sizes.map(() => position);
    for (let dim = sizes.length - 1; dim > 0; dim--) {
      indices[dim - 1] = this.floordiv(indices[dim], sizes[dim]);
      indices[dim] = this.sub(indices[dim], this.mul(indices[dim - 1], sizes[dim]));
    }
    return indices;
  }

  /** The bounds of a loop that counts up to `end`. */
  upTo(end: Mixed, step: Mixed = 1): LoopRange {
    return countTo(this.builder, end, step);
  }

  /** `condition` as an `i1`. */
  truth(condition: Condition): Value {
    const { builder } = this;
    return typeof condition === "boolean" ? arith.constant(builder, builder.context.i1, Number(condition)) : condition;
  }

  holds(left: Mixed, predicate: keyof typeof COMPARISONS, right: Mixed): Condition {
    const [a, b] = [foldMixed(left), foldMixed(right)];
    if (typeof a === "number" && typeof b === "number") return COMPARISONS[predicate](a, b);
    return foldCondition(this.builder.folded(arith.CmpIOp, { predicate, lhs: this.value(a), rhs: this.value(b) }));
  }

  private combine(op: arith.Binary, decisive: boolean, conditions: readonly Condition[]): Condition {
    const folded = conditions.map(foldCondition);
    if (folded.includes(decisive)) return decisive;
    const open = folded.filter((condition) => typeof condition !== "boolean");
    return open.length === 0 ? !decisive : open.reduce((lhs, rhs) => this.binary(op, lhs, rhs));
  }

  all(conditions: readonly Condition[]): Condition {
    return this.combine(arith.AndIOp, false, conditions);
  }

  any(conditions: readonly Condition[]): Condition {
    return this.combine(arith.OrIOp, true, conditions);
  }

  choose(condition: Condition, yes: Mixed, no: Mixed): Mixed {
    if (typeof condition === "boolean") return condition ? yes : no;
    return this.select(condition, this.value(yes), this.value(no));
  }
}
