import type { Value } from "../../ir/index.ts";

function addTerms(sum: Map<Value, number>, { terms }: Linear, factor: number): void {
  terms.forEach((coefficient, variable) => {
    const total = (sum.get(variable) ?? 0) + factor * coefficient;
    if (total === 0) sum.delete(variable);
    else sum.set(variable, total);
  });
}

/**
 * `3 * i - n + 1`: a sum of index values with integer coefficients. A compile is mostly over before V8 optimises this, so
 * it visits terms with `forEach`, which unlike `for ... of` allocates nothing for each.
 */
export class Linear {
  constructor(
    readonly constant: number,
    /** No coefficient is zero. */
    readonly terms: ReadonlyMap<Value, number> = new Map(),
  ) {}

  static of(variable: Value): Linear {
    return new Linear(0, new Map<Value, number>().set(variable, 1));
  }

  get isConstant(): boolean {
    return this.terms.size === 0;
  }

  /** Whether no number in it has grown past what a JavaScript number holds exactly. */
  get isExact(): boolean {
    let largest = Math.abs(this.constant);
    this.terms.forEach((coefficient) => void (largest = Math.max(largest, Math.abs(coefficient))));
    return largest <= 2 ** 50;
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
    const terms = new Map<Value, number>();
    addTerms(terms, this, 1);
    addTerms(terms, other, factor);
    return new Linear(this.constant + factor * other.constant, terms);
  }

  minus(other: Linear | number): Linear {
    return this.plus(other, -1);
  }

  times(factor: number): Linear {
    return factor === 1 ? this : new Linear(0).plus(this, factor);
  }

  /** The sum with each variable replaced by what `replace` gives for it, if anything. */
  substitute(replace: (variable: Value) => Linear | undefined): Linear {
    const terms = new Map<Value, number>();
    let { constant } = this;
    this.terms.forEach((coefficient, variable) => {
      const replacement = replace(variable) ?? Linear.of(variable);
      addTerms(terms, replacement, coefficient);
      constant += coefficient * replacement.constant;
    });
    return new Linear(constant, terms);
  }

  /** Whether the two differ by a constant at most. */
  isParallelTo(other: Linear): boolean {
    if (this.terms.size !== other.terms.size) return false;
    for (const variable of this.terms.keys()) if (other.terms.get(variable) !== this.terms.get(variable)) return false;
    return true;
  }

  equals(other: Linear | undefined): boolean {
    return other?.constant === this.constant && this.isParallelTo(other);
  }
}
