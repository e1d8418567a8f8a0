// Shorthands for the ops that passes make most.
import {
  type Builder,
  DYNAMIC,
  type OpLike,
  operationOf,
  type Region,
  type Rewriter,
  type Shape,
  TensorType,
  type Type,
  type Value,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { type Mixed, splitMixed, staticPart } from "../mixed-values.ts";
import { collapsedShape, outputShapeParts, type Reassociation } from "../reassociation.ts";
import { type Slice, sliceParts } from "../slices.ts";
import { type ValuesFor, valuesFor } from "../tuples.ts";
import {
  CastOp,
  CollapseShapeOp,
  DimOp,
  EmptyOp,
  ExpandShapeOp,
  ExtractOp,
  ExtractSliceOp,
  GenerateOp,
  InsertSliceOp,
  PadOp,
  paddedShape,
  paddingParts,
  YieldOp,
  yieldOf,
} from "./ops/index.ts";

function rankedTypeOf({ type }: Value): TensorType {
  if (type instanceof TensorType) return type;
  throw new TypeError(`the source must be a ranked tensor, but is ${type}`);
}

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
  source: Value,
  slice: Slice,
  shape: Shape = slice.sizes.map(staticPart),
): Value<TensorType> {
  return builder.value(ExtractSliceOp, { source, result: rankedTypeOf(source).with({ shape }), ...sliceParts(slice) });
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
  return builder.value(ExpandShapeOp, { src, reassociation, result, ...outputShapeParts(sizes) });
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

/** Builds the body of a generate or pad. */
function elementBody<const Dims extends readonly unknown[]>(
  builder: Builder,
  dims: Dims,
  element: (indices: ValuesFor<Dims>) => Value,
): Region {
  return builder.region(
    dims.map(() => builder.context.index),
    (indices) => builder.create(YieldOp, { value: element(valuesFor(dims, indices)) }),
  );
}

/** Builds a `tensor.generate`. `element` runs with the builder inside its body. */
export function buildGenerate<const Sizes extends readonly Mixed[]>(
  builder: Builder,
  sizes: Sizes,
  element: (indices: ValuesFor<Sizes>) => Value,
): Value<TensorType> {
  const { statics, dynamics: dynamicExtents } = splitMixed(sizes);
  const body = elementBody(builder, sizes, element);
  return builder.value(GenerateOp, {
    dynamicExtents,
    body,
    result: TensorType.get(statics, yieldOf(body.entry).value.type),
  });
}

/** Builds a `tensor.pad`. `element` runs with the builder inside its body, and gets indices into the result. */
export function buildPad<const Amounts extends readonly Mixed[]>(
  builder: Builder,
  source: Value,
  padding: { readonly low: Amounts; readonly high: readonly Mixed[] },
  element: (indices: ValuesFor<Amounts>) => Value,
): Value<TensorType> {
  const type = rankedTypeOf(source);
  return builder.value(PadOp, {
    source,
    ...paddingParts(padding),
    region: elementBody(builder, padding.low, element),
    result: type.with({ shape: paddedShape(type.shape, padding) }),
  });
}

/** Reads an element of a tensor of sizes or coordinates, as an index. */
export function extractIndex(builder: Builder, tensor: Value, indices: readonly Value[]): Value {
  const element = builder.folded(ExtractOp, { tensor, indices });
  const { index } = builder.context;
  return element.type === index ? element : builder.folded(arith.IndexCastOp, { in: element, out: index });
}

/** `source`, through a `tensor.cast` unless it has the type already. */
export function castTo<T extends Type>(builder: Builder, source: Value, dest: T): Value<T> {
  const cast = source.type === dest ? source : builder.value(CastOp, { source, dest });
  // A typed view: either way its type is `dest`.
  return cast as Value<T>;
}

/** Replaces an op that gives a tensor with one whose type may say more or less, and casts that back for the users. */
export function replaceWithCast(rewriter: Rewriter, target: OpLike, replacement: Value): void {
  rewriter.replace(target, castTo(rewriter, replacement, operationOf(target).result(0).type));
}
