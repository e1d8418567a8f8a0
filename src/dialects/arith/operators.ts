import { type Builder, elementTypeOf, FloatType, Value } from "../../ir/index.ts";
import type { CmpFPredicate, CmpIPredicate } from "./attributes.ts";
import type { Binary } from "./families.ts";
import * as ops from "./ops.ts";
import { hasKnownShape } from "./type-rules.ts";

/** Two operands. One may be a number, which becomes a constant of the other's type. */
type Pair = [lhs: Value, rhs: Value | number | bigint] | [lhs: number | bigint, rhs: Value];

/** As in JavaScript, only `!=` holds for a NaN. */
const PREDICATES = {
  "==": ["eq", "oeq"],
  "!=": ["ne", "une"],
  "<": ["slt", "olt"],
  "<=": ["sle", "ole"],
  ">": ["sgt", "ogt"],
  ">=": ["sge", "oge"],
} as const satisfies Record<string, readonly [CmpIPredicate, CmpFPredicate]>;

/** Arithmetic on scalars, vectors and tensors, of floats or of signed integers. */
export interface Operators {
  readonly add: (...operands: Pair) => Value;
  readonly sub: (...operands: Pair) => Value;
  readonly mul: (...operands: Pair) => Value;
  /** A quotient of integers is rounded towards zero. */
  readonly div: (...operands: Pair) => Value;
  /** Has the sign of the dividend. */
  readonly rem: (...operands: Pair) => Value;
  /** Is NaN if either operand is, and so is `max`. */
  readonly min: (...operands: Pair) => Value;
  readonly max: (...operands: Pair) => Value;
  readonly neg: (operand: Value) => Value;
  readonly compare: (lhs: Value, relation: keyof typeof PREDICATES, rhs: Value | number | bigint) => Value;
  readonly select: (condition: Value, ...choices: Pair) => Value;
}

function holdsFloats({ type }: Value): boolean {
  return elementTypeOf(type) instanceof FloatType;
}

/** Functions that build the op that suits their operands: `const { add, mul } = operators(b)`, then `add(mul(x, y), 1)`. */
export function operators(b: Builder): Operators {
  const valuesOf = (pair: Pair): { lhs: Value; rhs: Value } => {
    const like = pair.find((operand) => operand instanceof Value);
    if (!like) throw new TypeError("one of the two operands must be a value, which gives the other its type");
    const [lhs, rhs] = pair.map((operand) => {
      if (operand instanceof Value) return operand;
      if (!hasKnownShape(like.type))
        throw new TypeError(`${operand} cannot become a constant of ${like.type}, whose shape is not known`);
      if (typeof operand === "number" && !Number.isInteger(operand) && !holdsFloats(like))
        throw new TypeError(`${operand} is not an integer, so it cannot be an operand beside a value of ${like.type}`);
      return ops.constant(b, like.type, operand);
    });
    return { lhs, rhs };
  };
  const binary =
    (onIntegers: Binary, onFloats: Binary) =>
    (...pair: Pair): Value => {
      const operands = valuesOf(pair);
      return b.value(holdsFloats(operands.lhs) ? onFloats : onIntegers, operands);
    };
  const sub = binary(ops.SubIOp, ops.SubFOp);
  return {
    add: binary(ops.AddIOp, ops.AddFOp),
    sub,
    mul: binary(ops.MulIOp, ops.MulFOp),
    div: binary(ops.DivSIOp, ops.DivFOp),
    rem: binary(ops.RemSIOp, ops.RemFOp),
    min: binary(ops.MinSIOp, ops.MinimumFOp),
    max: binary(ops.MaxSIOp, ops.MaximumFOp),
    neg: (operand) => (holdsFloats(operand) ? b.value(ops.NegFOp, { operand }) : sub(0, operand)),
    compare(lhs, relation, rhs) {
      const [onIntegers, onFloats] = PREDICATES[relation];
      return holdsFloats(lhs)
        ? b.value(ops.CmpFOp, { predicate: onFloats, ...valuesOf([lhs, rhs]) })
        : b.value(ops.CmpIOp, { predicate: onIntegers, ...valuesOf([lhs, rhs]) });
    },
    select(condition, ...choices) {
      const { lhs, rhs } = valuesOf(choices);
      return b.value(ops.SelectOp, { condition, true_value: lhs, false_value: rhs });
    },
  };
}
