// Integer arithmetic at any width, for the folds of the arith and index dialects.
import type { IntegerAttr } from "../../../ir/index.ts";
import type { CmpIPredicate } from "../attributes.ts";

/** Gives the result before it wraps, or nothing where it is undefined. */
export type IntegerRule = (a: IntegerAttr, b: IntegerAttr) => bigint | undefined;

type Division = (a: bigint, b: bigint) => bigint;

const truncating: Division = (a, b) => a / b;
const flooring: Division = (a, b) => a / b - BigInt(a % b !== 0n && a < 0n !== b < 0n);
const ceiling: Division = (a, b) => -flooring(-a, b);

function signed(divide: Division): IntegerRule {
  return (a, b) => {
    const quotient = b.value === 0n ? undefined : divide(a.value, b.value);
    return quotient !== undefined && BigInt.asIntN(a.type.width, quotient) === quotient ? quotient : undefined;
  };
}

function unsigned(divide: Division): IntegerRule {
  return (a, b) => (b.value === 0n ? undefined : divide(a.unsigned, b.unsigned));
}

function shift(apply: (a: IntegerAttr, amount: bigint) => bigint): IntegerRule {
  return (a, b) => (b.unsigned < a.type.width ? apply(a, b.unsigned) : undefined);
}

/** The meaning of each binary op. */
export const integerRules = {
  add: (a, b) => a.value + b.value,
  subtract: (a, b) => a.value - b.value,
  multiply: (a, b) => a.value * b.value,
  divideSigned: signed(truncating),
  divideUnsigned: unsigned(truncating),
  ceilDivideSigned: signed(ceiling),
  ceilDivideUnsigned: unsigned(ceiling),
  floorDivideSigned: signed(flooring),
  remainderSigned: signed((a, b) => a % b),
  remainderUnsigned: unsigned((a, b) => a % b),
  and: (a, b) => a.value & b.value,
  or: (a, b) => a.value | b.value,
  xor: (a, b) => a.value ^ b.value,
  shiftLeft: shift((a, amount) => a.value << amount),
  shiftRightSigned: shift((a, amount) => a.value >> amount),
  shiftRightUnsigned: shift((a, amount) => a.unsigned >> amount),
  maxSigned: (a, b) => (a.value > b.value ? a : b).value,
  maxUnsigned: (a, b) => (a.unsigned > b.unsigned ? a : b).value,
  minSigned: (a, b) => (a.value < b.value ? a : b).value,
  minUnsigned: (a, b) => (a.unsigned < b.unsigned ? a : b).value,
} satisfies Record<string, IntegerRule>;

/** Whether a predicate on integers or floats holds for an order: negative for less, zero for equal, positive for greater. */
export function holdsFor(predicate: string, order: number): boolean {
  if (predicate.endsWith("eq")) return order === 0;
  if (predicate.endsWith("ne")) return order !== 0;
  if (order === 0) return predicate.endsWith("e");
  return predicate.at(-2) === (order < 0 ? "l" : "g");
}

/** The result of `arith.cmpi`. */
export function compareIntegers(predicate: CmpIPredicate, a: IntegerAttr, b: IntegerAttr): boolean {
  return holdsFor(predicate, Number(predicate.startsWith("u") ? a.unsigned - b.unsigned : a.value - b.value));
}

type PredicateMap = Readonly<Record<CmpIPredicate, CmpIPredicate>>;

/** The predicate that gives the same answer once the operands have changed places. */
// biome-ignore format: a table
export const SWAPPED_PREDICATE: PredicateMap = {
  eq: "eq", slt: "sgt", sle: "sge", ult: "ugt", ule: "uge",
  ne: "ne", sgt: "slt", sge: "sle", ugt: "ult", uge: "ule",
};

/** The predicate that gives the opposite answer. */
// biome-ignore format: a table
export const INVERSE_PREDICATE: PredicateMap = {
  eq: "ne", slt: "sge", sle: "sgt", ult: "uge", ule: "ugt",
  ne: "eq", sge: "slt", sgt: "sle", uge: "ult", ugt: "ule",
};
