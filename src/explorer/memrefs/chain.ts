// Follows a memref back to its buffer, and then works out each view on the way, by the rules that the lowering uses.
import * as memref from "../../dialects/memref/index.ts";
import { mergeMixed } from "../../dialects/mixed-values.ts";
import {
  DYNAMIC,
  isMemRefType,
  MemRefType,
  type Operation,
  productOf,
  sameElements,
  type Value,
} from "../../ir/index.ts";
import { type ExtentArithmetic, extentOf } from "../../passes/analysis/views/extent.ts";
import { layoutOfView, narrowedTo, onNumbers, packedDimensions } from "../../passes/analysis/views/layout.ts";
import { sizeOf } from "../../target/index.ts";
import type { SourceMap } from "../compiler/source-map.ts";
import type { Descriptor, Unknown, View, ViewQuery } from "../protocol.ts";
import { Indices } from "./indices.ts";

/** What to take for numbers that nobody has given. */
export interface Guesses {
  /** A size of a buffer. */
  readonly whole: number;
  /** An offset, and a size, of a view. */
  readonly offset: number;
  readonly part: number;
}

/** Says why a memref has no descriptor to draw. */
export class Obstacle extends Error {}

const NUMBERS: ExtentArithmetic<number> = { add: (a, b) => a + b, mul: (a, b) => a * b, max: Math.max };

const VIEW_OPS: readonly unknown[] = [
  memref.SubViewOp,
  memref.ExpandShapeOp,
  memref.CollapseShapeOp,
  memref.TransposeOp,
  memref.ReinterpretCastOp,
  memref.CastOp,
  memref.MemorySpaceCastOp,
  memref.AssumeAlignmentOp,
  memref.ReshapeOp,
  memref.ViewOp,
  memref.ExtractStridedMetadataOp,
];

/** The memref that `value` is a view of. */
export function sourceOf({ definingOp: op }: Value): Value | undefined {
  return op && VIEW_OPS.includes(op.info) ? op.operand(0) : undefined;
}

function extent(descriptor: Descriptor): { start: number; end: number } {
  return descriptor.sizes.some((size) => size <= 0) ? { start: 0, end: 0 } : extentOf(NUMBERS, descriptor);
}

function packed(sizes: readonly number[]): Descriptor {
  const strides = packedDimensions(onNumbers(Number), sizes, 1).map(({ stride }) => stride);
  return { offset: 0, sizes, strides };
}

function pointersOf(op: Operation | undefined): Pick<View, "allocated" | "aligned"> {
  const alignment = op && memref.AllocOp.match(op)?.alignment;
  const aligned = alignment ? `allocated, rounded up to ${alignment} bytes` : "the same as allocated";
  switch (op?.info) {
    case memref.AllocOp:
    case memref.ReallocOp:
      return { allocated: "from malloc", aligned };
    case memref.AllocaOp:
      return { allocated: "on the stack", aligned };
    case memref.GetGlobalOp:
      return { allocated: "0xdeadbeef: never freed", aligned: `@${memref.GetGlobalOp.view(op).name}` };
    default:
      return { allocated: "what its owner frees", aligned: "where its data starts" };
  }
}

/** The views of one text, for one choice of the unknown numbers. */
export class Views {
  private readonly known = new Map<Value, View>();
  private readonly indices: Indices;

  constructor(
    private readonly map: SourceMap,
    private readonly query: Pick<ViewQuery, "target" | "given">,
    private readonly guesses: Guesses,
  ) {
    this.indices = new Indices(map, query.given, (value) => this.readDescriptor(value));
  }

  get unknowns(): readonly Unknown[] {
    return this.indices.unknowns;
  }

  /** Yields each memref from the buffer to `value`. Throws an `Obstacle` at one that cannot be drawn. */
  *chainTo(value: Value): Iterable<View> {
    const values: Value[] = [];
    for (let each: Value | undefined = value; each; each = sourceOf(each)) values.push(each);
    let source: View | undefined;
    for (const each of values.reverse()) {
      // The first ranked view of an unranked argument is the first that tells anything of it.
      if (!source && !each.is(MemRefType) && each !== value) continue;
      source = this.known.get(each) ?? this.describe(each, source);
      this.known.set(each, source);
      yield source;
    }
  }

  /** The result of `memref.dim` or of `memref.extract_strided_metadata`. */
  private readDescriptor({ definingOp: op, index }: Value): number | undefined {
    if (!op || (op.info !== memref.DimOp && op.info !== memref.ExtractStridedMetadataOp)) return undefined;
    try {
      const view = this.known.get(op.operand(0)) ?? [...this.chainTo(op.operand(0))].at(-1);
      if (op.info === memref.DimOp) return view?.sizes[this.indices.numberOf(op.operand(1), 0)];
      return view && [view.offset, ...view.sizes, ...view.strides][index - 1];
    } catch (error) {
      if (error instanceof Obstacle) return undefined;
      throw error;
    }
  }

  private sizesOf(value: Value<MemRefType>, operands: readonly Value[] | undefined, guess: number): number[] {
    const { shape } = value.type;
    if (operands)
      return mergeMixed(shape, operands).map((size) =>
        typeof size === "number" ? size : this.indices.numberOf(size, guess),
      );
    return shape.map((size, dim) => this.field(value, `sizes[${dim}]`, size, guess));
  }

  private field(value: Value, name: string, known: number, guess: number): number {
    return known === DYNAMIC ? this.indices.ask(value, `${this.map.nameOf(value)} ${name}`, guess) : known;
  }

