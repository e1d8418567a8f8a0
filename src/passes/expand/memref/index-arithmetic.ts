import * as arith from "../../../dialects/arith/index.ts";
import { materializeIndex } from "../../../dialects/memref/index.ts";
import { foldMixed, type Mixed } from "../../../dialects/mixed-values.ts";
import { countTo, type LoopRange } from "../../../dialects/scf/index.ts";
import type { AffineOperator, Builder, Value } from "../../../ir/index.ts";

/** Computes with indices, and builds an op only where the answer is not a number. Divisors must be positive. */
export class IndexArithmetic implements Record<AffineOperator, (a: Mixed, b: Mixed) => Mixed> {
  constructor(private readonly builder: Builder) {}

  value(entry: Mixed): Value {
    return materializeIndex(this.builder, entry);
  }

  private apply(
    compute: (a: number, b: number) => number,
    build: (operands: { lhs: Value; rhs: Value }) => Value,
    a: Mixed,
    b: Mixed,
  ): Mixed {
    const constant = typeof a === "number" && typeof b === "number" ? compute(a, b) : Number.NaN;
    return Number.isSafeInteger(constant) ? constant : foldMixed(build({ lhs: this.value(a), rhs: this.value(b) }));
  }

  add(a: Mixed, b: Mixed): Mixed {
    if (a === 0 || b === 0) return a === 0 ? b : a;
    return this.apply(
      (x, y) => x + y,
      (operands) => this.builder.folded(arith.AddIOp, operands),
      a,
      b,
    );
  }

  sub(a: Mixed, b: Mixed): Mixed {
    return b === 0
      ? a
      : this.apply(
          (x, y) => x - y,
          (operands) => this.builder.folded(arith.SubIOp, operands),
          a,
          b,
        );
  }

  mul(a: Mixed, b: Mixed): Mixed {
    if (a === 0 || b === 0) return 0;
    if (a === 1 || b === 1) return a === 1 ? b : a;
    return this.apply(
      (x, y) => x * y,
      (operands) => this.builder.folded(arith.MulIOp, operands),
      a,
      b,
    );
  }

  floordiv(a: Mixed, b: Mixed): Mixed {
    return this.apply(
      (x, y) => Math.floor(x / y),
      (operands) => this.builder.folded(arith.FloorDivSIOp, operands),
      a,
      b,
    );
  }

  ceildiv(a: Mixed, b: Mixed): Mixed {
    return this.floordiv(this.add(a, this.sub(b, 1)), b);
  }

  mod(a: Mixed, b: Mixed): Mixed {
    return this.sub(a, this.mul(this.floordiv(a, b), b));
  }

  min(a: Mixed, b: Mixed): Mixed {
    return a === b ? a : this.apply(Math.min, (operands) => this.builder.folded(arith.MinSIOp, operands), a, b);
  }

  max(a: Mixed, b: Mixed): Mixed {
    return a === b ? a : this.apply(Math.max, (operands) => this.builder.folded(arith.MaxSIOp, operands), a, b);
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

  product(factors: readonly Mixed[]): Mixed {
    return factors.reduce<Mixed>((total, factor) => this.mul(total, factor), 1);
  }

  /** The bounds of a loop that counts up to `end`. */
  upTo(end: Mixed, step: Mixed = 1): LoopRange {
    return countTo(this.builder, end, step);
  }
}
