// Where the sizes of a tensor come from.
import { DYNAMIC, OpInterface, TensorType, tiedOperand, type Value } from "../../ir/index.ts";
import { type Mixed, mergeMixed } from "../mixed-values.ts";
import { outputShapeOf } from "../reassociation.ts";
import { keptDims, sliceOf } from "../slices.ts";
import * as ops from "./ops/index.ts";

/** Ops that are told the size of each dimension of their result. */
export const GivenSizes = new OpInterface<readonly Mixed[] | undefined>("GivenSizes");

GivenSizes.implement(ops.EmptyOp, ({ result, dynamicSizes }) => mergeMixed(result.type.shape, dynamicSizes));
GivenSizes.implement(ops.GenerateOp, ({ result, dynamicExtents }) => mergeMixed(result.type.shape, dynamicExtents));
GivenSizes.implement(ops.SplatOp, ({ aggregate, dynamicSizes }) => mergeMixed(aggregate.type.shape, dynamicSizes));
GivenSizes.implement(ops.ExpandShapeOp, outputShapeOf);
GivenSizes.implement(ops.ExtractSliceOp, (extract) =>
  keptDims(sliceOf(extract).sizes, ops.droppedDims(extract, extract.result.type)),
);

/** Past this many, a size stays where it is asked for; else a chain of updates would take quadratic time. */
const MOST_UPDATES = 64;

/** The tensor that `tensor` is an update or a cast of, through any number of those. It has the same shape. */
export function shapeSource(tensor: Value): Value {
  let source = tensor;
  for (let steps = 0; steps <= MOST_UPDATES; steps++) {
    const cast = ops.CastOp.producerOf(source);
    const earlier = cast ? cast.source : tiedOperand(source)?.value;
    // Two casts may contradict each other in code that never runs, which must stay valid.
    if (!earlier || (earlier.is(TensorType) && earlier.type.rank === 0)) return source;
    source = earlier;
  }
  return tensor;
}

/** The size of a dimension, if it is in the type or is an operand of the op that made the tensor. */
export function knownSize(tensor: Value, dim: number): Mixed | undefined {
  const size = tensor.is(TensorType) && dim >= 0 ? tensor.type.shape.at(dim) : undefined;
  return size === DYNAMIC ? GivenSizes.of(tensor.definingOp)?.[dim] : size;
}
