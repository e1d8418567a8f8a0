import {
  bitmask,
  defineEnumAttribute,
  type EnumValue,
  enumeration,
  integerEnumAttr,
  withDefault,
} from "../../ir/index.ts";

/** The liberties that a floating-point op allows. */
export const FastMathFlags = bitmask(
  "a fast-math flag",
  { none: 0, reassoc: 1, nnan: 2, ninf: 4, nsz: 8, arcp: 16, contract: 32, afn: 64, fast: 127 },
  ",",
);
export type FastMathFlags = EnumValue<typeof FastMathFlags>;
/** `#arith.fastmath<nnan,ninf>` */
export const FastMathAttr = defineEnumAttribute("arith.fastmath", FastMathFlags);
/** The `fastmath` property of most floating-point ops. */
export const fastmath = withDefault(FastMathAttr, []);
/** The part of a format that spells the `fastmath` property. */
export const FASTMATH_FORMAT = "(`fastmath` `` $fastmath^)?";

/** The kinds of wrapping that an integer op promises not to do. */
export const OverflowFlags = bitmask("an overflow flag", { none: 0, nsw: 1, nuw: 2 }, ", ");
export type OverflowFlags = EnumValue<typeof OverflowFlags>;
/** `#arith.overflow<nsw, nuw>` */
export const OverflowAttr = defineEnumAttribute("arith.overflow", OverflowFlags);
/** The `overflowFlags` property. */
export const overflowFlags = withDefault(OverflowAttr, []);
/** The part of a format that spells the `overflowFlags` property. */
export const OVERFLOW_FORMAT = "(`overflow` `` $overflowFlags^)?";

/** How two integers are compared. */
export const CmpIPredicate = enumeration("an integer comparison", [
  "eq",
  "ne",
  "slt",
  "sle",
  "sgt",
  "sge",
  "ult",
  "ule",
  "ugt",
  "uge",
]);
export type CmpIPredicate = EnumValue<typeof CmpIPredicate>;

/** How two floats are compared: with a NaN, an `o` predicate is false and a `u` predicate is true. */
export const CmpFPredicate = enumeration("a float comparison", [
  "false",
  "oeq",
  "ogt",
  "oge",
  "olt",
  "ole",
  "one",
  "ord",
  "ueq",
  "ugt",
  "uge",
  "ult",
  "ule",
  "une",
  "uno",
  "true",
]);
export type CmpFPredicate = EnumValue<typeof CmpFPredicate>;

/** Which way an inexact result goes. */
export const RoundingMode = enumeration("a rounding mode", [
  "to_nearest_even",
  "downward",
  "upward",
  "toward_zero",
  "to_nearest_away",
]);
export type RoundingMode = EnumValue<typeof RoundingMode>;

/** How an atomic update or a reduction combines two values. */
export const AtomicRMWKind = enumeration("a kind of update", [
  "addf",
  "addi",
  "andi",
  "assign",
  "maximumf",
  "maxnumf",
  "maxs",
  "maxu",
  "minimumf",
  "minnumf",
  "mins",
  "minu",
  "mulf",
  "muli",
  "ori",
  "xori",
]);
export type AtomicRMWKind = EnumValue<typeof AtomicRMWKind>;
/** A property that holds an `AtomicRMWKind`. */
export const atomicRMWKindAttr = integerEnumAttr(AtomicRMWKind);
