// What the builtin types ask of their parts. Text and bytecode are both held to these rules.
import type { Attribute } from "../attribute.ts";
import { count } from "../diagnostics.ts";
import type { Type } from "../type.ts";
import { AffineMapAttr, DictionaryAttr, IntegerAttr, StringAttr } from "./attributes.ts";
import { type Layout, StridedLayoutAttr } from "./layout.ts";
import { isMemRefType, type Shape, VectorType } from "./shaped-types.ts";
import { ComplexType, FloatType, IntegerType, isScalarType, OpaqueType } from "./types.ts";

const isBuiltin = ({ kind }: Type | Attribute): boolean => kind.startsWith("builtin.");
const isPlainData = (type: Type): boolean =>
  isScalarType(type) || type instanceof ComplexType || type instanceof VectorType;

/** The builtin element types that each container takes. All take those of other dialects. */
const ELEMENTS = {
  memref: (type: Type): boolean => isPlainData(type) || isMemRefType(type),
  vector: isScalarType,
  tensor: (type: Type): boolean => isPlainData(type) || type instanceof OpaqueType,
};

/** A kind of type that has a shape and elements. */
export type Container = keyof typeof ELEMENTS;

/** Why `container` cannot hold elements of `type`, if it cannot. */
export function elementFault(container: Container, type: Type): string | undefined {
  return ELEMENTS[container](type) || !isBuiltin(type)
    ? undefined
    : `a ${container} cannot have elements of type ${type}`;
}

/** Why a vector cannot have this shape, if it cannot. */
export function vectorShapeFault(shape: Shape): string | undefined {
  return shape.some((extent) => extent <= 0)
    ? "each dimension of a vector needs a fixed size of at least 1"
    : undefined;
}

/** What to say of `vector<[4]xf32>`. */
export const SCALABLE_FAULT = "scalable vectors are not supported; give each dimension a fixed size";

/** Whether `attribute` can be a memref's layout. */
export function isLayout(attribute: Attribute | undefined): attribute is Layout {
  return attribute instanceof AffineMapAttr || attribute instanceof StridedLayoutAttr;
}

/** Why a memref cannot have this layout or memory space, if it cannot. An unranked one has no `shape`. */
export function memRefFault(shape?: Shape, layout?: Layout, space?: Attribute): string | undefined {
  if (space && isBuiltin(space) && ![IntegerAttr, StringAttr, DictionaryAttr].some((kind) => space instanceof kind))
    return `${space} cannot be a memory space`;
  if (!shape) return layout && "an unranked memref cannot have a layout";
  const layoutRank = layout instanceof AffineMapAttr ? layout.value.dimCount : (layout?.strides ?? shape).length;
  return layoutRank === shape.length
    ? undefined
    : `this memref has ${count(shape.length, "dimension")}, but its layout has ${layoutRank}`;
}

/** What a complex number can be made of. */
export const complexPart = {
  description: "an integer or a float",
  test: (type: Type): type is IntegerType | FloatType => type instanceof IntegerType || type instanceof FloatType,
};

/** What `array<...>` can hold. */
export const denseArrayElement = {
  description: "i1, or an integer or float of whole bytes",
  test: (type: Type): type is IntegerType | FloatType =>
    complexPart.test(type) && (type.width === 1 || type.width % 8 === 0),
};
