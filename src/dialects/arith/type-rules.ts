import {
  anyFloat,
  derivedFrom,
  type Explicit,
  type Inferred,
  i1,
  isTensorType,
  ShapedType,
  sameElements,
  scalarOrShaped,
  signlessInteger,
  signlessIntegerOrIndex,
  TensorType,
  type Type,
  withElementType,
} from "../../ir/index.ts";

/** `iN` or `index`, or a vector of such. */
export const integerLike: Explicit = scalarOrShaped(signlessIntegerOrIndex);
/** `iN`, or a vector of such. */
export const fixedIntegerLike: Explicit = scalarOrShaped(signlessInteger);
/** A float, or a vector of floats. */
export const floatLike: Explicit = scalarOrShaped(anyFloat);
/** `i1`, or a vector of such. */
export const boolLike: Explicit = scalarOrShaped(i1);

/** An `i1` for each element of `type`. */
export function boolsFor(type: Type): Type {
  return withElementType(type, type.context.i1);
}

/** An `i1` for each element of `source`. */
export function boolsShapedLike(source: string): Inferred {
  return derivedFrom(source, "an i1 for each element of", boolsFor);
}

/** Whether two types are both scalars, or the same kind of container with the same extents and encoding. */
export function haveSameShape(a: Type, b: Type): boolean {
  if (a instanceof TensorType && b instanceof TensorType && a.encoding !== b.encoding) return false;
  if (a instanceof ShapedType && b instanceof ShapedType) return a.kind === b.kind && sameElements(a.shape, b.shape);
  return boolsFor(a) === boolsFor(b);
}

/** Whether a type tells how many elements it has, as that of a constant must. */
export function hasKnownShape(type: Type): boolean {
  return type instanceof ShapedType ? type.hasStaticShape : !isTensorType(type);
}
