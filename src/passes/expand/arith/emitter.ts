import * as arith from "../../../dialects/arith/index.ts";
import {
  type Builder,
  CompileError,
  elementWidth,
  errorAt,
  IntegerType,
  isTensorType,
  NO_MATCH,
  type OpDefinition,
  type RewritePattern,
  rewritePattern,
  type Signature,
  TensorType,
  type Type,
  Value,
  type View,
  withElementType,
} from "../../../ir/index.ts";

/** A value, or a number that becomes a constant of the other operand's type. */
export type Operand = Value | number | bigint;

/** Builds arith ops tersely, for scalars and vectors alike. */
export class Emitter {
  constructor(readonly builder: Builder) {}

  /** `operand` as a value, in the type of `like` if it is a number. */
  like(like: Value, operand: Operand): Value {
    return operand instanceof Value ? operand : this.constant(like.type, operand);
  }

  /** A constant in the shape of `like`, with integers of `width` bits. */
  integer(like: Value, width: number, value: number | bigint): Value {
    return this.constant(withElementType(like.type, this.integerType(width)), value);
  }

  binary(op: arith.Binary, lhs: Value, rhs: Operand): Value {
    return this.builder.value(op, { lhs, rhs: this.like(lhs, rhs) });
  }

  unary(op: arith.Unary, operand: Value): Value {
    return this.builder.value(op, { operand });
  }

  compare(predicate: arith.CmpIPredicate, lhs: Value, rhs: Operand): Value {
    return this.builder.value(arith.CmpIOp, { predicate, lhs, rhs: this.like(lhs, rhs) });
  }

  compareFloats(predicate: arith.CmpFPredicate, lhs: Value, rhs: Operand): Value {
    return this.builder.value(arith.CmpFOp, { predicate, lhs, rhs: this.like(lhs, rhs) });
  }

  select(condition: Value, onTrue: Operand, onFalse: Value): Value {
    return this.builder.value(arith.SelectOp, {
      condition,
      true_value: this.like(onFalse, onTrue),
      false_value: onFalse,
    });
  }

  /** Casts each element to a type, or to an integer of some width. Where it has that type already, builds nothing. */
  cast(op: arith.Cast, value: Value, element: Type | number): Value {
    const out = withElementType(value.type, typeof element === "number" ? this.integerType(element) : element);
    return out === value.type ? value : this.builder.value(op, { in: value, out });
  }

  /** Widens or rounds floats. Two different types of one width have no direct cast, so they go through `f32`. */
  convertFloat(value: Value, element: Type): Value {
    const growth = elementWidth(element) - elementWidth(value.type);
    if (growth !== 0) return this.cast(growth > 0 ? arith.ExtFOp : arith.TruncFOp, value, element);
    if (withElementType(value.type, element) === value.type) return value;
    return this.convertFloat(this.convertFloat(value, element.context.f32), element);
  }

  /** The bits of floats, as integers. */
  bits(value: Value): Value {
    return this.cast(arith.BitcastOp, value, elementWidth(value.type));
  }

  private constant(type: Type, value: number | bigint): Value {
    if (isTensorType(type) && !(type instanceof TensorType && type.hasStaticShape))
      throw new CompileError(
        errorAt(
          this.builder.loc,
          `this op expands to a constant, which cannot be a ${type}; bufferize the program first`,
        ),
      );
    return arith.constant(this.builder, type, value);
  }

  private integerType(width: number): IntegerType {
    return IntegerType.get(this.builder.context, width);
  }
}

/** Declares how to write an op in terms of simpler ones. `expand` gives nothing, and builds nothing, where it does not apply. */
export function expansion<S extends Signature>(
  root: OpDefinition<S>,
  expand: (op: View<S>, emit: Emitter) => Value | readonly Value[] | undefined,
): RewritePattern {
  return rewritePattern(root, (op, rewriter) => {
    const replacement = expand(op, new Emitter(rewriter));
    return replacement ? rewriter.replace(op, replacement) : NO_MATCH;
  });
}
