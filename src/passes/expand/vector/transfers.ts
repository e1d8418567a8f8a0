// Lowers transfers to ones that move a single row and stay in bounds. Bounds checks become masks, so no branch is needed:
//
//   transfer_read %m[%i, %j] : vector<2x4xf32>   ->   %tail = create_mask (dim(%m, 1) - %j) and not create_mask (-%j)
//                                                     transfer_read %m[%i + 0, %j], (%i + 0 < dim(%m, 0) ? %tail : none)
//                                                     transfer_read %m[%i + 1, %j], (%i + 1 < dim(%m, 0) ? %tail : none)
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  AffineMap,
  type Builder,
  constantInteger,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  type Value,
  type VectorType,
} from "../../../ir/index.ts";
import { Emitter } from "../arith/emitter.ts";
import { advance } from "./accesses.ts";
import { elementTransferPatterns } from "./element-transfers.ts";
import { fromView, transpose, viewOfTile } from "./lanes.ts";
import { maskIf } from "./masks.ts";
import { type BufferAllocator, withRowBuffers } from "./row-loops.ts";
import { asVector, fromRows, leadingShape, rowCount, rowsOf, rowType } from "./rows.ts";

/** Whether a transfer moves at most one row of scalars, without broadcasts or bounds checks. */
export function isRowTransfer({ base, permutation_map, in_bounds }: vector.Transfer, type: VectorType): boolean {
  const isPlain = !in_bounds.includes(false) && !vector.transferDims(permutation_map).includes(undefined);
  return isPlain && type.rank < 2 && base.type.elementType === type.elementType;
}

/** Whether `index` is a constant, or the counter of a loop from a constant, that is not negative. */
function isNeverNegative(index: Value): boolean {
  const loop = !index.definingOp && index.index === 0 ? scf.ForOp.match(index.block?.parentOp) : undefined;
  return (constantInteger(loop && !loop.unsignedCmp ? loop.lowerBound : index) ?? -1n) >= 0n;
}

/** The lanes of a row from `start` on that lie in `[0, size)`. If `size - start` overflows, none does, and none is set. */
function lanesInside(b: Builder, result: VectorType, start: Value, size: Value): Value {
  const lanesBelow = (lhs: Value): Value =>
    b.value(vector.CreateMaskOp, { operands: [b.folded(arith.SubIOp, { lhs, rhs: start })], result });
  const beforeEnd = lanesBelow(size);
  if (isNeverNegative(start)) return beforeEnd;
  return new Emitter(b).select(lanesBelow(arith.constantIndex(b, 0)), 0, beforeEnd);
}

/** The builder arguments that say where a row lies. */
type RowAddress = Omit<vector.Transfer, "op" | "mask"> & { readonly mask: Value | undefined };

/** The part of a memref that a transfer touches: its vector without broadcasts, in the order of the memref's dimensions. */
class Tile {
  /** The dimension of the transfer's vector that each dimension of the tile is. */
  readonly order: readonly number[];
  readonly type: VectorType;
  /** The dimension of the memref that each dimension of the tile runs along. */
  private readonly dims: readonly number[];
  /** The size of the memref along each dimension that may run out of bounds. */
  private readonly limits: readonly (Value | undefined)[];
  /** The lanes of a row that are in bounds, unless all are. */
  private readonly tail: Value | undefined;

  constructor(
    private readonly b: Builder,
    private readonly transfer: vector.OnBuffer<vector.Transfer>,
    whole: VectorType,
  ) {
    const { base, indices, permutation_map } = transfer;
    this.order = vector.dimsInMemoryOrder(permutation_map);
    this.type = whole.with({ shape: this.order.map((dim) => whole.shape[dim]) });
    this.dims = vector
      .transferDims(permutation_map)
      .filter((dim) => dim !== undefined)
      .sort((a, b) => a - b);
    const inBounds = vector.knownInBounds(transfer, whole);
    this.limits = this.dims.map((dim, i) =>
      inBounds[this.order[i]] ? undefined : memref.materializeIndex(b, memref.mixedSize(b, base, dim)),
    );
    const limit = this.limits.at(-1);
    this.tail = limit && lanesInside(b, this.maskType, indices[this.dims[this.dims.length - 1]], limit);
  }

  /** The type that moves at once: a row, or the whole of a 0-D tile. */
  get unitType(): VectorType {
    return this.type.with({ shape: this.type.shape.slice(-1) });
  }

  private get maskType(): VectorType {
    return rowType(this.type).with({ elementType: this.b.context.i1 });
  }

