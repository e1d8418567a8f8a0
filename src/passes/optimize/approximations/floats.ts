import * as arith from "../../../dialects/arith/index.ts";
import * as math from "../../../dialects/math/index.ts";
import { type Builder, elementWidth, type Value } from "../../../ir/index.ts";
import { Emitter, type Operand } from "../../expand/arith/emitter.ts";
import { interpolate, type Polynomial } from "./coefficients.ts";

/** A function to stand in for with a polynomial on an interval, and the degree that each type needs. */
export interface Fit {
  readonly of: (x: number) => number;
  readonly on: readonly [low: number, high: number];
  readonly degrees: readonly [f32: number, f64: number];
}

const fitted = new Map<Fit, readonly Polynomial[]>();

/** The formulas depend on the order of their ops, so fusing is the only liberty that they pass on. */
const fastmath: arith.FastMathFlags = ["contract"];

/** Builds formulas on the scalars or vectors of `f32` or `f64` that have the type of `model`. */
export class Floats extends Emitter {
  readonly width: number;
  /** The stored bits of the significand. */
  readonly precision: number;
  readonly bias: number;

  /** `flags` are those of the op that the formula replaces. */
  constructor(
    builder: Builder,
    private readonly model: Value,
    readonly flags: arith.FastMathFlags,
  ) {
    super(builder);
    this.width = elementWidth(model.type);
    [this.precision, this.bias] = this.width === 32 ? [23, 127] : [52, 1023];
  }

  number(operand: Operand): Value {
    return this.like(this.model, operand);
  }

  private fusable(op: typeof arith.AddFOp, lhs: Operand, rhs: Operand): Value {
    return this.builder.value(op, { lhs: this.number(lhs), rhs: this.number(rhs), fastmath });
  }

  add(lhs: Operand, rhs: Operand): Value {
    return this.fusable(arith.AddFOp, lhs, rhs);
  }

  sub(lhs: Operand, rhs: Operand): Value {
    return this.fusable(arith.SubFOp, lhs, rhs);
  }

  mul(lhs: Operand, rhs: Operand): Value {
    return this.fusable(arith.MulFOp, lhs, rhs);
  }

  div(lhs: Operand, rhs: Operand): Value {
    return this.fusable(arith.DivFOp, lhs, rhs);
  }

  /** `a * b + c`, in one rounding where the CPU can. No formula relies on that. */
  mulAdd(a: Operand, b: Operand, c: Operand): Value {
    return this.add(this.mul(a, b), c);
  }

  abs(x: Value): Value {
    return this.unary(math.AbsFOp, x);
  }

  withSignOf(sign: Value, magnitude: Value): Value {
    return this.binary(math.CopySignOp, magnitude, sign);
  }

  /** Leaves a NaN as it is. */
  atMost(x: Value, high: number): Value {
    return this.select(this.compareFloats("ogt", x, high), high, x);
  }

  /** Leaves a NaN as it is. */
  clamp(x: Value, low: number, high: number): Value {
    return this.atMost(this.select(this.compareFloats("olt", x, low), low, x), high);
  }

  /** `y`, or `x` itself near zero, for a function whose slope there is 1. This keeps subnormals and the sign of zero. */
  exactNearZero(x: Value, y: Value): Value {
    return this.select(this.compareFloats("olt", this.abs(x), 2 ** -(this.precision + 2)), x, y);
  }

  fromBits(bits: Value): Value {
    const { f32, f64 } = this.builder.context;
    return this.cast(arith.BitcastOp, bits, this.width === 32 ? f32 : f64);
  }

  /** The whole number nearest to `x`, as a float and as an integer. Adding a large number rounds the fraction away. */
  nearest(x: Value): { readonly whole: Value; readonly integer: Value } {
    const large = this.number(1.5 * 2 ** this.precision);
    const sum = this.add(x, large);
    return { whole: this.sub(sum, large), integer: this.binary(arith.SubIOp, this.bits(sum), this.bits(large)) };
  }

  /** `x - whole * (parts[0] + parts[1] + ...)`, a part at a time. */
  reduce(x: Value, whole: Value, parts: readonly number[]): Value {
    return parts.reduce((rest, part) => this.mulAdd(whole, -part, rest), x);
  }

  /** `2^(exponent + offset)`, which must be a normal number. */
  powerOfTwo(exponent: Value, offset = 0): Value {
    const biased = this.binary(arith.AddIOp, exponent, this.bias + offset);
    return this.fromBits(this.binary(arith.ShLIOp, biased, this.precision));
  }

  /** The polynomial of `fit` at `x`. */
  polynomial(fit: Fit, x: Value): Value {
    const polynomials = fitted.get(fit) ?? fit.degrees.map((degree) => interpolate(fit.of, ...fit.on, degree));
    fitted.set(fit, polynomials);
    const coefficients: readonly Operand[] = polynomials[this.width === 32 ? 0 : 1];
    return this.number(coefficients.reduceRight((sum, coefficient) => this.mulAdd(sum, x, coefficient)));
  }

  /** `x + x^3 * fit(x^2)` */
  oddPolynomial(fit: Fit, x: Value): Value {
    const square = this.mul(x, x);
    return this.mulAdd(this.mul(x, square), this.polynomial(fit, square), x);
  }
}

/** Builds a function of `x`. */
export type Formula = (f: Floats, x: Value) => Value;
