// The bodies of named ops are written once for all element types; this picks the ops that fit the types at hand.
import {
  Builder,
  FloatType,
  IndexType,
  IntegerType,
  type OpParser,
  type Region,
  type Type,
  type Value,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import * as math from "../math/index.ts";
import type { ScalarFn, TypeFn } from "./attributes.ts";
import { IndexOp, YieldOp } from "./generic.ts";
import { scalarTypeOf } from "./structured.ts";

type Emit = (b: Builder, operands: readonly Value[]) => Value;

/** How a function is computed on each kind of scalar. Booleans count as integers unless they have an entry. */
interface Implementations {
  readonly float?: Emit;
  readonly integer?: Emit;
  readonly boolean?: Emit | "none";
}

const unary =
  (op: arith.Unary): Emit =>
  (b, [operand]) =>
    b.value(op, { operand });
const binary =
  (op: arith.Binary): Emit =>
  (b, [lhs, rhs]) =>
    b.value(op, { lhs, rhs });

function reciprocal(b: Builder, [rhs]: readonly Value[]): Value {
  return b.value(arith.DivFOp, { lhs: arith.constant(b, rhs.type, 1), rhs });
}

const FUNCTIONS: Readonly<Record<Exclude<ScalarFn, "select">, Implementations>> = {
  exp: { float: unary(math.ExpOp) },
  log: { float: unary(math.LogOp) },
  abs: { float: unary(math.AbsFOp) },
  ceil: { float: unary(math.CeilOp) },
  floor: { float: unary(math.FloorOp) },
  negf: { float: unary(arith.NegFOp) },
  reciprocal: { float: reciprocal },
  round: { float: unary(math.RoundOp) },
  sqrt: { float: unary(math.SqrtOp) },
  rsqrt: { float: unary(math.RsqrtOp) },
  square: { float: (b, [x]) => b.value(arith.MulFOp, { lhs: x, rhs: x }) },
  tanh: { float: unary(math.TanhOp) },
  erf: { float: unary(math.ErfOp) },
  add: { float: binary(arith.AddFOp), integer: binary(arith.AddIOp), boolean: binary(arith.OrIOp) },
  sub: { float: binary(arith.SubFOp), integer: binary(arith.SubIOp), boolean: "none" },
  mul: { float: binary(arith.MulFOp), integer: binary(arith.MulIOp), boolean: binary(arith.AndIOp) },
  div: { float: binary(arith.DivFOp), integer: binary(arith.DivSIOp), boolean: "none" },
  div_unsigned: { integer: binary(arith.DivUIOp), boolean: "none" },
  max_signed: { float: binary(arith.MaximumFOp), integer: binary(arith.MaxSIOp) },
  min_signed: { float: binary(arith.MinimumFOp), integer: binary(arith.MinSIOp) },
  max_unsigned: { integer: binary(arith.MaxUIOp), boolean: "none" },
  min_unsigned: { integer: binary(arith.MinUIOp), boolean: "none" },
  powf: { float: binary(math.PowFOp) },
};

function implementationFor(type: Type, { float, integer, boolean = integer }: Implementations): Emit | undefined {
  if (type instanceof FloatType) return float;
  if (!(type instanceof IntegerType)) return undefined;
  if (type.width !== 1) return integer;
  return boolean === "none" ? undefined : boolean;
}

function castOp(from: Type, to: Type, isSigned: boolean): arith.Cast | undefined {
  if (to instanceof IntegerType) {
    if (from instanceof FloatType) return isSigned ? arith.FPToSIOp : arith.FPToUIOp;
    if (from instanceof IndexType) return arith.IndexCastOp;
    if (!(from instanceof IntegerType) || from.width === to.width) return undefined;
    if (from.width > to.width) return arith.TruncIOp;
    return isSigned ? arith.ExtSIOp : arith.ExtUIOp;
  }
  if (!(to instanceof FloatType)) return undefined;
  if (from instanceof IntegerType) return isSigned ? arith.SIToFPOp : arith.UIToFPOp;
  if (!(from instanceof FloatType) || from.width === to.width) return undefined;
  return from.width > to.width ? arith.TruncFOp : arith.ExtFOp;
}

/** Builds the body of a named op. */
export class Scalars {
  constructor(
    private readonly b: Builder,
    /** The element type of the output. */
    private readonly outputType: Type,
    private readonly defaultCast: TypeFn,
    /** Reports that the op does not work on its element types. */
    private readonly fail: (message: string) => never,
  ) {}

  /** Converts a scalar, by default to the output's element type and as the op's `cast` says. */
  cast(value: Value, to: Type = this.outputType, fn: TypeFn = this.defaultCast): Value {
    if (value.type === to) return value;
    const op = castOp(value.type, to, fn === "cast_signed") ?? this.fail(`cannot convert ${value.type} to ${to}`);
    return this.b.value(op, { in: value, out: to });
  }

  apply(fn: ScalarFn, ...operands: readonly Value[]): Value {
    const [first, second, third] = operands;
    if (fn === "select")
      return this.b.value(arith.SelectOp, { condition: first, true_value: second, false_value: third });
    if (second && second.type !== first.type) this.fail(`cannot combine ${first.type} with ${second.type}`);
    const emit = implementationFor(first.type, FUNCTIONS[fn]) ?? this.fail(`cannot compute '${fn}' on ${first.type}`);
    return emit(this.b, operands);
  }

  /** An `i64` or `f64` constant, converted to `type`. */
  constant(number: bigint | number, type: Type): Value {
    const { i64, f64 } = this.b.context;
    return this.cast(arith.constant(this.b, typeof number === "bigint" ? i64 : f64, number), type);
  }

  /** The counter of a loop, converted to `type`. */
  index(dim: number, type: Type): Value {
    return this.cast(this.b.value(IndexOp, { dim }), type);
  }
}

/** Computes an output's new element from an element of each operand; the output's old one comes last. */
export type ScalarBody = (scalars: Scalars, elements: readonly Value[]) => Value;

/** A builder for the ops that the text of the current op implies. */
export function impliedBuilder(parser: OpParser): Builder {
  return new Builder(parser.context, undefined, parser.locate(parser.opOffset));
}

/** What a named op computes. */
export interface Meaning {
  readonly body: ScalarBody;
  /** How it converts its inputs; signed, by default. */
  readonly cast?: TypeFn;
  /** Whether folding changes the body past recognition. */
  readonly isOpaque?: boolean;
}

/** Makes the body of a named op. The last of `operands` is its output. */
export function impliedRegion(
  b: Builder,
  operands: readonly Value[],
  { body, cast = "cast_signed" }: Meaning,
  fail: (message: string) => never,
): Region {
  const types = operands.map(scalarTypeOf);
  const scalars = new Scalars(b, types[types.length - 1], cast, fail);
  return b.region(types, (elements) => b.create(YieldOp, { values: [body(scalars, elements)] }));
}

/** Makes the region that the text of the current op leaves out. */
export function parseImpliedRegion(parser: OpParser, operands: readonly Value[], meaning: Meaning): Region {
  return impliedRegion(impliedBuilder(parser), operands, meaning, (message) => parser.failOp(message));
}
