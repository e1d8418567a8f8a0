import { affineMapAttr, arrayAttr, defineEnumAttribute, type EnumValue, enumeration } from "../../ir/index.ts";

const UNARY = [
  ...["exp", "log", "abs", "ceil", "floor", "negf", "reciprocal"],
  ...["round", "sqrt", "rsqrt", "square", "tanh", "erf"],
] as const;
const BINARY = [
  ...["add", "sub", "mul", "div", "div_unsigned"],
  ...["max_signed", "min_signed", "max_unsigned", "min_unsigned", "powf"],
] as const;

/** The functions that elementwise ops apply. */
export const SCALAR_FUNCTIONS = [...UNARY, ...BINARY, "select"] as const;

/** `#linalg.iterator_type<parallel>`: whether the iterations of a loop write to different elements. */
export const IteratorTypeAttr = defineEnumAttribute(
  "linalg.iterator_type",
  enumeration("an iterator type", ["parallel", "reduction"]),
);
/** `#linalg.type_fn<cast_signed>`: how inputs are converted to the output's element type. */
export const TypeFnAttr = defineEnumAttribute(
  "linalg.type_fn",
  enumeration("a cast", ["cast_signed", "cast_unsigned"]),
);
/** `#linalg.unary_fn<exp>` */
export const UnaryFnAttr = defineEnumAttribute("linalg.unary_fn", enumeration("a unary function", UNARY));
/** `#linalg.binary_fn<add>` */
export const BinaryFnAttr = defineEnumAttribute("linalg.binary_fn", enumeration("a binary function", BINARY));
/** `#linalg.ternary_fn<select>` */
export const TernaryFnAttr = defineEnumAttribute("linalg.ternary_fn", enumeration("a ternary function", ["select"]));
/** `#linalg.elementwise_kind<add>` */
export const ElementwiseKindAttr = defineEnumAttribute(
  "linalg.elementwise_kind",
  enumeration("an elementwise function", SCALAR_FUNCTIONS),
);

/** `parallel` or `reduction` */
export type IteratorType = EnumValue<typeof IteratorTypeAttr.cases>;
/** `cast_signed` or `cast_unsigned` */
export type TypeFn = EnumValue<typeof TypeFnAttr.cases>;
/** A function of one, two or three scalars. */
export type ScalarFn = EnumValue<typeof ElementwiseKindAttr.cases>;

/** The number of scalars that a function takes. */
export function arityOf(fn: ScalarFn): number {
  if (fn === "select") return 3;
  return UNARY.some((name) => name === fn) ? 1 : 2;
}

/** One affine map for each operand, from the loops' counters to its subscripts. */
export const indexingMapsAttr = arrayAttr(affineMapAttr);
