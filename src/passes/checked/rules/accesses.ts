// An access must stay inside the shape of its own memref.
import * as affine from "../../../dialects/affine/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import type { MemRefType, Operation, Shape, Value, VectorType } from "../../../ir/index.ts";
import { expandAffineMap } from "../../expand/affine/expand-expr.ts";
import { type Checker, message, type Rule, rule } from "../checker.ts";
import { Lanes } from "./lanes.ts";

interface Address {
  readonly base: Value<MemRefType>;
  readonly indices: readonly Mixed[];
}

/** The block of elements that a vector access covers. */
interface Tile extends Address {
  /** For each dimension of the memref, the number of elements along it. */
  readonly extents: Shape;
  /** For each dimension of the memref, whether the lanes outside it are left out. */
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

function checkTile({ base, indices, extents, isClipped = [], mask }: Tile, c: Checker): void {
  const sizes = c.sizes(base);
  const ends = indices.map((index, dim) => c.add(index, extents[dim] - 1));
  const requireInside = (first: readonly Mixed[], last: readonly Mixed[], isIdle: Value | boolean): void => {
    const from = first.map((index, dim) => (isClipped[dim] ? c.max(index, 0) : index));
    const to = last.map((index, dim) => (isClipped[dim] ? c.min(index, c.sub(sizes[dim], 1)) : index));
    const misses = from.map((index, dim) => (isClipped[dim] ? c.holds(to[dim], "slt", index) : false));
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
    for (const [dim, row] of rows.entries()) if (row && isClipped[dim]) lanes.clip(row, indices[dim], sizes[dim]);
    const ranges = rows.map((row) => (row ? lanes.range(row) : [0, 0]));
    const [first, last] = [0, 1].map((side) => indices.map((index, dim) => c.add(index, ranges[dim][side])));
    requireInside(first, last, lanes.isIdle());
  };
  scf.buildIf(c.builder, c.truth(fits), () => {}, checkLanes);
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
  const isClipped = along.map((position) => position >= 0 && !in_bounds[position]);
  if (!isClipped.every(Boolean)) checkTile({ base, indices, extents, isClipped, mask: maskOf(op, mask) }, c);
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
  return { base, indices: expandAffineMap(c.builder, { map, operands }) };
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
