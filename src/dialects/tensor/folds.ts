import {
  type Attribute,
  DenseElementsAttr,
  defineFold,
  FloatAttr,
  type Fold,
  type FoldOutcome,
  IN_PLACE,
  IntegerAttr,
  type ScalarAttr,
  sameElements,
  TensorType,
  type Type,
  type Value,
  type ViewOf,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { foldMixedList, knownConstant } from "../mixed-values.ts";
import { foldRegrouping } from "../regrouping.ts";
import { isWholeSlice, sameSlice, sliceOf } from "../slices.ts";
import * as ops from "./ops/index.ts";
import { knownSize, shapeSource } from "./sizes.ts";

function isStatic(type: Type): type is TensorType {
  return type instanceof TensorType && type.hasStaticShape;
}

/** The elements of a constant, in the shape of `type`. */
function reshaped(constant: Attribute | undefined, type: Type): Attribute | undefined {
  if (!(constant instanceof DenseElementsAttr) || !isStatic(type)) return undefined;
  if (type.elementCount === 0) return DenseElementsAttr.get(type, []);
  const fits = constant.isSplat || constant.type.elementCount === type.elementCount;
  return fits ? DenseElementsAttr.fromBytes(type, constant.bytes) : undefined;
}

/** A part of a constant, if that is one element repeated. */
function partOfSplat(constant: Attribute | undefined, type: Type): Attribute | undefined {
  return constant instanceof DenseElementsAttr && constant.isSplat ? reshaped(constant, type) : undefined;
}

function isScalar(constant: Attribute | undefined): constant is ScalarAttr {
  return constant instanceof IntegerAttr || constant instanceof FloatAttr;
}

const foldDim = defineFold(ops.DimOp, (dimOp) => {
  const { op, source } = dimOp;
  const [origin, dim] = [shapeSource(source), knownConstant(dimOp.index) ?? -1];
  const size = knownSize(source, dim) ?? knownSize(origin, dim);
  if (size !== undefined) return typeof size === "number" ? IntegerAttr.get(op.context.index, size) : size;
  if (origin === source) return undefined;
  op.operandUses[0].set(origin);
  return IN_PLACE;
});

/** The row-major position of an element whose indices are constants, and in bounds. */
function positionOf({ shape }: TensorType, indices: readonly Value[]): number | undefined {
  let position = 0;
  for (const [dim, index] of indices.entries()) {
    const constant = knownConstant(index);
    if (constant === undefined || constant < 0 || constant >= shape[dim]) return undefined;
    position = position * shape[dim] + constant;
  }
  return position;
}

const foldExtract = defineFold(ops.ExtractOp, ({ tensor, indices }, { tensor: constant }) => {
  const insert = ops.InsertOp.producerOf(tensor);
  if (insert && sameElements(foldMixedList(insert.indices), foldMixedList(indices))) return insert.scalar;
  const everywhere = arith.splatOf(constant) ?? ops.SplatOp.producerOf(tensor)?.input;
  const position = positionOf(tensor.type, indices);
  if (everywhere || position === undefined) return everywhere;
  if (constant instanceof DenseElementsAttr && constant.scalarsPerElement === 1) return constant.at(position);
  return ops.FromElementsOp.producerOf(tensor)?.elements[position];
});

const foldExtractSlice = defineFold(ops.ExtractSliceOp, (extract, constants) => {
  const { source, result } = extract;
  const slice = sliceOf(extract);
  if (source.type === result.type && isWholeSlice(source.type.shape, slice)) return source;
  const insert = ops.InsertSliceOp.producerOf(source);
  if (insert?.source.type === result.type && sameSlice(sliceOf(insert), slice)) return insert.source;
  return partOfSplat(constants.source, result.type);
});

const foldInsertSlice = defineFold(ops.InsertSliceOp, (insert) => {
  const { source, dest } = insert;
  const slice = sliceOf(insert);
  if (source.type === dest.type && isWholeSlice(dest.type.shape, slice)) return source;
  const overwritten = ops.InsertSliceOp.producerOf(dest);
  if (overwritten && sameSlice(sliceOf(overwritten), slice)) {
    insert.dest = overwritten.dest;
    return IN_PLACE;
  }
  const extract = ops.ExtractSliceOp.producerOf(source);
  const putsBack = extract?.source === dest && sameSlice(sliceOf(extract), slice);
  return putsBack || slice.sizes.some((size) => knownConstant(size) === 0) ? dest : undefined;
});

/** Whether `shape` lists the sizes of `source`. */
function isShapeOf(shape: Value, source: Value<TensorType>): boolean {
  const isSize = (size: Value, dim: number): boolean => {
    const query = ops.DimOp.producerOf(size);
    return query
      ? query.source === source && knownConstant(query.index) === dim
      : knownConstant(size) === source.type.shape[dim];
  };
  return ops.FromElementsOp.producerOf(shape)?.elements.every(isSize) ?? false;
}

function foldReshape(reshape: ViewOf<typeof ops.ReshapeOp>): FoldOutcome {
  const { source, shape, result } = reshape;
  const original = ops.ReshapeOp.producerOf(source)?.source;
  const counts = original && [original.type, result.type].filter(isStatic).map((type) => type.elementCount);
  if (original && new Set(counts).size < 2) {
    reshape.source = original;
    return IN_PLACE;
  }
  if (source.type !== result.type || !source.is(TensorType)) return undefined;
  return source.type.rank <= 1 || isShapeOf(shape, source) ? source : undefined;
}

/** The folds of the dialect's ops. */
export const folds: readonly Fold[] = [
  defineFold(ops.CastOp, ({ source, dest }) => (source.type === dest.type ? source : undefined)),
  defineFold(ops.BitcastOp, ({ source, dest }) => (source.type === dest.type ? source : undefined)),
  foldDim,
  defineFold(ops.RankOp, ({ op, tensor }) =>
    tensor.is(TensorType) ? IntegerAttr.get(op.context.index, tensor.type.rank) : undefined,
  ),
  foldExtract,
  defineFold(ops.InsertOp, ({ dest }, constants) =>
    constants.scalar && constants.scalar === arith.splatOf(constants.dest) ? dest : undefined,
  ),
  defineFold(ops.FromElementsOp, ({ result }, { elements }) =>
    elements.length > 0 && elements.every(isScalar) ? DenseElementsAttr.get(result.type, elements) : undefined,
  ),
  defineFold(ops.SplatOp, ({ aggregate: { type } }, { input }) =>
    isScalar(input) && type.elementCount > 0 ? DenseElementsAttr.get(type, [input]) : undefined,
  ),
  defineFold(ops.GatherOp, ({ result }, { source }) => partOfSplat(source, result.type)),
  foldExtractSlice,
  foldInsertSlice,
  defineFold(ops.ReshapeOp, (reshape, { source }) => reshaped(source, reshape.result.type) ?? foldReshape(reshape)),
  defineFold(
    ops.ExpandShapeOp,
    (expand, { src }) =>
      foldRegrouping(expand, ops.CollapseShapeOp.producerOf(expand.src)) ?? reshaped(src, expand.result.type),
  ),
  defineFold(
    ops.CollapseShapeOp,
    (collapse, { src }) =>
      foldRegrouping(collapse, ops.ExpandShapeOp.producerOf(collapse.src)) ?? reshaped(src, collapse.result.type),
  ),
  defineFold(ops.ConcatOp, ({ inputs, result }) =>
    inputs.length === 1 && inputs[0].type === result.type ? inputs[0] : undefined,
  ),
  defineFold(ops.PadOp, (pad) =>
    ops.addsNothing(pad) && pad.source.type === pad.result.type ? pad.source : undefined,
  ),
];
