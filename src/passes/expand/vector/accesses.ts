// Splits n-D loads and stores into one for each row.
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  type Builder,
  type MatchResult,
  type MemRefType,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { fromRows, leadingShape, reshape, rowCount, rowsOf, rowType } from "./rows.ts";

/** `index + offset` */
export function advance(b: Builder, index: Value, offset: Mixed): Value {
  return offset === 0 ? index : b.folded(arith.AddIOp, { lhs: index, rhs: memref.materializeIndex(b, offset) });
}

interface Access {
  readonly base: Value<MemRefType>;
  readonly indices: readonly Value[];
  readonly alignment: number | undefined;
}

/** Whether the rows of the vector lie along the last dimensions of the memref, as opposed to being one element of it. */
function spansRows({ base }: Access, type: VectorType): boolean {
  return type.rank > 1 && type.rank <= base.type.rank && !(base.type.elementType instanceof VectorType);
}

/** Where a row lies. A stated alignment holds for the first row alone. */
function rowAccess(b: Builder, { base, indices, alignment }: Access, type: VectorType, row: number): Access {
  const position = vector.positionAt(leadingShape(type), row);
  const first = indices.length - type.rank;
  return {
    base,
    indices: indices.map((index, dim) => advance(b, index, position[dim - first] ?? 0)),
    alignment: row === 0 ? alignment : undefined,
  };
}

const unrollLoad = rewritePattern(vector.LoadOp, (op, rewriter) => {
  const {
    nontemporal,
    result: { type },
  } = op;
  if (!spansRows(op, type)) return NO_MATCH;
  const rowAt = (row: number): Value =>
    rewriter.value(vector.LoadOp, { ...rowAccess(rewriter, op, type, row), nontemporal, result: rowType(type) });
  rewriter.replace(op, fromRows(rewriter, type, rowAt));
});

const unrollStore = rewritePattern(vector.StoreOp, (op, rewriter) => {
  const {
    nontemporal,
    valueToStore: { type },
  } = op;
  if (!spansRows(op, type)) return NO_MATCH;
  const rows = rowsOf(rewriter, op.valueToStore);
  for (let row = 0; row < rowCount(type); row++)
    rewriter.create(vector.StoreOp, { ...rowAccess(rewriter, op, type, row), nontemporal, valueToStore: rows(row) });
  rewriter.erase(op);
});

const unrollMaskedLoad = rewritePattern(vector.MaskedLoadOp, (op, rewriter) => {
  const { type } = op.result;
  if (!spansRows(op, type)) return NO_MATCH;
  const [mask, others] = [rowsOf(rewriter, op.mask), rowsOf(rewriter, op.pass_thru)];
  const rowAt = (row: number): Value =>
    rewriter.value(vector.MaskedLoadOp, {
      ...rowAccess(rewriter, op, type, row),
      mask: mask(row),
      pass_thru: others(row),
    });
  rewriter.replace(op, fromRows(rewriter, type, rowAt));
});

const unrollMaskedStore = rewritePattern(vector.MaskedStoreOp, (op, rewriter) => {
  const { type } = op.valueToStore;
  if (!spansRows(op, type)) return NO_MATCH;
  const [mask, rows] = [rowsOf(rewriter, op.mask), rowsOf(rewriter, op.valueToStore)];
  for (let row = 0; row < rowCount(type); row++)
    rewriter.create(vector.MaskedStoreOp, {
      ...rowAccess(rewriter, op, type, row),
      mask: mask(row),
      valueToStore: rows(row),
    });
  rewriter.erase(op);
});

const unrollGather = rewritePattern(vector.GatherOp, (op, rewriter) => {
  const {
    base,
    offsets,
    alignment,
    result: { type },
  } = op;
  if (type.rank === 1) return NO_MATCH;
  const [indices, mask, others] = [op.indices, op.mask, op.pass_thru].map((operand) => rowsOf(rewriter, operand));
  const rowAt = (row: number): Value =>
    rewriter.value(vector.GatherOp, {
      base,
      offsets,
      alignment,
      indices: indices(row),
      mask: mask(row),
      pass_thru: others(row),
    });
  rewriter.replace(op, fromRows(rewriter, type, rowAt));
});

const unrollScatter = rewritePattern(vector.ScatterOp, (op, rewriter) => {
  const {
    base,
    offsets,
    alignment,
    valueToStore: { type },
  } = op;
  if (type.rank === 1 || !vector.isOnBuffer(op)) return NO_MATCH;
  const [indices, mask, rows] = [op.indices, op.mask, op.valueToStore].map((operand) => rowsOf(rewriter, operand));
  for (let row = 0; row < rowCount(type); row++)
    rewriter.create(vector.ScatterOp, {
      base,
      offsets,
      alignment,
      indices: indices(row),
      mask: mask(row),
      valueToStore: rows(row),
    });
  rewriter.erase(op);
});

function flatten(b: Builder, source: Value<VectorType>): Value {
  return reshape(b, source, source.type.with({ shape: [source.type.elementCount] }));
}

const flattenExpand = rewritePattern(vector.ExpandLoadOp, (op, rewriter) => {
  const { base, indices, alignment, mask, pass_thru, result } = op;
  if (result.type.rank === 1) return NO_MATCH;
  const flat = rewriter.value(vector.ExpandLoadOp, {
    base,
    indices,
    alignment,
    mask: flatten(rewriter, mask),
    pass_thru: flatten(rewriter, pass_thru),
  });
  rewriter.replace(op, reshape(rewriter, flat, result.type));
});

const flattenCompress = rewritePattern(vector.CompressStoreOp, (op, rewriter) => {
  const { base, indices, alignment, mask, valueToStore } = op;
  if (mask.type.rank === 1) return NO_MATCH;
  rewriter.replaceWithNew(op, vector.CompressStoreOp, {
    base,
    indices,
    alignment,
    mask: flatten(rewriter, mask),
    valueToStore: flatten(rewriter, valueToStore),
  });
});

/** LLVM takes a vector in memory to be aligned to its size, but a buffer of scalars that is viewed as vectors need not be. */
function alignToScalars(access: { alignment: number | undefined }, view: Value): MatchResult {
  const scalar = vector.TypeCastOp.producerOf(view)?.memref.type.elementType;
  if (access.alignment !== undefined || !scalar || scalar instanceof VectorType) return NO_MATCH;
  access.alignment = 1;
}

/** Leaves accesses to one row, or to one element of a memref of vectors. */
export const accessPatterns: readonly RewritePattern[] = [
  unrollLoad,
  unrollStore,
  unrollMaskedLoad,
  unrollMaskedStore,
  unrollGather,
  unrollScatter,
  flattenExpand,
  flattenCompress,
  rewritePattern(memref.LoadOp, (load) => alignToScalars(load, load.memref)),
  rewritePattern(memref.StoreOp, (store) => alignToScalars(store, store.memref)),
  rewritePattern(vector.LoadOp, (load) => alignToScalars(load, load.base)),
  rewritePattern(vector.StoreOp, (store) => alignToScalars(store, store.base)),
];
