// Shorthands for the ops that passes make most.
import { type Builder, DYNAMIC, type Shape, TensorType, type Type, type Value } from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { type Mixed, splitMixed, staticPart } from "../mixed-values.ts";
import { collapsedShape, type Reassociation } from "../reassociation.ts";
import { type Slice, sliceParts } from "../slices.ts";
import { CastOp, CollapseShapeOp, DimOp, EmptyOp, ExpandShapeOp, ExtractSliceOp, InsertSliceOp } from "./ops/index.ts";

/** The size of a dimension as a value: a constant, then `tensor.dim` unless that folds. */
export function dimValue(builder: Builder, source: Value, dim: number): Value {
  return builder.folded(DimOp, { source, index: arith.constantIndex(builder, dim) });
}

/** The size of a dimension: a number exactly if the type has it, and nothing is built then. */
export function mixedSize(builder: Builder, source: Value<TensorType>, dim: number): Mixed {
  const size = source.type.shape[dim];
  return size === DYNAMIC ? dimValue(builder, source, dim) : size;
}

/** The size of each dimension. */
export function mixedSizes(builder: Builder, source: Value<TensorType>): Mixed[] {
  return source.type.shape.map((_, dim) => mixedSize(builder, source, dim));
}

/** Builds a `tensor.empty`, whose type has the numbers among `sizes`. */
export function empty(builder: Builder, sizes: readonly Mixed[], elementType: Type): Value<TensorType> {
  const { statics, dynamics } = splitMixed(sizes);
  return builder.value(EmptyOp, { dynamicSizes: dynamics, result: TensorType.get(statics, elementType) });
}

/** Builds an extract_slice. With `shape`, it drops the dimensions of size 1 that the shape lacks. */
export function extractSlice(
  builder: Builder,
  source: Value<TensorType>,
  slice: Slice,
  shape: Shape = slice.sizes.map(staticPart),
): Value<TensorType> {
  return builder.value(ExtractSliceOp, { source, result: source.type.with({ shape }), ...sliceParts(slice) });
}

/** Builds an insert_slice. */
export function insertSlice(builder: Builder, source: Value, dest: Value, slice: Slice): Value<TensorType> {
  return builder.value(InsertSliceOp, { source, dest, ...sliceParts(slice) });
}

/** Builds an expand_shape. Unless it is given, the type has the numbers among `sizes`. */
export function expandShape(
  builder: Builder,
  src: Value<TensorType>,
  reassociation: Reassociation,
  sizes: readonly Mixed[],
  result: TensorType = src.type.with({ shape: sizes.map(staticPart) }),
): Value<TensorType> {
  const { statics: static_output_shape, dynamics: output_shape } = splitMixed(sizes);
  return builder.value(ExpandShapeOp, { src, reassociation, static_output_shape, output_shape, result });
}

/** Builds a collapse_shape. */
export function collapseShape(
  builder: Builder,
  src: Value<TensorType>,
  reassociation: Reassociation,
): Value<TensorType> {
  const result = src.type.with({ shape: collapsedShape(src.type.shape, reassociation) });
  return builder.value(CollapseShapeOp, { src, reassociation, result });
}

/** `source`, through a `tensor.cast` unless it has the type already. */
export function castTo(builder: Builder, source: Value, dest: Type): Value {
  return source.type === dest ? source : builder.value(CastOp, { source, dest });
}
