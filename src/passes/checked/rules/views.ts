// A view must stay inside its source. An empty one has no elements, so it may lie anywhere.
import * as checked from "../../../dialects/checked/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { type Mixed, mergeMixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { InsertionPoint, MemRefType, type Value, type ViewOf } from "../../../ir/index.ts";
import { storageOf, ViewChains } from "../../analysis/alias.ts";
import type { Condition } from "../../expand/arith/indices.ts";
import { metadataOf } from "../../expand/memref/strided-metadata.ts";
import { type Checker, message, type Rule, rule } from "../checker.ts";
import { bytesOf, endOf, reachOf } from "../extent.ts";

function isValid(c: Checker, sizes: readonly Mixed[], isInside: Condition): Condition {
  return c.all([c.noneNegative(sizes), c.any([c.isEmpty(sizes), isInside])]);
}

/** Whether `size` elements, at least one, fit in `extent`. The usual stride of 1 keeps this linear, and so hoistable. */
function sliceFits(c: Checker, offset: Mixed, size: Mixed, stride: Mixed, extent: Mixed): Condition {
  const [forwards, backwards] = ([1, -1] as const).map((way) =>
    reachOf(c, { offset, sizes: [size], strides: [stride] }, way),
  );
  return c.all([
    c.holds(offset, "ult", extent),
    c.holds(forwards, "slt", c.sub(extent, offset)),
    backwards === 0 || c.holds(backwards, "sle", offset),
  ]);
}

function checkSubView(subview: ViewOf<typeof memref.SubViewOp>, c: Checker): void {
  const { source } = subview;
  const { offsets, sizes, strides } = memref.sliceOf(subview);
  const shape = c.sizes(source);
  const fits = c.all(shape.map((extent, dim) => sliceFits(c, offsets[dim], sizes[dim], strides[dim], extent)));
  const complaint = message`subview ${offsets} ${sizes} ${strides} is outside ${source.type} of shape ${shape}`;
  c.require("bad_view", isValid(c, sizes, fits), complaint, source);
}

function checkView(
  { source, byte_shift, sizes: dynamicSizes, result: { type } }: ViewOf<typeof memref.ViewOp>,
  c: Checker,
): void {
  const sizes = mergeMixed(type.shape, dynamicSizes);
  const shape = c.sizes(source);
  const bytes = c.saturatingProduct([...sizes, c.sizeOf(type.elementType)]);
  const fits = c.all([c.holds(byte_shift, "ule", shape[0]), c.holds(bytes, "sle", c.sub(shape[0], byte_shift))]);
  const complaint = message`${type} of shape ${sizes} at byte ${byte_shift} is outside ${source.type} of shape ${shape}`;
  c.require("bad_view", isValid(c, sizes, fits), complaint, source);
}

/**
 * The bytes that a reinterpret_cast of `source` may reach, or -1 if there is no telling. Its offset counts from the
 * start of the whole buffer. Of a buffer from C or JavaScript, we know the part that we were shown, unless that is a
 * memref of rank 0, which is how a bare base pointer is passed.
 */
function capacityOf(c: Checker, source: Value): Mixed {
  const root = c.views.startOf(source);
  const isWhole = storageOf(root) !== undefined;
  const shown = root.is(MemRefType) && root.type.strided && (isWhole || root.type.rank > 0) ? bytesOf(c, root) : -1;
  if (isWhole) return shown;
  // Without a runtime, a memref that was passed in may be any part of a larger buffer.
  if (!c.setting.hasRecords) return -1;
  const recorded = c.builder.value(checked.CapacityOp, { buffer: root });
  return c.choose(c.holds(recorded, "slt", 0), shown, recorded);
}

/** The lowest offset that is known to be in the buffer. Another's memref with negative strides may reach below 0. */
function floorOf(c: Checker, source: Value): Mixed {
  const root = c.views.startOf(source);
  if (!root.is(MemRefType) || !root.type.strided || memref.hasIdentityLayout(root.type)) return 0;
  const layout = metadataOf(c.builder, root);
  return c.min(c.sub(layout.offset, reachOf(c, layout, -1)), 0);
}

/** The bytes by which `memref.view` ops have moved the aligned pointer of `source` into its buffer. */
function shiftOf(c: Checker, source: Value, shifts: ViewChains): Mixed {
  const view = (value: Value): ViewOf<typeof memref.ViewOp> | undefined =>
    memref.ViewOp.producerOf(shifts.startOf(value));
  let shift: Mixed = 0;
  for (let last = view(source); last; last = view(last.source)) shift = c.add(shift, last.byte_shift);
  return shift;
}

