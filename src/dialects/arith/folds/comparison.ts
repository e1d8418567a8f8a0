import {
  type Attribute,
  DenseElementsAttr,
  defineFold,
  FloatAttr,
  type Fold,
  IN_PLACE,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { isPoison } from "../../ub/index.ts";
import { evaluateIntegers } from "../evaluate/elementwise.ts";
import { floatOrderHolds, isNaNAttr, orderOf } from "../evaluate/floats.ts";
import { compareIntegers, holdsFor, SWAPPED_PREDICATE } from "../evaluate/integers.ts";
import { CmpFOp, CmpIOp, ExtSIOp, ExtUIOp, numberAttr, SelectOp, splatInteger } from "../ops.ts";

/** The `i1` that a comparison only repeats: `b != false`, `b == true` or `extend(b) != 0`. */
function repeatedBool({ predicate, lhs, rhs, result }: ViewOf<typeof CmpIOp>): Value | undefined {
  if (predicate === "eq") return lhs.type === result.type && splatInteger(rhs) === -1n ? lhs : undefined;
  if (predicate !== "ne" || splatInteger(rhs) !== 0n) return undefined;
  const source = (ExtSIOp.producerOf(lhs) ?? ExtUIOp.producerOf(lhs))?.in ?? lhs;
  return source.type === result.type ? source : undefined;
}

const integerComparison = defineFold(CmpIOp, (cmp, constants) => {
  const { predicate, lhs, rhs, result } = cmp;
  if (lhs === rhs) return numberAttr(result.type, Number(holdsFor(predicate, 0)));
  if (constants.lhs && !constants.rhs) {
    [cmp.predicate, cmp.lhs, cmp.rhs] = [SWAPPED_PREDICATE[predicate], rhs, lhs];
    return IN_PLACE;
  }
  return repeatedBool(cmp) ?? evaluateIntegers(result, (a, b) => compareIntegers(predicate, a, b));
});

const floatComparison = defineFold(CmpFOp, ({ predicate, result }, { lhs, rhs }) => {
  const known = [lhs, rhs].filter((constant) => constant instanceof FloatAttr);
  const order = known.length === 2 ? orderOf(known[0], known[1]) : known.some(isNaNAttr) ? NaN : undefined;
  return order === undefined ? undefined : numberAttr(result.type, Number(floatOrderHolds(predicate, order)));
});

function selectElements(...operands: (Attribute | undefined)[]): Attribute | undefined {
  if (!operands.every((operand) => operand instanceof DenseElementsAttr)) return undefined;
  const [mask, onTrue, onFalse] = operands;
  if (onTrue.scalarsPerElement !== 1) return undefined;
  const choose = (_: unknown, i: number): bigint => (mask.bitsAt(i) ? onTrue : onFalse).bitsAt(i);
  return DenseElementsAttr.fromBits(onTrue.type, Array.from({ length: mask.type.elementCount }, choose));
}

const selection = defineFold(SelectOp, ({ op, condition, true_value: onTrue, false_value: onFalse }, constants) => {
  const known = splatInteger(condition);
  if (known !== undefined) return known ? onTrue : onFalse;
  if (onTrue === onFalse || isPoison(constants.true_value)) return onFalse;
  if (isPoison(constants.false_value)) return onTrue;
  if (onTrue.type === op.context.i1 && splatInteger(onTrue) === -1n && splatInteger(onFalse) === 0n) return condition;

  // Where the two values are equal, it does not matter which is chosen.
  const cmp = CmpIOp.producerOf(condition);
  if (cmp && ((cmp.lhs === onTrue && cmp.rhs === onFalse) || (cmp.lhs === onFalse && cmp.rhs === onTrue))) {
    if (cmp.predicate === "eq") return onFalse;
    if (cmp.predicate === "ne") return onTrue;
  }
  return selectElements(constants.condition, constants.true_value, constants.false_value);
});

/** The folds of `cmpi`, `cmpf` and `select`. */
export const comparisonFolds: readonly Fold[] = [integerComparison, floatComparison, selection];
