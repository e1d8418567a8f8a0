// What an op takes for granted about the shapes of its operands must be true.
import * as memref from "../../../dialects/memref/index.ts";
import { type Mixed, mergeMixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { DYNAMIC, InsertionPoint, MemRefType, type Value, type ViewOf } from "../../../ir/index.ts";
import type { Condition } from "../../expand/arith/indices.ts";
import { metadataOf } from "../../expand/memref/strided-metadata.ts";
import { type Checker, message, type Rule, rule } from "../checker.ts";
import { bytesOf } from "../extent.ts";

/** No address space is as large as the first, and no stack as the second. */
const MOST_BYTES = { heap: 2 ** 52, stack: 2 ** 32 };

/** Whether there may be room for a count of bytes, which may have saturated. */
export function mayFit(c: Checker, bytes: Mixed, storage: keyof typeof MOST_BYTES): Condition {
  return c.holds(bytes, "ule", Math.min(MOST_BYTES[storage], 2 ** (c.setting.dataLayout.indexWidth - 1) - 2));
}

function rankOf(c: Checker, buffer: Value): Mixed {
  return buffer.is(MemRefType) ? buffer.type.rank : c.builder.value(memref.RankOp, { memref: buffer });
}

function checkCast({ source, dest: { type } }: ViewOf<typeof memref.CastOp>, c: Checker): void {
  if (!(type instanceof MemRefType)) return;
  const rank = rankOf(c, source);
  c.require(
    "shape_mismatch",
    c.holds(rank, "eq", type.rank),
    message`a memref of rank ${rank} cannot be cast to ${type}`,
    source,
  );

  const unknown = type.shape.map(() => DYNAMIC);
  const open = memref.stridedLike(type, unknown, { strides: unknown, offset: DYNAMIC });
  const ranked = source.is(MemRefType) ? source : memref.castTo(c.builder, source, open);
  if (!ranked.is(MemRefType)) return;
  const agrees = (actual: Mixed, declared: number): Value | boolean =>
    declared === DYNAMIC || c.holds(actual, "eq", declared);
  const sizes = c.sizes(ranked);
  const sizesAgree = c.all(sizes.map((size, dim) => agrees(size, type.shape[dim])));
  c.require("shape_mismatch", sizesAgree, message`a memref of shape ${sizes} cannot be cast to ${type}`, source);

  const declared = type.strided;
  if (!declared || !ranked.type.strided || (memref.hasIdentityLayout(type) && memref.hasIdentityLayout(ranked.type)))
    return;
  const { offset, strides } = metadataOf(c.builder, ranked);
  // The identity layout also says what its dynamic strides are, and a copy relies on that.
  const stridesAgree = strides.map((stride, dim) =>
    c.any([
      c.holds(sizes[dim], "eq", 1),
      memref.hasIdentityLayout(type)
        ? c.holds(stride, "eq", c.product(sizes.slice(dim + 1)))
        : agrees(stride, declared.strides[dim]),
    ]),
  );
  const layoutAgrees = c.any([c.isEmpty(sizes), c.all([agrees(offset, declared.offset), ...stridesAgree])]);
  const complaint = message`a memref with strides ${strides} and offset ${offset} cannot be cast to ${type}`;
  c.require("shape_mismatch", layoutAgrees, complaint, source);
}

function checkCopy({ source, target }: ViewOf<typeof memref.CopyOp>, c: Checker): void {
  if (source.is(MemRefType) && target.is(MemRefType)) {
    const [from, to] = [c.sizes(source), c.sizes(target)];
    c.require("shape_mismatch", c.allEqual(from, to), message`shape ${from} cannot be copied to shape ${to}`);
    return;
  }
  const ranks = [rankOf(c, source), rankOf(c, target)];
  c.require(
    "shape_mismatch",
    c.holds(ranks[0], "eq", ranks[1]),
    message`rank ${ranks[0]} cannot be copied to rank ${ranks[1]}`,
  );
  if (ranks.includes(0)) return;
  scf.buildFor(c.builder, c.upTo(ranks[0]), (index) => {
    const [from, to] = [source, target].map((buffer) => c.builder.value(memref.DimOp, { source: buffer, index }));
    c.require(
      "shape_mismatch",
      c.holds(from, "eq", to),
      message`size ${from} cannot be copied to size ${to} in dimension ${index}`,
    );
  });
}

function checkDim({ source, index }: ViewOf<typeof memref.DimOp>, c: Checker): void {
  const rank = rankOf(c, source);
  c.require("out_of_bounds", c.holds(index, "ult", rank), message`a memref of rank ${rank} has no dimension ${index}`);
}

function checkAllocation(
  allocation: ViewOf<typeof memref.AllocOp>,
  storage: keyof typeof MOST_BYTES,
  c: Checker,
): void {
  const { op, memref: buffer } = allocation;
  const { type } = buffer;
  const sizes = mergeMixed(type.shape, allocation.dynamicSizes);
  c.require("bad_size", c.noneNegative(sizes), message`${type} cannot have the negative shape ${sizes}`);
  const requireRoom = (bytes: Mixed): void =>
    c.require(
      "bad_size",
      mayFit(c, bytes, storage),
      message`${type} of shape ${sizes} is too large for the ${storage}`,
    );
  requireRoom(c.saturatingProduct([...sizes, c.sizeOf(type.elementType)]));
  // Strides can overflow too, and only the new memref knows them.
  c.builder.point = InsertionPoint.after(op);
  if (type.strided && !memref.hasIdentityLayout(type)) requireRoom(bytesOf(c, buffer));
}

/** The rules for casts, copies and allocations. */
export function shapeRules(): Rule[] {
  return [
    rule(memref.CastOp, checkCast),
    rule(memref.CopyOp, checkCopy),
    rule(memref.DimOp, checkDim),
    rule(memref.AllocOp, (alloc, c) => checkAllocation(alloc, "heap", c)),
    rule(memref.AllocaOp, (alloca, c) => checkAllocation(alloca, "stack", c)),
  ];
}
