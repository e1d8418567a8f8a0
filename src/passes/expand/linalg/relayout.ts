// `linalg.pack` and `unpack`. With each cut dimension split in two, tiles and within a tile, they are transposes.
import * as arith from "../../../dialects/arith/index.ts";
import * as linalg from "../../../dialects/linalg/index.ts";
import { materializeIndex } from "../../../dialects/memref/index.ts";
import { type Mixed, staticPart } from "../../../dialects/mixed-values.ts";
import { collapsedShape, type Reassociation } from "../../../dialects/reassociation.ts";
import * as tensor from "../../../dialects/tensor/index.ts";
import {
  AffineMap,
  type Builder,
  DYNAMIC,
  type RewritePattern,
  rewritePattern,
  splitGroups,
  type TensorType,
  type Value,
} from "../../../ir/index.ts";
import { IndexArithmetic } from "../arith/indices.ts";
import { tabulated } from "../tensor/filling.ts";

/** The plain tensor with its cut dimensions split. */
interface Split {
  /** For each of its dimensions, the one of the packed tensor. */
  readonly packedDims: readonly number[];
  readonly groups: Reassociation;
}

function splitOf({ outerDims, innerDims }: linalg.Tiling): Split {
  const parts = outerDims.map((_, dim) => {
    const inner = innerDims.indexOf(dim);
    return inner < 0 ? [outerDims.indexOf(dim)] : [outerDims.indexOf(dim), outerDims.length + inner];
  });
  const packedDims = parts.flat();
  return {
    packedDims,
    groups: splitGroups(
      [...packedDims.keys()],
      parts.map(({ length }) => length),
    ),
  };
}

/** Copies `input` to `output`, whose dimension `order[i]` is the input's dimension `i`. */
function transpose(b: Builder, input: Value, output: Value<TensorType>, order: readonly number[]): Value<TensorType> {
  const maps = [AffineMap.ofDims(order.length, order), AffineMap.identity(order.length)];
  return linalg.buildGeneric(b, { inputs: [input], outputs: [output], maps }, ([element]) => element)[0];
}

function splitInto(
  b: Builder,
  plain: Value<TensorType>,
  groups: Reassociation,
  sizes: readonly Mixed[],
): Value<TensorType> {
  const merged = plain.type.with({ shape: collapsedShape(sizes.map(staticPart), groups) });
  const source = tensor.castTo(b, plain, merged);
  return groups.length === sizes.length ? source : tensor.expandShape(b, source, groups, sizes);
}

const expandPack = rewritePattern(linalg.PackOp, (pack, b) => {
  const math = new IndexArithmetic(b);
  const { source, dest, padding_value } = pack;
  const { packedDims, groups } = splitOf(linalg.tilingOf(pack, source.type));
  const sizes = packedDims.map((dim) => tensor.mixedSize(b, dest, dim));
  const missing = (group: readonly number[], dim: number): Mixed =>
    group.length === 1 ? 0 : math.sub(math.mul(sizes[group[0]], sizes[group[1]]), tensor.mixedSize(b, source, dim));
  const high = padding_value ? groups.map(missing) : [];
  const padded =
    padding_value && high.some((amount) => amount !== 0)
      ? tensor.buildPad(b, source, { low: high.map(() => 0), high }, () => padding_value)
      : source;
  b.replace(pack, transpose(b, splitInto(b, padded, groups, sizes), dest, packedDims));
});

const expandUnPack = rewritePattern(linalg.UnPackOp, (unpack, b) => {
  const { source, dest } = unpack;
  const tiling = linalg.tilingOf(unpack, dest.type);
  const { packedDims, groups } = splitOf(tiling);
  const shape = packedDims.map((dim) => source.type.shape[dim]);
  const merged = collapsedShape(shape, groups);
  const isWholeTiles = tiling.innerDims.every((dim) => merged[dim] !== DYNAMIC && merged[dim] === dest.type.shape[dim]);
  if (!isWholeTiles) return b.replace(unpack, unpackByElement(b, source, dest, tiling));
  const sizes = packedDims.map((dim) => tensor.mixedSize(b, source, dim));
  const order = packedDims.map((_, dim) => packedDims.indexOf(dim));
  const split = transpose(b, source, splitInto(b, dest, groups, sizes), order);
  tensor.replaceWithCast(b, unpack, groups.length === sizes.length ? split : tensor.collapseShape(b, split, groups));
});

/** Goes by the elements of the result, and so passes over the padding. */
function unpackByElement(b: Builder, source: Value, dest: Value<TensorType>, tiling: linalg.Tiling): Value {
  const { outerDims, innerDims } = tiling;
  const tiles = tiling.tiles.map((tile) => materializeIndex(b, tile));
  return tabulated(b, dest, (position) => {
    const outer = outerDims.map((dim) => {
      const rhs = tiles[innerDims.indexOf(dim)];
      return rhs ? b.value(arith.DivUIOp, { lhs: position[dim], rhs }) : position[dim];
    });
    const inner = innerDims.map((dim, i) => b.value(arith.RemUIOp, { lhs: position[dim], rhs: tiles[i] }));
    return b.value(tensor.ExtractOp, { tensor: source, indices: [...outer, ...inner] });
  });
}

/** Rewrites `linalg.pack` and `linalg.unpack`. */
export const relayoutPatterns: readonly RewritePattern[] = [expandPack, expandUnPack];
