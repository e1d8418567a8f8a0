// An access must stay inside the shape of its own memref.
import * as affine from "../../../dialects/affine/index.ts";
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  DenseElementsAttr,
  type MemRefType,
  type Operation,
  type Shape,
  tabulate,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { expandAffineMap } from "../../expand/affine/expand-expr.ts";
import { reshape } from "../../expand/vector/rows.ts";
import { type Checker, message, type Rule, rule } from "../checker.ts";

interface Address {
  readonly base: Value<MemRefType>;
  readonly indices: readonly Mixed[];
}

/** The block of elements that a vector access covers. */
interface Tile extends Address {
  /** For each dimension of the memref, the number of elements along it. */
  readonly extents: Shape;
  /** For each dimension of the memref, whether the lanes past its end are left out. */
  readonly isClipped?: readonly boolean[];
  /** Has a lane for each element, in row-major order. */
  readonly mask?: Value<VectorType>;
}

function checkElement({ base, indices }: Address, c: Checker): void {
  const sizes = c.sizes(base);
  const complaint = message`index ${indices} is outside ${base.type} of shape ${sizes}`;
  c.require("out_of_bounds", c.isInside(indices, sizes), complaint, base);
}

/** Unless `isIdle`, everything from `first` to `last` must be inside. */
function checkRange(c: Checker, base: Value<MemRefType>, first: Mixed[], last: Mixed[], isIdle: Value | boolean): void {
  const sizes = c.sizes(base);
  const condition = c.any([isIdle, c.all([c.isInside(first, sizes), c.isInside(last, sizes)])]);
  const complaint = message`indices ${first} to ${last} reach outside ${base.type} of shape ${sizes}`;
  c.require("out_of_bounds", condition, complaint, base);
}

/** Computes on one row with a lane for each of a mask's. */
class Lanes {
  private readonly type: VectorType;
  private mask: Value;

  constructor(
    private readonly c: Checker,
    mask: Value<VectorType>,
  ) {
    this.type = VectorType.get([mask.type.elementCount], c.b.context.i64);
    this.mask = this.flatten(mask);
  }

  flatten(source: Value<VectorType>): Value {
    return reshape(this.c.b, source, this.type.with({ elementType: source.type.elementType }));
  }

  /** Gather's indices are signed. */
  widen(source: Value<VectorType>): Value {
    const { b } = this.c;
    const row = this.flatten(source);
    if (row.type === this.type) return row;
    const cast = source.type.elementType === b.context.index ? arith.IndexCastOp : arith.ExtSIOp;
    return b.value(cast, { in: row, out: this.type });
  }

  /** Each lane's position along one dimension of a tile. */
  coordinates(extents: Shape, dim: number): Value {
    const bits = tabulate(this.type.elementCount, (lane) => BigInt(vector.positionAt(extents, lane)[dim]));
    return this.c.b.value(arith.ConstantOp, { value: DenseElementsAttr.fromBits(this.type, bits) });
  }

  /** Turns off the lanes in which `row` is not below `limit`. */
  clip(row: Value, limit: Mixed): void {
    const { b } = this.c;
    const source = b.value(arith.IndexCastOp, { in: this.c.value(limit), out: b.context.i64 });
    const rhs = b.value(vector.BroadcastOp, { source, vector: this.type });
    this.mask = b.value(arith.AndIOp, {
      lhs: this.mask,
      rhs: b.value(arith.CmpIOp, { predicate: "slt", lhs: row, rhs }),
    });
  }

  private reduce(kind: vector.CombiningKind, row: Value, neutral: bigint): Value {
    const { b } = this.c;
    const false_value = arith.constant(b, this.type, neutral);
    const active = b.value(arith.SelectOp, { condition: this.mask, true_value: row, false_value });
    return b.value(arith.IndexCastOp, {
      in: b.value(vector.ReductionOp, { kind, vector: active }),
      out: b.context.index,
    });
  }