function checkReinterpretCast(cast: ViewOf<typeof memref.ReinterpretCastOp>, c: Checker, shifts: ViewChains): void {
  const { source, result } = cast;
  const { offsets, sizes, strides } = memref.sliceOf(cast);
  const layout = { offset: offsets[0], sizes, strides };
  const shift = shiftOf(c, source, shifts);
  const floor = floorOf(c, source);
  const whole = capacityOf(c, source);
  const capacity = shift === 0 ? whole : c.choose(c.holds(whole, "slt", 0), -1, c.sub(whole, shift));
  const fits = c.all([
    c.holds(floor, "sle", layout.offset),
    c.holds(reachOf(c, layout, -1), "ule", c.sub(layout.offset, floor)),
    c.holds(endOf(c, layout, result.type.elementType), "sle", capacity),
  ]);
  c.require("bad_view", c.noneNegative(sizes), message`a view cannot have the sizes ${sizes}`);
  const complaint = message`offset ${layout.offset}, sizes ${sizes} and strides ${strides} reach outside a buffer of ${capacity} bytes`;
  c.require("bad_view", c.any([c.isEmpty(sizes), c.holds(capacity, "slt", 0), fits]), complaint, source);
}

/** The number of elements, or -1 if a size is negative. */
function elementCount(c: Checker, buffer: Value): Mixed {
  const times = (total: Mixed, size: Mixed): Mixed =>
    c.choose(c.noneNegative([total, size]), c.saturatingProduct([total, size]), -1);
  if (buffer.is(MemRefType)) return c.sizes(buffer).reduce(times, 1);
  const loop = { ...c.upTo(c.builder.value(memref.RankOp, { memref: buffer })), initArgs: [c.value(1)] };
  return scf.buildFor(c.builder, loop, (index, [total]) => [
    c.value(times(total, c.builder.value(memref.DimOp, { source: buffer, index }))),
  ]).results[0];
}

function checkReshape({ op, source, result }: ViewOf<typeof memref.ReshapeOp>, c: Checker): void {
  c.builder.point = InsertionPoint.after(op);
  const [had, wanted] = [source, result].map((buffer) => elementCount(c, buffer));
  c.require("bad_view", c.holds(0, "sle", wanted), message`a reshape cannot have a negative size`);
  const complaint = message`a reshape to ${wanted} elements is outside ${source.type}, which has ${had}`;
  c.require("bad_view", c.holds(wanted, "sle", had), complaint, source);
}

function checkExpandShape(expand: ViewOf<typeof memref.ExpandShapeOp>, c: Checker): void {
  const { src, reassociation } = expand;
  const [from, to] = [c.sizes(src), mergeMixed(expand.static_output_shape, expand.output_shape)];
  const products = reassociation.map((group) => c.saturatingProduct(group.map((dim) => to[dim])));
  const complaint = message`${src.type} of shape ${from} cannot be expanded to shape ${to}`;
  c.require("bad_view", c.all([c.noneNegative(to), c.allEqual(products, from)]), complaint, src);
}

/** The dimensions of a group must follow each other without gaps. The stride of one of size 1 means nothing. */
function checkCollapseShape({ src, reassociation }: ViewOf<typeof memref.CollapseShapeOp>, c: Checker): void {
  if (memref.hasIdentityLayout(src.type)) return;
  const { sizes, strides } = metadataOf(c.builder, src);
  const joins = reassociation.flatMap((group) => {
    let [span, isFirst]: [Mixed, Condition] = [0, true];
    return group.toReversed().map((dim) => {
      const isUnit = c.holds(sizes[dim], "eq", 1);
      const follows = c.any([isUnit, isFirst, c.holds(strides[dim], "eq", span)]);
      [span, isFirst] = [c.choose(isUnit, span, c.mul(sizes[dim], strides[dim])), c.all([isFirst, isUnit])];
      return follows;
    });
  });
  const complaint = message`${src.type} of shape ${sizes} cannot be collapsed, because the strides ${strides} leave gaps`;
  c.require("bad_view", c.any([c.isEmpty(sizes), c.all(joins)]), complaint, src);
}

/** The rules for the ops that make views. */
export function viewRules(): Rule[] {
  const shifts = new ViewChains(({ info }) => info === memref.ViewOp);
  return [
    rule(memref.SubViewOp, checkSubView),
    rule(memref.ViewOp, checkView),
    rule(memref.ReinterpretCastOp, (cast, c) => checkReinterpretCast(cast, c, shifts)),
    rule(memref.ReshapeOp, checkReshape),
    rule(memref.ExpandShapeOp, checkExpandShape),
    rule(memref.CollapseShapeOp, checkCollapseShape),
  ];
}
