import {
  anyVector,
  type Explicit,
  elementTypeOf,
  isSignlessInteger,
  type Shape,
  type Type,
  VectorType,
  type Verdict,
  where,
} from "../../ir/index.ts";

/** A vector that is not 0-D. */
export const rankedVector: Explicit<VectorType> = where(
  anyVector,
  "a vector of rank 1 or more",
  ({ rank }) => rank > 0,
);

/** A vector of `i1`. */
export const anyMask: Explicit<VectorType> = where(anyVector, "a vector of i1", ({ elementType }) =>
  isSignlessInteger(elementType, 1),
);

/** A vector of `i1` that is not 0-D. */
export const rankedMask: Explicit<VectorType> = where(
  anyMask,
  "a vector of i1 of rank 1 or more",
  ({ rank }) => rank > 0,
);

/** The shape of a vector; a scalar has none. */
export function shapeOf(type: Type): Shape {
  return type instanceof VectorType ? type.shape : [];
}

/** A vector of this shape or, for the empty shape, a scalar. */
export function vectorOrScalar(shape: Shape, elementType: Type): Type {
  return shape.length > 0 ? VectorType.get(shape, elementType) : elementType;
}

/** Checks that two types have the same elements. */
export function checkSameElements(a: Type, b: Type): Verdict {
  return elementTypeOf(a) === elementTypeOf(b) ? undefined : `needs ${a} and ${b} to have the same element type`;
}

/** Checks that a part of an op, which `what` names, has the one type that it can have. */
export function checkType(what: string, actual: Type, expected: Type): Verdict {
  return actual === expected ? undefined : `needs its ${what} to be ${expected}, but it is ${actual}`;
}
