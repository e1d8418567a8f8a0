// `linalg.pack` and `linalg.unpack`, which cut a tensor into tiles and put it together again.
import {
  anyType,
  count,
  DYNAMIC,
  defineOp,
  i64ArrayAttr,
  index,
  optional,
  type Shape,
  sameAs,
  type TensorType,
  type Value,
  type Verdict,
  variadic,
} from "../../ir/index.ts";
import {
  checkMixedList,
  DynamicIndexList,
  knownConstant,
  type Mixed,
  mergeMixed,
  staticPart,
} from "../mixed-values.ts";
import { couldBeEqual } from "../shapes.ts";
import { checkSameElements, rankedTensor } from "../tensor/index.ts";

/** How a plain tensor is cut. The packed one counts the tiles in its outer dimensions, and ends in those of one tile. */
export interface Tiling {
  /** For each outer dimension of the packed tensor, the plain dimension that it steps through. */
  readonly outerDims: readonly number[];
  /** For each dimension of a tile, the plain dimension that it is cut from. */
  readonly innerDims: readonly number[];
  readonly tiles: readonly Mixed[];
}

/** A tiling as an op stores it. */
export interface TilingParts {
  readonly outer_dims_perm: readonly number[] | undefined;
  readonly inner_dims_pos: readonly number[];
  readonly inner_tiles: readonly Value[];
  readonly static_inner_tiles: readonly number[];
}

/** The tiling of a pack or unpack whose plain tensor is `plain`. */
export function tilingOf(op: TilingParts, plain: TensorType): Tiling {
  return {
    outerDims: op.outer_dims_perm?.length ? op.outer_dims_perm : plain.shape.map((_, dim) => dim),
    innerDims: op.inner_dims_pos,
    tiles: mergeMixed(op.static_inner_tiles, op.inner_tiles),
  };
}

/** The smallest shape that holds the tiles of `plain`. */
export function packedShape(plain: Shape, { outerDims, innerDims, tiles }: Tiling): number[] {
  const sizes = tiles.map(staticPart);
  const tileCount = (dim: number): number => {
    const tile = sizes[innerDims.indexOf(dim)] ?? 1;
    return plain[dim] === DYNAMIC || tile === DYNAMIC ? DYNAMIC : Math.ceil(plain[dim] / tile);
  };
  return [...outerDims.map(tileCount), ...sizes];
}

function checkDims(name: string, dims: readonly number[], plain: TensorType): Verdict {
  return new Set(dims).size === dims.length && dims.every((dim) => dim >= 0 && dim < plain.rank)
    ? undefined
    : `needs '${name}' to list distinct dimensions of ${plain}, but it is [${dims.join(", ")}]`;
}

function checkTiling(op: TilingParts, plain: TensorType, packed: TensorType): Verdict {
  const { static_inner_tiles: statics, inner_tiles: dynamics, inner_dims_pos } = op;
  const fault = checkMixedList("tile size", { statics, dynamics }, inner_dims_pos.length);
  if (fault) return fault;
  const tiling = tilingOf(op, plain);
  const { outerDims, innerDims, tiles } = tiling;
  if (tiles.some((tile) => (knownConstant(tile) ?? 1) <= 0)) return "needs tile sizes above zero";
  if (outerDims.length !== plain.rank) return `needs 'outer_dims_perm' to list ${count(plain.rank, "dimension")}`;
  const misfit = checkDims("inner_dims_pos", innerDims, plain) ?? checkDims("outer_dims_perm", outerDims, plain);
  if (misfit) return misfit;
  const shape = packedShape(plain.shape, tiling);
  const hasTile = (tile: Mixed, i: number): boolean =>
    [DYNAMIC, knownConstant(tile)].includes(packed.shape[plain.rank + i]);
  return couldBeEqual(shape, packed.shape) && tiles.every(hasTile)
    ? checkSameElements(plain, packed)
    : `cuts ${plain} into ${plain.with({ shape })}, but has ${packed}`;
}

/** The first dimension of `plain` that is known not to be a whole number of tiles; -1 if there is none. */
export function firstRaggedDim(plain: TensorType, packed: TensorType, { outerDims, innerDims, tiles }: Tiling): number {
  const isRagged = (dim: number, i: number): boolean => {
    const divisor = knownConstant(tiles[i]) ?? packed.shape[outerDims.indexOf(dim)];
    return !plain.isDynamicDim(dim) && divisor !== DYNAMIC && divisor !== 0 && plain.shape[dim] % divisor !== 0;
  };
  return innerDims.find(isRagged) ?? -1;
}

const relayout = {
  results: { result: sameAs("dest", rankedTensor) },
  properties: {
    outer_dims_perm: optional(i64ArrayAttr),
    inner_dims_pos: i64ArrayAttr,
    static_inner_tiles: i64ArrayAttr,
  },
  effects: [],
  directives: { DynamicIndexList },
};

const TILING_FORMAT =
  "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos " +
  "`inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) " +
  "`into` $dest attr-dict `:` type($source) `->` type($dest)";

export const PackOp = defineOp("linalg.pack", {
  summary: "Cuts a tensor into tiles, and fills the last ones up with a padding value.",
  operands: {
    source: rankedTensor,
    dest: rankedTensor,
    padding_value: optional(anyType),
    inner_tiles: variadic(index),
  },
  ...relayout,
  format: `$source (\`padding_value\` \`(\` $padding_value^ \`:\` type($padding_value) \`)\`)? ${TILING_FORMAT}`,
  resultNames: () => "pack",
  verify(pack) {
    const [plain, packed, padding] = [pack.source.type, pack.dest.type, pack.padding_value?.type];
    const fault = checkTiling(pack, plain, packed);
    if (fault) return fault;
    if (padding)
      return padding === plain.elementType
        ? undefined
        : `needs a padding value of type ${plain.elementType}, but has ${padding}`;
    const dim = firstRaggedDim(plain, packed, tilingOf(pack, plain));
    return dim < 0
      ? undefined
      : `needs a padding value, because dimension ${dim} of ${plain} is no whole number of tiles`;
  },
});

export const UnPackOp = defineOp("linalg.unpack", {
  summary: "Puts a tensor together from its tiles, and drops their padding.",
  operands: { source: rankedTensor, dest: rankedTensor, inner_tiles: variadic(index) },
  ...relayout,
  format: `$source ${TILING_FORMAT}`,
  resultNames: () => "unpack",
  verify: (unpack) => checkTiling(unpack, unpack.dest.type, unpack.source.type),
});
