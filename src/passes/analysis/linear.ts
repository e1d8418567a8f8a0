import type { Value } from "../../ir/index.ts";

/** `3 * i - n + 1`: a sum of index values with integer coefficients. */
export class Linear {
  constructor(
    readonly constant: number,
    /** No coefficient is zero. */
    readonly terms: ReadonlyMap<Value, number> = new Map(),
  ) {}

  static of(variable: Value): Linear {
    return new Linear(0, new Map([[variable, 1]]));
  }

  get isConstant(): boolean {
    return this.terms.size === 0;
  }

  /** Whether no number in it has grown past what a JavaScript number holds exactly. */
  get isExact(): boolean {
    return [this.constant, ...this.terms.values()].every((number) => Math.abs(number) <= 2 ** 50);
  }

  coefficient(variable: Value): number {
    return this.terms.get(variable) ?? 0;
  }

  mentions(variables: Iterable<Value>): boolean {
    for (const variable of variables) if (this.terms.has(variable)) return true;
    return false;
  }

  /** `this + factor * other` */
  plus(other: Linear | number, factor = 1): Linear {
    if (typeof other === "number") return new Linear(this.constant + factor * other, this.terms);
    const terms = new Map(this.terms);
    for (const [variable, coefficient] of other.terms) {
      const sum = this.coefficient(variable) + factor * coefficient;
      if (sum === 0) terms.delete(variable);
      else terms.set(variable, sum);
    }
    return new Linear(this.constant + factor * other.constant, terms);
  }

  minus(other: Linear | number): Linear {
    return this.plus(other, -1);
  }

  times(factor: number): Linear {
    return new Linear(0).plus(this, factor);
  }

  /** The sum with each variable replaced by what `replace` gives for it, if anything. */
  substitute(replace: (variable: Value) => Linear | undefined): Linear {
    let sum = new Linear(this.constant);
    for (const [variable, coefficient] of this.terms)
      sum = sum.plus(replace(variable) ?? Linear.of(variable), coefficient);
    return sum;
  }

  /** Whether the two differ by a constant at most. */
  isParallelTo(other: Linear): boolean {
    if (this.terms.size !== other.terms.size) return false;
    for (const [variable, coefficient] of this.terms) if (other.terms.get(variable) !== coefficient) return false;
    return true;
  }

  equals(other: Linear | undefined): boolean {
    return other?.constant === this.constant && this.isParallelTo(other);
  }
}
