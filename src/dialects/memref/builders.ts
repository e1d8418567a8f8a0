// Shorthands for the ops that lowerings make most.

import {
  type BaseMemRefType,
  type Builder,
  DYNAMIC,
  type MemRefType,
  type Shape,
  type Type,
  type Value,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { type Mixed, staticPart } from "../mixed-values.ts";
import { outputShapeParts, type Reassociation } from "../reassociation.ts";
import { type Slice, sliceParts } from "../slices.ts";
import { CastOp, DimOp, ExpandShapeOp, LoadOp, ReinterpretCastOp, SubViewOp } from "./ops/index.ts";
import { stridedLike } from "./types/layouts.ts";
import { inferExpandedType } from "./types/reshape.ts";
import { inferRankReducedSubViewType, inferSubViewType } from "./types/subview.ts";

/** A value as it is, or a new `index` constant for a number. */
export function materializeIndex(builder: Builder, entry: Mixed): Value {
  return typeof entry === "number" ? arith.constantIndex(builder, entry) : entry;
}

/** The size of a dimension as a value: a constant, then `memref.dim` unless that folds. */
export function dimValue(builder: Builder, source: Value, dim: number): Value {
  return builder.folded(DimOp, { source, index: arith.constantIndex(builder, dim) });
}

/** The size of a dimension: a number if the type has it, and nothing is built then. */
export function mixedSize(builder: Builder, source: Value<MemRefType>, dim: number): Mixed {
  const size = source.type.shape[dim];
  return size === DYNAMIC ? dimValue(builder, source, dim) : size;
}

/** The size of each dimension. */
export function mixedSizes(builder: Builder, source: Value<MemRefType>): Mixed[] {
  return source.type.shape.map((_, dim) => mixedSize(builder, source, dim));
}

/** Builds a subview and infers its type. With `shape`, it drops the dimensions of size 1 that the shape lacks. */
export function subView(builder: Builder, source: Value<MemRefType>, slice: Slice, shape?: Shape): Value<MemRefType> {
  const result = shape ? inferRankReducedSubViewType(shape, source.type, slice) : inferSubViewType(source.type, slice);
  return builder.value(SubViewOp, { source, result, ...sliceParts(slice) });
}

/** Builds a reinterpret_cast, whose type has the numbers of the slice. */
export function reinterpretCast(builder: Builder, source: Value<BaseMemRefType>, slice: Slice): Value<MemRefType> {
  const layout = { strides: slice.strides.map(staticPart), offset: staticPart(slice.offsets[0]) };
  const result = stridedLike(source.type, slice.sizes.map(staticPart), layout);
  return builder.value(ReinterpretCastOp, { source, result, ...sliceParts(slice) });
}

/** Builds an expand_shape. Unless it is given, the type has the numbers among `sizes`. */
export function expandShape(
  builder: Builder,
  src: Value<MemRefType>,
  reassociation: Reassociation,
  sizes: readonly Mixed[],
  result: MemRefType = inferExpandedType(src.type, sizes.map(staticPart), reassociation),
): Value<MemRefType> {
  return builder.value(ExpandShapeOp, { src, reassociation, result, ...outputShapeParts(sizes) });
}

/** Reads an entry of the shape that a `memref.reshape` is given, as an index. */
export function loadSize(builder: Builder, shape: Value, dim: Value): Value {
  const size = builder.value(LoadOp, { memref: shape, indices: [dim] });
  const { index } = builder.context;
  return size.type === index ? size : builder.value(arith.IndexCastOp, { in: size, out: index });
}

/** `source`, through a `memref.cast` unless it has the type already. */
export function castTo(builder: Builder, source: Value, dest: Type): Value {
  return source.type === dest ? source : builder.value(CastOp, { source, dest });
}
