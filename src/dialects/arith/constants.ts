import {
  type Attribute,
  type Builder,
  type Context,
  constantOf,
  DenseElementsAttr,
  defineOp,
  elementTypeOf,
  FloatAttr,
  FloatType,
  type FoldResult,
  type IndexType,
  IntegerAttr,
  IntegerType,
  isScalarType,
  type Location,
  type Operation,
  type ScalarAttr,
  ShapedType,
  sameAs,
  Trait,
  type Type,
  typedAttr,
  Value,
} from "../../ir/index.ts";
import * as ub from "../ub/index.ts";

function nameOfConstant(value: Attribute): string {
  if (!(value instanceof IntegerAttr)) return "cst";
  if (value.type === value.context.i1) return value.formatWithoutType();
  return value.type instanceof IntegerType ? `c${value.value}_${value.type}` : `c${value.value}`;
}

function faultOfConstant(value: Attribute): string | undefined {
  if (value.type instanceof IntegerType && !value.type.isSignless)
    return `must have a signless integer type, but has ${value.type}`;
  if (value.type instanceof ShapedType && !value.type.hasStaticShape)
    return `must have a static shape, but has ${value.type}`;
  const isNumeric = value instanceof IntegerAttr || value instanceof FloatAttr || value.type instanceof ShapedType;
  return isNumeric && value.kind !== "builtin.string" && value.kind !== "builtin.opaque"
    ? undefined
    : `must hold an integer, a float or dense elements, but holds ${value}`;
}

export const ConstantOp = defineOp("arith.constant", {
  summary: "Gives a number, or a vector of numbers.",
  properties: { value: typedAttr },
  results: { result: sameAs("value") },
  traits: Trait.Pure,
  format: "attr-dict $value",
  constant: ({ value }) => value,
  resultNames: ({ value }) => nameOfConstant(value),
  verifySignature: ({ value }) => faultOfConstant(value),
});

/** `scalar` in each element of `type`, which may be a scalar type itself. */
export function splatAttr(type: Type, scalar: ScalarAttr): Attribute {
  return type instanceof ShapedType ? DenseElementsAttr.get(type, [scalar]) : scalar;
}

/** The constant of a scalar or vector type that has `value` in each element. */
export function numberAttr(type: Type, value: number | bigint): Attribute {
  const element = elementTypeOf(type);
  if (!isScalarType(element)) throw new TypeError(`${type} does not hold numbers`);
  const scalar = element instanceof FloatType ? FloatAttr.get(element, Number(value)) : IntegerAttr.get(element, value);
  return splatAttr(type, scalar);
}

/** The number that a value or constant is known to have in every element. */
export function splatOf(value: FoldResult | undefined): ScalarAttr | undefined {
  const known = value && constantOf(value);
  if (known instanceof IntegerAttr || known instanceof FloatAttr) return known;
  return known instanceof DenseElementsAttr && known.isSplat && known.scalarsPerElement === 1 ? known.at(0) : undefined;
}

/** The signed integer that a value or constant is known to have in every element; `true` is -1. */
export function splatInteger(value: FoldResult | undefined): bigint | undefined {
  const scalar = splatOf(value);
  return scalar instanceof IntegerAttr ? scalar.value : undefined;
}

/** Builds a scalar or vector constant that has `value` in each element. */
export function constant(builder: Builder, type: Type, value: number | bigint): Value {
  return builder.value(ConstantOp, { value: numberAttr(type, value) });
}

/** Builds an `index` constant. */
export function constantIndex(builder: Builder, value: number | bigint): Value {
  const type: IndexType = builder.context.index;
  return builder.value(ConstantOp, { value: IntegerAttr.get(type, value) });
}

/** Gives a value as it is, and builds a constant for a typed attribute. */
export function materialize(builder: Builder, value: FoldResult): Value {
  return value instanceof Value ? value : builder.value(ConstantOp, { value });
}

/** Makes an `arith.constant` or a `ub.poison`, in no block, if one can hold `value` with this type. */
export function materializeConstant(
  value: Attribute,
  type: Type,
  context: Context,
  loc: Location,
): Operation | undefined {
  if (value.type === type && !faultOfConstant(value)) return ConstantOp.build(context, loc, { value }).op;
  return ub.materializeConstant(value, type, context, loc);
}
