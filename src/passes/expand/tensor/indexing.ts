// `tensor.gather` and `tensor.scatter`, element by element.
import * as arith from "../../../dialects/arith/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as tensor from "../../../dialects/tensor/index.ts";
import { type Builder, type RewritePattern, rewritePattern, type TensorType, type Value } from "../../../ir/index.ts";
import { tabulated } from "./filling.ts";

/** The slices of `whole` that the coordinates in `indices` pick along `dims`, stacked in a tensor of rank `rank`. */
class Picking {
  private readonly batchRank: number;
  /** The dimension of `whole` for each one of a slice. */
  private readonly sliceDims: readonly number[];

  constructor(
    private readonly whole: Value<TensorType>,
    private readonly indices: Value<TensorType>,
    private readonly dims: readonly number[],
    rank: number,
  ) {
    this.batchRank = indices.type.rank - 1;
    const all = whole.type.shape.map((_, dim) => dim);
    this.sliceDims = rank === this.batchRank + all.length ? all : all.filter((dim) => !dims.includes(dim));
  }

  /** The size of a dynamic dimension of the stack. */
  size(b: Builder, dim: number): Value {
    return dim < this.batchRank
      ? tensor.dimValue(b, this.indices, dim)
      : tensor.dimValue(b, this.whole, this.sliceDims[dim - this.batchRank]);
  }

  /** The indices in `whole` of the element at `position` in the stack. */
  locate(b: Builder, position: readonly Value[]): Value[] {
    return this.whole.type.shape.map((_, dim) => {
      const axis = this.dims.indexOf(dim);
      if (axis < 0) return position[this.batchRank + this.sliceDims.indexOf(dim)];
      const indices = [...position.slice(0, this.batchRank), arith.constantIndex(b, axis)];
      return tensor.extractIndex(b, this.indices, indices);
    });
  }
}

const expandGather = rewritePattern(tensor.GatherOp, ({ op, source, indices, gather_dims, result: { type } }, b) => {
  const picking = new Picking(source, indices, gather_dims, type.rank);
  const dynamicSizes = type.shape.flatMap((_, dim) => (type.isDynamicDim(dim) ? [picking.size(b, dim)] : []));
  const gathered = tabulated(b, b.value(tensor.EmptyOp, { dynamicSizes, result: type }), (position) =>
    b.value(tensor.ExtractOp, { tensor: source, indices: picking.locate(b, position) }),
  );
  b.replace(op, gathered);
});

const expandScatter = rewritePattern(tensor.ScatterOp, ({ op, source, dest, indices, scatter_dims }, b) => {
  const picking = new Picking(dest, indices, scatter_dims, source.type.rank);
  const ranges = tensor.mixedSizes(b, source).map((size) => scf.countTo(b, size));
  const store = (position: readonly Value[], [current]: readonly Value[]): Value[] => {
    const scalar = b.value(tensor.ExtractOp, { tensor: source, indices: position });
    return [b.value(tensor.InsertOp, { scalar, dest: current, indices: picking.locate(b, position) })];
  };
  b.replace(op, scf.buildLoopNest(b, ranges, store, [dest]));
});

/** Rewrites `tensor.gather` and `tensor.scatter`. */
export const indexingPatterns: readonly RewritePattern[] = [expandGather, expandScatter];
