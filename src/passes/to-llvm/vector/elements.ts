// Lowers the ops on the lanes of one row, and those that pick a row out of the arrays that hold an n-D vector.
import * as llvm from "../../../dialects/llvm/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as vector from "../../../dialects/vector/index.ts";
import { type Builder, NO_MATCH, type Type, tabulate, type Value, VectorType } from "../../../ir/index.ts";
import { extractValue, integerConstant, type LLVMPattern, llvmPattern } from "../index.ts";

function laneIndex(b: Builder, lane: Mixed): Value {
  return typeof lane === "number" ? integerConstant(b, b.context.i64, lane) : lane;
}

/** A row of `type` with `value` in each lane. */
export function splat(b: Builder, type: Type, value: Value): Value {
  const poison = b.value(llvm.PoisonOp, { res: type });
  const first = b.value(llvm.InsertElementOp, { vector: poison, value, position: laneIndex(b, 0) });
  const [width] = vector.shapeOf(type);
  return width === 1 ? first : b.value(llvm.ShuffleVectorOp, { v1: first, v2: poison, mask: tabulate(width, () => 0) });
}

/** A position as a path through the arrays and, if it names a scalar, a lane. Gives nothing if LLVM cannot follow it. */
function splitPosition(
  { rank }: VectorType,
  part: Type,
  position: vector.Position,
): { path: number[]; lane: Mixed | undefined } | undefined {
  const entries = vector.mixedPosition(position);
  const isScalar = entries.length === rank;
  const path = isScalar ? entries.slice(0, -1) : entries;
  if (isScalar === part instanceof VectorType || !path.every((entry) => typeof entry === "number")) return undefined;
  return { path, lane: isScalar ? (entries.at(-1) ?? 0) : undefined };
}

function partAt(b: Builder, container: Value, path: readonly number[]): Value {
  return path.length > 0 ? extractValue(b, container, path) : container;
}

const lowerExtract = llvmPattern(vector.ExtractOp, (op, { source, dynamic_position }, rewriter) => {
  const { static_position, result } = op;
  if (static_position.includes(vector.POISON_INDEX))
    return rewriter.replace(op, rewriter.value(llvm.PoisonOp, { res: rewriter.convertType(result.type) }));
  const place = splitPosition(op.source.type, result.type, { static_position, dynamic_position });
  if (!place) return NO_MATCH;
  const part = partAt(rewriter, source, place.path);
  if (place.lane === undefined) return rewriter.replace(op, part);
  rewriter.replaceWithNew(op, llvm.ExtractElementOp, { vector: part, position: laneIndex(rewriter, place.lane) });
});

const lowerInsert = llvmPattern(vector.InsertOp, (op, { valueToStore, dest, dynamic_position }, rewriter) => {
  const { static_position } = op;
  if (static_position.includes(vector.POISON_INDEX))
    return rewriter.replace(op, rewriter.value(llvm.PoisonOp, { res: dest.type }));
  const place = splitPosition(op.dest.type, op.valueToStore.type, { static_position, dynamic_position });
  if (!place) return NO_MATCH;
  const { path, lane } = place;
  const value =
    lane === undefined
      ? valueToStore
      : rewriter.value(llvm.InsertElementOp, {
          vector: partAt(rewriter, dest, path),
          value: valueToStore,
          position: laneIndex(rewriter, lane),
        });
  rewriter.replace(
    op,
    path.length > 0 ? rewriter.value(llvm.InsertValueOp, { container: dest, value, position: path }) : value,
  );
});

const lowerBroadcast = llvmPattern(vector.BroadcastOp, (op, { source }, rewriter) => {
  if (op.source.is(VectorType) || op.vector.type.rank > 1) return NO_MATCH;
  rewriter.replace(op, splat(rewriter, rewriter.convertType(op.vector.type), source));
});

/** LLVM shuffles only vectors of one width. */
function widen(b: Builder, row: Value, from: number, to: number): Value {
  if (from === to) return row;
  return b.value(llvm.ShuffleVectorOp, {
    v1: row,
    v2: row,
    mask: tabulate(to, (lane) => (lane < from ? lane : vector.POISON_INDEX)),
  });
}

const lowerShuffle = llvmPattern(vector.ShuffleOp, (op, { v1, v2 }, rewriter) => {
  if (op.vector.type.rank > 1) return NO_MATCH;
  const [first, second] = [op.v1.type.elementCount, op.v2.type.elementCount];
  const width = Math.max(first, second);
  rewriter.replaceWithNew(op, llvm.ShuffleVectorOp, {
    v1: widen(rewriter, v1, first, width),
    v2: widen(rewriter, v2, second, width),
    mask: op.mask.map((lane) => (lane < first ? lane : lane - first + width)),
  });
});

const lowerShapeCast = llvmPattern(vector.ShapeCastOp, (op, { source }, rewriter) =>
  source.type === rewriter.convertType(op.result.type) ? rewriter.replace(op, source) : NO_MATCH,
);

const lowerBitCast = llvmPattern(vector.BitCastOp, (op, { source: arg }, rewriter) => {
  if (op.result.type.rank > 1) return NO_MATCH;
  rewriter.replaceWithNew(op, llvm.BitcastOp, { arg, res: rewriter.convertType(op.result.type) });
});

/** The lowerings of the ops that move lanes and rows. */
export const elementLowerings: readonly LLVMPattern[] = [
  lowerExtract,
  lowerInsert,
  lowerBroadcast,
  lowerShuffle,
  lowerShapeCast,
  lowerBitCast,
];
