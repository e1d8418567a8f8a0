import type { Attribute } from "../attribute.ts";
import type { Formatter } from "../text/formatter.ts";
import { Type } from "../type.ts";
import type { Key } from "../uniqued.ts";
import { AffineMapAttr, IntegerAttr } from "./attributes.ts";
import { DYNAMIC, formatExtent, type Layout, type Strides, stridesOf } from "./layout.ts";
import { isScalarType } from "./types.ts";

/** The extent of each dimension; `DYNAMIC` stands for `?`. */
export type Shape = readonly number[];

function formatShape(shape: Shape): string {
  return shape.map((extent) => `${formatExtent(extent)}x`).join("");
}

/** A vector, ranked memref or ranked tensor. */
export abstract class ShapedType<
  K extends readonly [Shape, Type, ...Key] = readonly [Shape, Type, ...Key],
> extends Type<K> {
  readonly shape: Shape = this.key[0];
  readonly elementType: Type = this.key[1];
  readonly rank: number = this.shape.length;
  readonly dynamicDimCount: number = this.shape.filter((extent) => extent === DYNAMIC).length;

  get hasStaticShape(): boolean {
    return this.dynamicDimCount === 0;
  }

  /** The number of elements, or `DYNAMIC`. */
  get elementCount(): number {
    return this.hasStaticShape ? this.shape.reduce((count, extent) => count * extent, 1) : DYNAMIC;
  }

  isDynamicDim(dim: number): boolean {
    return this.shape[dim] === DYNAMIC;
  }

  /** The same kind of type with another shape or element type. */
  abstract with(changes: { shape?: Shape; elementType?: Type }): ShapedType;
}

/** `vector<4x8xf32>` */
export class VectorType extends ShapedType<[Shape, Type]> {
  readonly kind = "builtin.vector";

  static get(shape: Shape, elementType: Type): VectorType {
    return elementType.context.unique(VectorType, [shape, elementType]);
  }

  with(changes: { shape?: Shape; elementType?: Type }): VectorType {
    return VectorType.get(changes.shape ?? this.shape, changes.elementType ?? this.elementType);
  }

  format(formatter: Formatter): string {
    return `vector<${formatShape(this.shape)}${formatter.type(this.elementType)}>`;
  }
}

/** `tensor<4x?xf32>`. Tensors give dense constants their shape; values of this type are not compiled. */
export class TensorType extends ShapedType<[Shape, Type, Attribute | undefined]> {
  readonly kind = "builtin.tensor";
  readonly encoding: Attribute | undefined = this.key[2];

  static get(shape: Shape, elementType: Type, encoding?: Attribute): TensorType {
    return elementType.context.unique(TensorType, [shape, elementType, encoding]);
  }

  with(changes: { shape?: Shape; elementType?: Type }): TensorType {
    return TensorType.get(changes.shape ?? this.shape, changes.elementType ?? this.elementType, this.encoding);
  }

  format(formatter: Formatter): string {
    const encoding = this.encoding ? `, ${formatter.attribute(this.encoding)}` : "";
    return `tensor<${formatShape(this.shape)}${formatter.type(this.elementType)}${encoding}>`;
  }
}

/** `tensor<*xf32>` */
export class UnrankedTensorType extends Type<[Type]> {
  readonly kind = "builtin.unranked_tensor";
  readonly elementType: Type = this.key[0];

  static get(elementType: Type): UnrankedTensorType {
    return elementType.context.unique(UnrankedTensorType, [elementType]);
  }

  format(formatter: Formatter): string {
    return `tensor<*x${formatter.type(this.elementType)}>`;
  }
}

function withoutDefaultSpace(memorySpace: Attribute | undefined): Attribute | undefined {
  return memorySpace instanceof IntegerAttr && memorySpace.value === 0n ? undefined : memorySpace;
}

function formatSuffix(attribute: Attribute | undefined, formatter: Formatter): string {
  return attribute ? `, ${attribute.formatNested(formatter)}` : "";
}

/** `memref<4x?xf32, strided<[?, 1]>, 3>` */
export class MemRefType extends ShapedType<[Shape, Type, Layout | undefined, Attribute | undefined]> {
  readonly kind = "builtin.memref";
  /** Absent for the identity layout. */
  readonly layout: Layout | undefined = this.key[2];
  /** Absent for the default memory space. */
  readonly memorySpace: Attribute | undefined = this.key[3];
  /** The strides and offset, unless the layout is an affine map that has none. */
  readonly strided: Strides | undefined = stridesOf(this.shape, this.layout);

  static get(shape: Shape, elementType: Type, layout?: Layout, memorySpace?: Attribute): MemRefType {
    const explicit = layout instanceof AffineMapAttr && layout.value.isIdentity ? undefined : layout;
    return elementType.context.unique(MemRefType, [shape, elementType, explicit, withoutDefaultSpace(memorySpace)]);
  }

  /** A `layout` or `memorySpace` that is given as `undefined` is removed. */
  with(changes: { shape?: Shape; elementType?: Type; layout?: Layout; memorySpace?: Attribute }): MemRefType {
    const { layout } = "layout" in changes ? changes : this;
    const { memorySpace } = "memorySpace" in changes ? changes : this;
    return MemRefType.get(changes.shape ?? this.shape, changes.elementType ?? this.elementType, layout, memorySpace);
  }

  format(formatter: Formatter): string {
    const body = formatShape(this.shape) + formatter.type(this.elementType);
    return `memref<${body}${formatSuffix(this.layout, formatter)}${formatSuffix(this.memorySpace, formatter)}>`;
  }
}

/** `memref<*xf32>` */
export class UnrankedMemRefType extends Type<[Type, Attribute | undefined]> {
  readonly kind = "builtin.unranked_memref";
  readonly elementType: Type = this.key[0];
  readonly memorySpace: Attribute | undefined = this.key[1];

  static get(elementType: Type, memorySpace?: Attribute): UnrankedMemRefType {
    return elementType.context.unique(UnrankedMemRefType, [elementType, withoutDefaultSpace(memorySpace)]);
  }

  format(formatter: Formatter): string {
    return `memref<*x${formatter.type(this.elementType)}${formatSuffix(this.memorySpace, formatter)}>`;
  }
}

/** A ranked or unranked memref type. */
export type BaseMemRefType = MemRefType | UnrankedMemRefType;

/** Whether `type` is a ranked or unranked memref. */
export function isMemRefType(type: Type): type is BaseMemRefType {
  return type instanceof MemRefType || type instanceof UnrankedMemRefType;
}

/** Whether `type` is a ranked or unranked tensor. */
export function isTensorType(type: Type): type is TensorType | UnrankedTensorType {
  return type instanceof TensorType || type instanceof UnrankedTensorType;
}

/** The element type of a vector, memref or tensor; any other type is its own. */
export function elementTypeOf(type: Type): Type {
  const hasElements =
    type instanceof ShapedType || type instanceof UnrankedMemRefType || type instanceof UnrankedTensorType;
  return hasElements ? type.elementType : type;
}

/** The bits in a scalar, or in each element of a container of scalars; 64 for `index`, and 0 for any other type. */
export function elementWidth(type: Type): number {
  const element = elementTypeOf(type);
  return isScalarType(element) ? element.width : 0;
}

/** A type with the shape of `type`, if it has one, and the given elements. */
export function withElementType(type: Type, elementType: Type): Type {
  if (type instanceof UnrankedTensorType) return UnrankedTensorType.get(elementType);
  if (type instanceof UnrankedMemRefType) return UnrankedMemRefType.get(elementType, type.memorySpace);
  return type instanceof ShapedType ? type.with({ elementType }) : elementType;
}
