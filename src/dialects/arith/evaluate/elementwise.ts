import {
  type Attribute,
  constantOf,
  DenseElementsAttr,
  elementTypeOf,
  FloatAttr,
  FloatType,
  IndexType,
  IntegerAttr,
  IntegerType,
  type ScalarAttr,
  ShapedType,
  type Value,
} from "../../../ir/index.ts";
import { PoisonAttr } from "../../ub/index.ts";

/** Computes one element of a result from those of the operands, or gives nothing where it is undefined. */
export type ElementRule<T extends ScalarAttr> = (...operands: T[]) => ScalarAttr | undefined;

type ScalarClass<T> = abstract new (...args: never[]) => T;

/** The constant that `result` is, if all the operands of its op are constants. Poison spreads, and splats stay splats. */
function evaluate<T extends ScalarAttr>(
  kind: ScalarClass<T>,
  result: Value,
  rule: ElementRule<T>,
): Attribute | undefined {
  let isKnown = true;
  for (let use = result.definingOp?.firstOperand; use; use = use.nextOperand) {
    const constant = constantOf(use.value);
    if (!constant) isKnown = false;
    else if (constant instanceof PoisonAttr) return constant;
  }
  const constants = isKnown ? result.definingOp?.operands.map(constantOf) : undefined;
  if (!constants) return undefined;
  const apply = (elements: readonly (Attribute | undefined)[]): ScalarAttr | undefined =>
    elements.every((element): element is T => element instanceof kind) ? rule(...elements) : undefined;
  if (!(result.type instanceof ShapedType)) return apply(constants);

  if (!constants.every((constant) => constant instanceof DenseElementsAttr)) return undefined;
  const count = constants.every(({ isSplat }) => isSplat) ? 1 : result.type.elementCount;
  const elements: ScalarAttr[] = [];
  for (let i = 0; i < count; i++) {
    const element = apply(constants.map((constant) => constant.at(i)));
    if (!element) return undefined;
    elements.push(element);
  }
  return DenseElementsAttr.get(result.type, elements);
}

/** What a rule may give for an element: a bigint for an integer type, a boolean for `i1`, or the constant itself. */
export type Element = ScalarAttr | bigint | boolean | undefined;

function asElementOf(result: Value, element: Element): ScalarAttr | undefined {
  if (typeof element !== "bigint" && typeof element !== "boolean") return element;
  const type = elementTypeOf(result.type);
  return type instanceof IntegerType || type instanceof IndexType ? IntegerAttr.get(type, BigInt(element)) : undefined;
}

/** Folds a result of an elementwise op whose operands are all integer constants. */
export function evaluateIntegers(result: Value, rule: (...operands: IntegerAttr[]) => Element): Attribute | undefined {
  return evaluate(IntegerAttr, result, (...operands) => asElementOf(result, rule(...operands)));
}

/** Folds a result of an elementwise op whose operands are all float constants. */
export function evaluateFloats(result: Value, rule: (...operands: FloatAttr[]) => Element): Attribute | undefined {
  return evaluate(FloatAttr, result, (...operands) => asElementOf(result, rule(...operands)));
}

/** The element type of a value that holds floats. */
export function floatTypeOf(value: Value): FloatType {
  const type = elementTypeOf(value.type);
  if (!(type instanceof FloatType)) throw new TypeError(`${value.type} does not hold floats`);
  return type;
}
