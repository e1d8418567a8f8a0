import { type Hashable, hashKey, mixHash } from "../uniqued.ts";
import { combine } from "./combine.ts";
import { formatAffineExpr } from "./spelling.ts";

/** The operators of affine expressions. */
export type AffineOperator = "add" | "mul" | "mod" | "floordiv" | "ceildiv";

/** An expression, or an integer that stands for one. */
export type AffineOperand = AffineExpr | number | bigint;

/** An immutable expression over dimensions and symbols. The operators simplify as they build, as MLIR's do. */
export abstract class AffineExpr implements Hashable {
  abstract readonly kind: AffineOperator | "constant" | "dim" | "symbol";
  abstract readonly hash: number;
  /** Whether no dimension occurs in it. */
  abstract readonly isSymbolic: boolean;
  /** The height of its tree. */
  abstract readonly depth: number;
  /** The number of operators in its text. Subtrees are shared, so this can be exponential in the work of building it. */
  abstract readonly size: number;

  static constant(value: number | bigint): AffineConstant {
    return new AffineConstant(BigInt(value));
  }

  static dim(position: number): AffineVariable<"dim"> {
    return new AffineVariable("dim", position);
  }

  static symbol(position: number): AffineVariable<"symbol"> {
    return new AffineVariable("symbol", position);
  }

  static from(operand: AffineOperand): AffineExpr {
    return operand instanceof AffineExpr ? operand : AffineExpr.constant(operand);
  }

  abstract equals(other: unknown): boolean;

  isConstant(): this is AffineConstant {
    return this.kind === "constant";
  }

  isDim(): this is AffineVariable<"dim"> {
    return this.kind === "dim";
  }

  isSymbol(): this is AffineVariable<"symbol"> {
    return this.kind === "symbol";
  }

  isBinary(): this is AffineBinary {
    return this.depth > 0;
  }

  add(rhs: AffineOperand): AffineExpr {
    return combine("add", this, AffineExpr.from(rhs));
  }

  sub(rhs: AffineOperand): AffineExpr {
    return this.add(AffineExpr.from(rhs).neg());
  }

  neg(): AffineExpr {
    return this.mul(-1);
  }

  mul(rhs: AffineOperand): AffineExpr {
    return combine("mul", this, AffineExpr.from(rhs));
  }

  mod(rhs: AffineOperand): AffineExpr {
    return combine("mod", this, AffineExpr.from(rhs));
  }

  floorDiv(rhs: AffineOperand): AffineExpr {
    return combine("floordiv", this, AffineExpr.from(rhs));
  }

  ceilDiv(rhs: AffineOperand): AffineExpr {
    return combine("ceildiv", this, AffineExpr.from(rhs));
  }

  /** Whether `test` holds for this expression or one inside it. */
  some(test: (expr: AffineExpr) => boolean): boolean {
    return test(this) || (this.isBinary() && (this.lhs.some(test) || this.rhs.some(test)));
  }

  /** Rebuilds the expression with each variable replaced by what `replace` gives for it, if anything. */
  substitute(replace: (variable: AffineVariable) => AffineExpr | undefined): AffineExpr {
    if (this instanceof AffineVariable) return replace(this) ?? this;
    if (!this.isBinary()) return this;
    const [lhs, rhs] = [this.lhs.substitute(replace), this.rhs.substitute(replace)];
    return lhs.equals(this.lhs) && rhs.equals(this.rhs) ? this : combine(this.kind, lhs, rhs);
  }

  /** Replaces dimensions and symbols by position; those without a replacement stay. */
  replace(dims: readonly (AffineExpr | undefined)[], symbols: readonly (AffineExpr | undefined)[] = []): AffineExpr {
    return this.substitute(({ kind, position }) => (kind === "dim" ? dims : symbols)[position]);
  }

  toString(): string {
    return formatAffineExpr(this);
  }
}

/** A 64-bit integer. */
export class AffineConstant extends AffineExpr {
  readonly kind = "constant";
  readonly hash: number;
  readonly isSymbolic: boolean = true;
  readonly depth: number = 0;
  readonly size: number = 0;

  constructor(readonly value: bigint) {
    super();
    this.hash = hashKey(value);
  }

  equals(other: unknown): boolean {
    return other instanceof AffineConstant && other.value === this.value;
  }
}

/** `d0` or `s0` */
export class AffineVariable<Kind extends "dim" | "symbol" = "dim" | "symbol"> extends AffineExpr {
  readonly hash: number;
  readonly isSymbolic: boolean;
  readonly depth: number = 0;
  readonly size: number = 0;

  constructor(
    readonly kind: Kind,
    readonly position: number,
  ) {
    super();
    this.hash = mixHash(kind.length, position << 8);
    this.isSymbolic = kind === "symbol";
  }

  equals(other: unknown): boolean {
    return other instanceof AffineVariable && other.kind === this.kind && other.position === this.position;
  }
}

/** Two expressions and an operator. The constructor does not simplify. */
export class AffineBinary extends AffineExpr {
  readonly hash: number;
  readonly isSymbolic: boolean;
  readonly depth: number;
  readonly size: number;

  constructor(
    readonly kind: AffineOperator,
    readonly lhs: AffineExpr,
    readonly rhs: AffineExpr,
  ) {
    super();
    this.hash = mixHash(hashKey(kind, lhs.hash), rhs.hash);
    this.isSymbolic = lhs.isSymbolic && rhs.isSymbolic;
    this.depth = 1 + Math.max(lhs.depth, rhs.depth);
    this.size = 1 + lhs.size + rhs.size;
  }

  equals(other: unknown): boolean {
    if (this === other) return true;
    if (!(other instanceof AffineBinary) || other.hash !== this.hash || other.kind !== this.kind) return false;
    return this.lhs.equals(other.lhs) && this.rhs.equals(other.rhs);
  }
}