  /** The least and the greatest of the lanes that are on. */
  range(row: Value): [Value, Value] {
    return [this.reduce("minsi", row, 2n ** 63n - 1n), this.reduce("maxsi", row, -(2n ** 63n))];
  }

  /** The number of lanes that are on. */
  count(): Value {
    return this.reduce("add", arith.constant(this.c.b, this.type, 1), 0n);
  }

  isIdle(): Value | boolean {
    return this.c.compare(this.count(), "eq", 0);
  }
}

function checkTile({ base, indices, extents, isClipped = [], mask }: Tile, c: Checker): void {
  const sizes = c.sizes(base);
  // Before the start of any but its innermost dimension, a clipped transfer also gives padding.
  const innermost = extents.findLastIndex((extent, dim) => extent > 1 || isClipped[dim]);
  const isOuterClip = (dim: number): boolean => isClipped[dim] && dim < innermost;
  const ends = indices.map((index, dim) => c.add(index, extents[dim] - 1));
  const requireInside = (first: readonly Mixed[], last: readonly Mixed[], isIdle: Value | boolean): void => {
    const from = first.map((index, dim) => (isOuterClip(dim) ? c.max(index, 0) : index));
    const to = last.map((index, dim) => (isClipped[dim] ? c.min(index, c.sub(sizes[dim], 1)) : index));
    const misses = from.map((index, dim) => (isClipped[dim] ? c.compare(to[dim], "slt", index) : false));
    checkRange(c, base, from, to, c.any([isIdle, ...misses]));
  };
  if (!mask) {
    requireInside(indices, ends, false);
    return;
  }

  // The mask matters only at the edge of the memref.
  const fits = c.all([c.isInside(indices, sizes), c.isInside(ends, sizes)]);
  if (fits === true) return;
  const checkLanes = (): void => {
    const lanes = new Lanes(c, mask);
    const rows = extents.map((extent, dim) => (extent > 1 ? lanes.coordinates(extents, dim) : undefined));
    for (const [dim, row] of rows.entries())
      if (row && isClipped[dim]) lanes.clip(row, c.sub(sizes[dim], indices[dim]));
    const ranges = rows.map((row) => (row ? lanes.range(row) : [0, 0]));
    const [first, last] = [0, 1].map((side) => indices.map((index, dim) => c.add(index, ranges[dim][side])));
    requireInside(first, last, lanes.isIdle());
  };
  scf.buildIf(c.b, c.truth(fits), () => {}, checkLanes);
}

/** A load or store lies along the last dimensions, apart from those that belong to an element which is a vector. */
function checkPlain({ base, indices }: Address, type: VectorType, c: Checker, mask?: Value<VectorType>): void {
  const shape = type.shape.slice(0, type.rank - vector.shapeOf(base.type.elementType).length);
  const extents = indices.map((_, dim) => shape[dim - indices.length + shape.length] ?? 1);
  checkTile({ base, indices, extents, mask }, c);
}

/** The mask that `op` has from a `vector.mask` around it, with its own. */
function maskOf(op: Operation, own: Value<VectorType> | undefined): Value<VectorType> | undefined {
  return vector.MaskOp.match(op.parentOp)?.mask ?? own;
}

function checkTransfer(transfer: vector.Transfer, type: VectorType, c: Checker): void {
  if (!vector.isOnBuffer(transfer)) return;
  const { op, base, indices, permutation_map, in_bounds, mask } = transfer;
  const dims = vector.transferDims(permutation_map);
  const along = indices.map((_, dim) => dims.indexOf(dim));
  const extents = along.map((position) => type.shape[position] ?? 1);
  // A whole element of a memref of vectors is always accessed.
  if (base.type.elementType === type) {
    checkElement(transfer, c);
    return;
  }
  const isClipped = along.map((position) => position >= 0 && !in_bounds[position]);
  checkTile({ base, indices, extents, isClipped, mask: maskOf(op, mask) }, c);
}

