// The two views that are given by offsets, sizes and strides.
import {
  anyMemRef,
  DYNAMIC,
  defineOp,
  formatExtent,
  i64ArrayAttr,
  index,
  type MemRefType,
  type Shape,
  Trait,
  type Value,
  type Verdict,
  type ViewOf,
  variadic,
} from "../../../ir/index.ts";
import { checkMixedList, DynamicIndexList, mergeMixed, splitMixed } from "../../mixed-values.ts";
import { checkSameStorage, stridedLike, stridedMemRef, stridesAndOffset } from "../types/layouts.ts";
import { droppedDimsOf, inferSubViewType, rankReductionMask, type Slice, withoutDims } from "../types/subview.ts";

/** A slice as an op stores it. */
export interface SliceParts extends Slice<Value> {
  readonly static_offsets: readonly number[];
  readonly static_sizes: readonly number[];
  readonly static_strides: readonly number[];
}

/** The offsets, sizes and strides of a subview or reinterpret_cast, as mixed lists. */
export function sliceOf(op: SliceParts): Slice {
  return {
    offsets: mergeMixed(op.static_offsets, op.offsets),
    sizes: mergeMixed(op.static_sizes, op.sizes),
    strides: mergeMixed(op.static_strides, op.strides),
  };
}

/** The builder arguments for a slice: `b.value(SubViewOp, { source, result, ...sliceParts(slice) })`. */
export function sliceParts(slice: Slice): SliceParts {
  const [offsets, sizes, strides] = [slice.offsets, slice.sizes, slice.strides].map((list) => splitMixed(list));
  return {
    offsets: offsets.dynamics,
    sizes: sizes.dynamics,
    strides: strides.dynamics,
    static_offsets: offsets.statics,
    static_sizes: sizes.statics,
    static_strides: strides.statics,
  };
}

function checkSlice(op: SliceParts, offsetCount: number, rank: number): Verdict {
  const negative = (noun: string, list: readonly number[]): Verdict => {
    const entry = list.find((each) => each < 0 && each !== DYNAMIC);
    return entry === undefined ? undefined : `cannot have the negative ${noun} ${entry}`;
  };
  return (
    checkMixedList("offset", { statics: op.static_offsets, dynamics: op.offsets }, offsetCount) ??
    checkMixedList("size", { statics: op.static_sizes, dynamics: op.sizes }, rank) ??
    checkMixedList("stride", { statics: op.static_strides, dynamics: op.strides }, rank) ??
    negative("offset", op.static_offsets) ??
    negative("size", op.static_sizes)
  );
}

/** What is wrong, if the constants of a slice show that it reaches past the end of `shape`. */
export function checkInBounds(shape: Shape, { offsets, sizes, strides }: Slice): string | undefined {
  for (const [dim, extent] of shape.entries()) {
    const [first, size, stride] = [offsets[dim], sizes[dim], strides[dim]];
    if (extent === DYNAMIC || typeof first !== "number") continue;
    const last = typeof size === "number" && typeof stride === "number" ? first + (size - 1) * stride : first;
    const reach = Math.max(first, last);
    if (reach >= extent) return `reaches index ${reach} of dimension ${dim}, whose size is ${extent}`;
  }
  return undefined;
}

function checkSubViewType(full: MemRefType, declared: MemRefType): Verdict {
  const differs = (part: string): string =>
    `gives ${full}, which may lose dimensions of size 1, but ${declared} has ${part}`;
  if (!rankReductionMask(full.shape, declared.shape)) return differs("other sizes");
  if (stridesAndOffset(full).offset !== stridesAndOffset(declared).offset) return differs("another offset");
  return droppedDimsOf(full, declared) ? undefined : differs("other strides");
}

const lists = { offsets: variadic(index), sizes: variadic(index), strides: variadic(index) };
const slicing = {
  results: { result: stridedMemRef },
  properties: { static_offsets: i64ArrayAttr, static_sizes: i64ArrayAttr, static_strides: i64ArrayAttr },
  traits: Trait.Pure,
  directives: { DynamicIndexList },
};

export const SubViewOp = defineOp("memref.subview", {
  summary: "Views a regularly spaced part of a memref, and may drop dimensions of size 1.",
  operands: { source: stridedMemRef, ...lists },
  ...slicing,
  format:
    "$source `` custom<DynamicIndexList>($offsets, $static_offsets) custom<DynamicIndexList>($sizes, $static_sizes) " +
    "custom<DynamicIndexList>($strides, $static_strides) attr-dict `:` type($source) `to` type($result)",
  resultNames: () => "subview",
  verifySignature(subview) {
    const [from, to] = [subview.source.type, subview.result.type];
    const fault = checkSlice(subview, from.rank, from.rank) ?? checkSameStorage(from, to);
    if (fault) return fault;
    const slice = sliceOf(subview);
    return checkSubViewType(inferSubViewType(from, slice), to) ?? checkInBounds(from.shape, slice);
  },
});

/** For each dimension of a subview's source, whether the result lacks it. */
export function droppedDims(subview: ViewOf<typeof SubViewOp>): boolean[] {
  const { source, result } = subview;
  if (source.type.rank === result.type.rank) return source.type.shape.map(() => false);
  const full = inferSubViewType(source.type, sliceOf(subview));
  // Where the result's strides leave a choice, MLIR goes by those of the source.
  const preferred = droppedDimsOf(stridedLike(full, full.shape, stridesAndOffset(source.type)), result.type);
  if (preferred && withoutDims(full, preferred) === result.type) return preferred;
  const dropped = droppedDimsOf(full, result.type);
  if (!dropped) throw new TypeError(`${result.type} is not a reduction of ${full}`);
  return dropped;
}

export const ReinterpretCastOp = defineOp("memref.reinterpret_cast", {
  summary: "Views a memref's buffer with a new offset, sizes and strides, which count from the start of that buffer.",
  operands: { source: anyMemRef, ...lists },
  ...slicing,
  format:
    "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets) " +
    "`` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes) " +
    "`` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides) " +
    "attr-dict `:` type($source) `to` type($result)",
  resultNames: () => "reinterpret_cast",
  verifySignature(cast) {
    const { type } = cast.result;
    const { strides, offset } = stridesAndOffset(type);
    const compare = (noun: string, given: readonly number[], declared: readonly number[]): Verdict => {
      const i = declared.findIndex((extent, position) => extent !== DYNAMIC && extent !== given[position]);
      return i < 0 ? undefined : `sets the ${noun} ${formatExtent(given[i])} where ${type} has ${declared[i]}`;
    };
    return (
      checkSlice(cast, 1, type.rank) ??
      checkSameStorage(cast.source.type, type) ??
      compare("size", cast.static_sizes, type.shape) ??
      compare("offset", cast.static_offsets, [offset]) ??
      compare("stride", cast.static_strides, strides)
    );
  },
});