  /** Where the row at `position` lies. `given` is that row of the transfer's own mask. */
  address(position: readonly Mixed[], given: Value | undefined): RowAddress {
    const {
      b,
      dims,
      tail,
      transfer: { base, indices: origin },
    } = this;
    const indices = origin.map((index, dim) => advance(b, index, position[dims.indexOf(dim)] ?? 0));
    const conditions = this.limits
      .slice(0, -1)
      .flatMap((rhs, i) => (rhs ? b.folded(arith.CmpIOp, { predicate: "ult", lhs: indices[dims[i]], rhs }) : []));
    const lanes = given && tail ? b.value(arith.AndIOp, { lhs: given, rhs: tail }) : (given ?? tail);
    const mask = conditions.length > 0 ? maskIf(b, conditions, lanes ?? arith.constant(b, this.maskType, 1)) : lanes;
    const along = dims.slice(-1);
    return {
      base,
      indices,
      mask,
      permutation_map: AffineMap.ofDims(origin.length, along),
      in_bounds: along.map(() => true),
    };
  }

  /** Gives the address of each row by its number. */
  unrolled(): (row: number) => RowAddress {
    const { mask } = this.transfer;
    const maskAt = mask && rowsOf(this.b, mask);
    return (row) => this.address(vector.positionAt(leadingShape(this.type), row), maskAt?.(row));
  }

  /** Builds a loop nest over the rows. */
  loop(allocate: BufferAllocator, body: (address: RowAddress, position: readonly Value[]) => void): void {
    const {
      b,
      transfer: { mask },
    } = this;
    const masks = mask && allocate(mask.type).store(mask);
    const ranges = leadingShape(this.type).map((size) => scf.countTo(b, size));
    scf.buildLoopNest(b, ranges, (position) => {
      body(this.address(position, masks?.load(position)), position);
    });
  }
}

function needsTiling(transfer: vector.Transfer, type: VectorType): boolean {
  return transfer.base.type.elementType === type.elementType && !isRowTransfer(transfer, type);
}

/** Leaves transfers for which `isRowTransfer` holds. Those with more than `mostUnrolledRows` become `scf` loops. */
export function transferPatterns(mostUnrolledRows: number): readonly RewritePattern[] {
  const lowerRead = rewritePattern(vector.TransferReadOp, (op, rewriter) => {
    const {
      padding,
      vector: { type },
    } = op;
    if (!vector.isOnBuffer(op) || !needsTiling(op, type)) return NO_MATCH;
    const tile = new Tile(rewriter, op, type);
    const read = (address: RowAddress): Value =>
      rewriter.value(vector.TransferReadOp, { ...address, padding, vector: tile.unitType });
    const unroll = (): Value => {
      const addressOf = tile.unrolled();
      return tile.type.rank === 0 ? read(addressOf(0)) : fromRows(rewriter, tile.type, (row) => read(addressOf(row)));
    };
    const loop = (allocate: BufferAllocator): Value[] => {
      const buffer = allocate(tile.type);
      tile.loop(allocate, (address, position) => buffer.store(read(address), position));
      return [buffer.load()];
    };
    const loaded = rowCount(tile.type) > mostUnrolledRows ? withRowBuffers(rewriter, op.op, loop)[0] : unroll();
    const isArranged = type.shape.every((_, dim) => tile.order[dim] === dim);
    rewriter.replace(
      op,
      isArranged ? loaded : fromView(rewriter, asVector(loaded), viewOfTile(tile.type, op.permutation_map, type)),
    );
  });

  const lowerWrite = rewritePattern(vector.TransferWriteOp, (op, rewriter) => {
    const value = op.valueToStore;
    if (!vector.isOnBuffer(op) || !needsTiling(op, value.type)) return NO_MATCH;
    const tile = new Tile(rewriter, op, value.type);
    const arranged = transpose(rewriter, value, tile.order);
    const write = (address: RowAddress, valueToStore: Value): void =>
      void rewriter.create(vector.TransferWriteOp, { ...address, valueToStore });
    if (rowCount(tile.type) > mostUnrolledRows) {
      withRowBuffers(rewriter, op.op, (allocate) => {
        const buffer = allocate(tile.type).store(arranged);
        tile.loop(allocate, (address, position) => write(address, buffer.load(position)));
        return [];
      });
    } else {
      const [addressOf, rows] = [tile.unrolled(), rowsOf(rewriter, arranged)];
      for (let row = 0; row < rowCount(tile.type); row++) write(addressOf(row), rows(row));
    }
    rewriter.erase(op);
  });

  return [lowerRead, lowerWrite, ...elementTransferPatterns];
}