/** Distances count along the last dimension. Without gaps between the rows, they may run on into other rows. */
function checkDistances({ base, indices }: Address, [low, high]: readonly Mixed[], lanes: Lanes, c: Checker): void {
  if (indices.length === 1 || (indices.length > 1 && !memref.hasIdentityLayout(base.type))) {
    const [first, last] = [low, high].map((distance) => indices.with(-1, c.add(indices[indices.length - 1], distance)));
    checkRange(c, base, first, last, lanes.isIdle());
    return;
  }
  const sizes = c.sizes(base);
  const [start, length] = [c.linearize(indices, sizes), c.product(sizes)];
  const isInside = c.isInside([c.add(start, low), c.add(start, high)], [length, length]);
  const complaint = message`distances ${low} to ${high} from index ${indices} reach outside ${base.type} of shape ${sizes}`;
  c.require("out_of_bounds", c.any([lanes.isIdle(), isInside]), complaint, base);
}

function checkScattered(
  access: { op: Operation; base: Value; offsets: readonly Value[] } & Record<"indices" | "mask", Value<VectorType>>,
  c: Checker,
): void {
  if (!vector.isOnBuffer(access)) return;
  const lanes = new Lanes(c, maskOf(access.op, access.mask) ?? access.mask);
  checkDistances({ base: access.base, indices: access.offsets }, lanes.range(lanes.widen(access.indices)), lanes, c);
}

function checkCompressed({ base, indices, mask }: Address & { mask: Value<VectorType> }, c: Checker): void {
  const lanes = new Lanes(c, mask);
  const last = indices.map((index, dim) =>
    dim === indices.length - 1 ? c.add(index, c.sub(lanes.count(), 1)) : index,
  );
  checkRange(c, base, [...indices], last, lanes.isIdle());
}

function addressOf({ memref: base, map, indices: operands }: affine.AffineAccess, c: Checker): Address {
  return { base, indices: expandAffineMap(c.b, { map, operands }) };
}

function checkScalar(
  { memref: base, indices }: { memref: Value<MemRefType>; indices: readonly Value[] },
  c: Checker,
): void {
  checkElement({ base, indices }, c);
}

/** The rules for the ops that read or write elements by index. */
export function accessRules(): Rule[] {
  return [
    rule(memref.LoadOp, checkScalar),
    rule(memref.StoreOp, checkScalar),
    rule(memref.AtomicRMWOp, checkScalar),
    rule(memref.GenericAtomicRMWOp, checkScalar),
    rule(affine.AffineLoadOp, (load, c) => checkElement(addressOf(load, c), c)),
    rule(affine.AffineStoreOp, (store, c) => checkElement(addressOf(store, c), c)),
    rule(affine.AffineVectorLoadOp, (load, c) => checkPlain(addressOf(load, c), load.result.type, c)),
    rule(affine.AffineVectorStoreOp, (store, c) => checkPlain(addressOf(store, c), store.value.type, c)),
    rule(vector.LoadOp, (load, c) => checkPlain(load, load.result.type, c)),
    rule(vector.StoreOp, (store, c) => checkPlain(store, store.valueToStore.type, c)),
    rule(vector.MaskedLoadOp, (load, c) => checkPlain(load, load.mask.type, c, load.mask)),
    rule(vector.MaskedStoreOp, (store, c) => checkPlain(store, store.mask.type, c, store.mask)),
    rule(vector.TransferReadOp, (read, c) => checkTransfer(read, read.vector.type, c)),
    rule(vector.TransferWriteOp, (write, c) => checkTransfer(write, write.valueToStore.type, c)),
    rule(vector.GatherOp, checkScattered),
    rule(vector.ScatterOp, checkScattered),
    rule(vector.ExpandLoadOp, checkCompressed),
    rule(vector.CompressStoreOp, checkCompressed),
  ];
}
