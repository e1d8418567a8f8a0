// The two views that are given by offsets, sizes and strides.

import {
  anyMemRef,
  DYNAMIC,
  defineOp,
  formatExtent,
  type MemRefType,
  Trait,
  type Verdict,
  type ViewOf,
} from "../../../ir/index.ts";
import { DynamicIndexList } from "../../mixed-values.ts";
import {
  checkInBounds,
  checkSlice,
  rankReductionMask,
  SLICE_FORMAT,
  sliceOf,
  sliceOperands,
  sliceProperties,
} from "../../slices.ts";
import { checkSameStorage, stridedLike, stridedMemRef, stridesAndOffset } from "../types/layouts.ts";
import { droppedDimsOf, inferSubViewType, withoutDims } from "../types/subview.ts";

function checkSubViewType(full: MemRefType, declared: MemRefType): Verdict {
  const differs = (part: string): string =>
    `gives ${full}, which may lose dimensions of size 1, but ${declared} has ${part}`;
  if (!rankReductionMask(full.shape, declared.shape)) return differs("other sizes");
  if (stridesAndOffset(full).offset !== stridesAndOffset(declared).offset) return differs("another offset");
  return droppedDimsOf(full, declared) ? undefined : differs("other strides");
}

const slicing = {
  results: { result: stridedMemRef },
  properties: sliceProperties,
  traits: Trait.Pure,
  directives: { DynamicIndexList },
};

export const SubViewOp = defineOp("memref.subview", {
  summary: "Views a regularly spaced part of a memref, and may drop dimensions of size 1.",
  operands: { source: stridedMemRef, ...sliceOperands },
  ...slicing,
  format: `$source ${SLICE_FORMAT} attr-dict \`:\` type($source) \`to\` type($result)`,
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
  operands: { source: anyMemRef, ...sliceOperands },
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
