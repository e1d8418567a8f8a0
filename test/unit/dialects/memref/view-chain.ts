// A chain of views, kept twice over: as IR, and as the plain list of the elements that it shows.
import * as arith from "../../../../src/dialects/arith/index.ts";
import * as memref from "../../../../src/dialects/memref/index.ts";
import type { Mixed } from "../../../../src/dialects/mixed-values.ts";
import { AffineMap, type Builder, DYNAMIC, MemRefType, type Value } from "../../../../src/ir/index.ts";

/** Gives a number from zero up to, but without, `bound`. */
export type Dice = (bound: number) => number;

interface Element {
  readonly address: number;
  readonly value: number;
}

const product = (sizes: readonly number[]) => sizes.reduce((a, b) => a * b, 1);

function allIndices(shape: readonly number[]): number[][] {
  return shape.reduce<number[][]>(
    (heads, size) => heads.flatMap((head) => Array.from({ length: size }, (_, i) => [...head, i])),
    [[]],
  );
}

export class ViewChain {
  shape: readonly number[];
  /** In row-major order. The buffer starts with each element's position as its value. */
  elements: readonly Element[];

  constructor(
    private readonly b: Builder,
    private readonly roll: Dice,
    public view: Value<MemRefType>,
    /** Zero, but not to the compiler. */
    private readonly zero: Value,
  ) {
    this.shape = view.type.shape;
    this.elements = allIndices(this.shape).map((_, i) => ({ address: i, value: i }));
  }

  /** A number as itself, as a constant op, or as a value that only the running code knows. */
  private spell(number: number): Mixed {
    const form = this.roll(4);
    if (form < 2) return number;
    const lhs = arith.constantIndex(this.b, number);
    return form === 2 ? lhs : this.b.value(arith.AddIOp, { lhs, rhs: this.zero });
  }

  private select(shape: readonly number[], sourceOf: (indices: number[]) => number[]) {
    const position = (indices: number[]) => indices.reduce((sum, index, dim) => sum * this.shape[dim] + index, 0);
    this.elements = allIndices(shape).map((indices) => this.elements[position(sourceOf(indices))]);
    this.shape = shape;
  }

  subview() {
    const strides = this.shape.map(() => [1, 1, 1, 2, -1, -2, 0][this.roll(7)]);
    const offsets = this.shape.map((size, dim) =>
      strides[dim] < 0 ? size - 1 - this.roll(Math.ceil(size / 3)) : this.roll(Math.ceil(size / 3)),
    );
    const sizes = this.shape.map((size, dim) => {
      const room = strides[dim] < 0 ? offsets[dim] : size - 1 - offsets[dim];
      const most = strides[dim] === 0 ? 3 : Math.floor(room / Math.abs(strides[dim])) + 1;
      return this.roll(2) ? most : 1 + this.roll(most);
    });
    const [o, s, t] = [offsets, sizes, strides].map((list) => list.map((entry) => this.spell(entry)));
    const slice = { offsets: o, sizes: s, strides: t };
    const dropped = s.map((size) => size === 1 && this.roll(2) === 0);
    const result = memref.withoutDims(memref.inferSubViewType(this.view.type, slice), dropped);
    this.view = this.b.value(memref.SubViewOp, { source: this.view, result, ...memref.sliceParts(slice) });
    this.select(sizes, (indices) => indices.map((index, dim) => offsets[dim] + index * strides[dim]));
    this.shape = memref.keptDims(sizes, dropped);
  }

  transpose() {
    const pool = this.shape.map((_, dim) => dim);
    const order = this.shape.map(() => pool.splice(this.roll(pool.length), 1)[0]);
    const permutation = AffineMap.ofDims(order.length, order);
    const result = memref.inferTransposedType(this.view.type, permutation);
    this.view = this.b.value(memref.TransposeOp, { in: this.view, permutation, result });
    this.select(
      order.map((dim) => this.shape[dim]),
      (indices) => order.map((_, dim) => indices[order.indexOf(dim)]),
    );
  }

  expand() {
    if (this.shape.length > 3) return;
    const parts = this.shape.map((size) => {
      const factor = 1 + this.roll(4);
      return size % factor === 0 ? [size / factor, factor] : [size];
    });
    const sizes = parts.flatMap((part, dim) => {
      if (!this.view.type.isDynamicDim(dim)) return part;
      const unknown = this.roll(part.length);
      return part.map((size, i) =>
        i === unknown ? memref.materializeIndex(this.b, this.spell(size)) : this.spell(size),
      );
    });
    let next = 0;
    this.view = memref.expandShape(
      this.b,
      this.view,
      parts.map((part) => part.map(() => next++)),
      sizes,
    );
    this.shape = parts.flat();
  }

  collapse() {
    const groups: number[][] = [];
    for (const dim of this.shape.keys()) {
      if (dim > 0 && this.roll(2)) groups[groups.length - 1].push(dim);
      else groups.push([dim]);
    }
    const shape = groups.map((group) => product(group.map((dim) => this.shape[dim])));
    const evenlySpaced = shape.every((size, dim) => {
      const step = product(shape.slice(dim + 1));
      const distance = (i: number) => this.elements[i * step].address - this.elements[0].address;
      return allIndices([size]).every(([i]) => i === 0 || distance(i) === i * distance(1));
    });
    const result = memref.inferCollapsedType(this.view.type, groups);
    if (!evenlySpaced || !result) return;
    this.view = this.b.value(memref.CollapseShapeOp, { src: this.view, reassociation: groups, result });
    this.shape = shape;
  }

  cast() {
    const { type } = this.view;
    const forget = (extent: number) => (this.roll(2) ? DYNAMIC : extent);
    const shape = this.shape.map(forget);
    const { strides, offset } = memref.stridesAndOffset(type);
    const dest = this.roll(2)
      ? type.with({ shape })
      : memref.stridedLike(type, shape, { strides: strides.map(forget), offset: forget(offset) });
    const cast = this.b.value(memref.CastOp, { source: this.view, dest });
    if (cast.is(MemRefType)) this.view = cast;
  }

  copy() {
    const sizes = this.shape.map((size, dim) =>
      this.view.type.isDynamicDim(dim) ? memref.dimValue(this.b, this.view, dim) : size,
    );
    const dynamicSizes = sizes.filter((size) => typeof size !== "number");
    const target = this.b.value(memref.AllocaOp, { memref: this.view.type.with({ layout: undefined }), dynamicSizes });
    this.b.create(memref.CopyOp, { source: this.view, target });
    this.view = target;
    this.elements = this.elements.map(({ value }, address) => ({ address, value }));
  }
}