  /** The descriptor of a memref that is no view of another. */
  private rootLayout(value: Value<MemRefType>): Descriptor {
    const { type, definingOp: op } = value;
    const allocation = op && (memref.AllocOp.match(op) ?? memref.AllocaOp.match(op));
    const sizes = this.sizesOf(value, allocation?.dynamicSizes, this.guesses.whole);
    if (!type.layout) return packed(sizes);
    const known = memref.stridesAndOffset(type);
    const strides = [...known.strides];
    for (let dim = type.rank - 1, span = 1; dim >= 0; dim--) {
      strides[dim] = this.field(value, `strides[${dim}]`, strides[dim], span);
      span = Math.max(span, Math.abs(strides[dim]) * sizes[dim]);
    }
    const before = Math.abs(extent({ offset: 0, sizes, strides }).start);
    return { offset: this.field(value, "offset", known.offset, before), sizes, strides };
  }

  private viewLayout(value: Value, op: Operation, source: View): Descriptor {
    const { offset, part } = this.guesses;
    const view = memref.SubViewOp.match(op) ?? memref.ReinterpretCastOp.match(op);
    const guessFor = (operand: Value): number =>
      view?.offsets.some((each) => each === operand)
        ? offset
        : view?.strides.some((each) => each === operand)
          ? 1
          : part;
    const math = onNumbers((operand) => this.indices.numberOf(operand, guessFor(operand)));
    const layout = layoutOfView(math, op, source);
    if (layout) return layout;
    if (!value.is(MemRefType)) throw new Obstacle(`The rank of ${this.map.nameOf(value)} is known only at run time.`);
    return packed(this.sizesOf(value, memref.ViewOp.match(op)?.sizes, part));
  }

  /** What is wrong with a view whose numbers came out as `layout`. */
  private faultOf(op: Operation, source: View, layout: Descriptor): string | undefined {
    const subview = memref.SubViewOp.match(op);
    if (subview) {
      const { offsets, sizes, strides } = memref.sliceOf(subview);
      const at = (entry: number | Value): number =>
        typeof entry === "number" ? entry : this.indices.numberOf(entry, 0);
      for (const [dim, size] of source.sizes.entries()) {
        const { start, end } = extent({
          offset: at(offsets[dim]),
          sizes: [at(sizes[dim])],
          strides: [at(strides[dim])],
        });
        if (start < 0 || end > size)
          return `It takes index ${start < 0 ? start : end - 1} of dimension ${dim} of ${source.name}, whose size is ${size}.`;
      }
    }
    const [count, wanted] = [productOf(layout.sizes), productOf(source.sizes)];
    if ((op.info === memref.ExpandShapeOp || op.info === memref.ReshapeOp) && count !== wanted)
      return `It has ${count} elements, but ${source.name} has ${wanted}.`;
    return undefined;
  }

  private describe(value: Value, source: View | undefined): View {
    const { type, definingOp: op } = value;
    const name = this.map.nameOf(value);
    if (type instanceof MemRefType && !type.strided)
      throw new Obstacle(`The layout of ${name} has no strides. Select it after the step flatten-affine-layouts.`);
    const elementSize = isMemRefType(type) ? sizeOf(type.elementType, this.query.target.dataLayout) : 1;
    const about = { name, type: String(type), maker: op?.name ?? "argument", elementSize };
    if (!op || !source) {
      if (!value.is(MemRefType))
        throw new Obstacle(`${name} is unranked: it holds a rank, and a pointer to a descriptor of that rank.`);
      const layout = this.rootLayout(value);
      const { start, end } = extent(layout);
      return checked({ ...about, ...layout, ...pointersOf(op), start: Math.min(start, 0), end });
    }
    const computed = this.viewLayout(value, op, source);
    const { offset, sizes, strides } = type instanceof MemRefType ? narrowedTo(type, computed) : computed;
    const breaksPromise =
      op.info === memref.CastOp && !sameElements(numbersOf(computed), [offset, ...sizes, ...strides]);
    const fault = breaksPromise
      ? `${source.name} does not have the numbers that this type promises.`
      : this.faultOf(op, source, computed);
    const view = { ...source, ...about, offset, sizes, strides, fault };
    const bytes = memref.ViewOp.match(op);
    return checked(bytes ? shifted(view, this.indices.numberOf(bytes.byte_shift, 0), source) : view);
  }
}

function numbersOf({ offset, sizes, strides }: Descriptor): number[] {
  return [offset, ...sizes, ...strides];
}

/** `memref.view` moves the aligned pointer, and counts its buffer in other elements. */
function shifted(view: View, bytes: number, source: View): View {
  const [start, end] = [source.start, source.end].map((position) => (position - bytes) / view.elementSize);
  return {
    ...view,
    aligned: `that of ${source.name} + ${bytes} bytes`,
    start: Math.ceil(start) + 0,
    end: Math.floor(end),
  };
}

/** `view`, with a fault if it leaves its buffer. */
function checked(view: View): View {
  const { start, end } = extent(view);
  if (![start, end * view.elementSize, ...numbersOf(view)].every(Number.isSafeInteger))
    throw new Obstacle(`The numbers of ${view.name} are too large to draw.`);
  if (view.sizes.some((size) => size < 0)) return { ...view, fault: "It has a negative size." };
  const isOutside = start < end && (start < view.start || end > view.end);
  return isOutside ? { ...view, fault: view.fault ?? "It reaches outside what is known of its buffer." } : view;
}
