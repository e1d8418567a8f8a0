// What an op takes for granted about the shapes of its operands must be true.
import * as linalg from "../../../dialects/linalg/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { type Mixed, mergeMixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  DYNAMIC,
  InsertionPoint,
  MemRefType,
  type Operation,
  TensorType,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { expandAffineMap } from "../../expand/affine/expand-expr.ts";
import { metadataOf } from "../../expand/memref/strided-metadata.ts";
import { type Checker, message, type Rule, rule } from "../checker.ts";
import { bytesOf, elementBytes } from "../extent.ts";

/** No address space is as large as the first, and no stack as the second. */
const MOST_BYTES = { heap: 2 ** 52, stack: 2 ** 32 };

function rankOf(c: Checker, buffer: Value): Mixed {
  return buffer.is(MemRefType) ? buffer.type.rank : c.b.value(memref.RankOp, { memref: buffer });
}

function checkCast({ source, dest: { type } }: ViewOf<typeof memref.CastOp>, c: Checker): void {
  if (!(type instanceof MemRefType)) return;
  const rank = rankOf(c, source);
  c.require(
    "shape_mismatch",
    c.compare(rank, "eq", type.rank),
    message`a memref of rank ${rank} cannot be cast to ${type}`,
    source,
  );

  const unknown = type.shape.map(() => DYNAMIC);
  const open = memref.stridedLike(type, unknown, { strides: unknown, offset: DYNAMIC });
  const ranked = source.is(MemRefType) ? source : memref.castTo(c.b, source, open);
  if (!ranked.is(MemRefType)) return;
  const agrees = (actual: Mixed, declared: number): Value | boolean =>
    declared === DYNAMIC || c.compare(actual, "eq", declared);
  const sizes = c.sizes(ranked);
  const sizesAgree = c.all(sizes.map((size, dim) => agrees(size, type.shape[dim])));
  c.require("shape_mismatch", sizesAgree, message`a memref of shape ${sizes} cannot be cast to ${type}`, source);

  const declared = type.strided;
  if (!declared || !ranked.type.strided || (memref.hasIdentityLayout(type) && memref.hasIdentityLayout(ranked.type)))
    return;
  const { offset, strides } = metadataOf(c.b, ranked);
  // The identity layout also says what its dynamic strides are, and a copy relies on that.
  const stridesAgree = strides.map((stride, dim) =>
    c.any([
      c.compare(sizes[dim], "eq", 1),
      memref.hasIdentityLayout(type)
        ? c.compare(stride, "eq", c.product(sizes.slice(dim + 1)))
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
    c.compare(ranks[0], "eq", ranks[1]),
    message`rank ${ranks[0]} cannot be copied to rank ${ranks[1]}`,
  );
  if (ranks.includes(0)) return;
  scf.buildFor(c.b, c.upTo(ranks[0]), (index) => {
    const [from, to] = [source, target].map((buffer) => c.b.value(memref.DimOp, { source: buffer, index }));
    c.require(
      "shape_mismatch",
      c.compare(from, "eq", to),
      message`size ${from} cannot be copied to size ${to} in dimension ${index}`,
    );
  });
}

function checkDim({ source, index }: ViewOf<typeof memref.DimOp>, c: Checker): void {
  const rank = rankOf(c, source);
  c.require(
    "out_of_bounds",
    c.compare(index, "ult", rank),
    message`a memref of rank ${rank} has no dimension ${index}`,
  );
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
      c.compare(bytes, "sle", MOST_BYTES[storage]),
      message`${type} of shape ${sizes} is too large for the ${storage}`,
    );
  requireRoom(c.saturatingProduct([...sizes, elementBytes(type.elementType)]));
  // Strides can overflow too, and only the new memref knows them.
  c.b.point = InsertionPoint.after(op);
  if (type.strided && !memref.hasIdentityLayout(type)) requireRoom(bytesOf(c, buffer));
}

/** All dimensions that one loop runs over must be equal. Other subscripts must be inside on the first and the last trip. */
function checkStructured(op: Operation, c: Checker): void {
  const model = linalg.Structured.of(op);
  if (!model || op.operands.some((operand) => operand.is(TensorType))) return;
  const operands = [...model.inputs, ...model.outputs];
  const shapes = operands.map((operand) => (operand.is(MemRefType) ? c.sizes(operand) : []));
  const firsts: { at: number; dim: number }[] = [];
  for (const { loop, operand, dim } of linalg.loopExtents(model)) firsts[loop] = { at: operands.indexOf(operand), dim };
  const trips = firsts.map(({ at, dim }) => shapes[at][dim]);

  for (const [i, map] of model.maps.entries()) {
    for (const [dim, expr] of map.results.entries()) {
      if (!expr.isDim()) continue;
      const first = firsts[expr.position];
      const complaint = message`'${op.name}' needs dimension ${dim} of operand ${i} to equal dimension ${first.dim} of operand ${first.at}, but their shapes are ${shapes[i]} and ${shapes[first.at]}`;
      c.require("shape_mismatch", c.compare(shapes[i][dim], "eq", trips[expr.position]), complaint);
    }
    if (map.results.every((expr) => expr.isDim()) || map.symbolCount > 0) continue;
    for (const corner of [trips.map(() => 0), trips.map((count) => c.sub(count, 1))]) {
      const indices = expandAffineMap(c.b, { map, operands: corner.map((counter) => c.value(counter)) });
      const complaint = message`'${op.name}' needs index ${indices} of operand ${i}, whose shape is ${shapes[i]}`;
      c.require("shape_mismatch", c.any([c.isEmpty(trips), c.isInside(indices, shapes[i])]), complaint, operands[i]);
    }
  }
}

function checkSoftmax({ op, input, output }: ViewOf<typeof linalg.SoftmaxOp>, c: Checker): void {
  if (!input.is(MemRefType) || !output.is(MemRefType)) return;
  const [from, to] = [c.sizes(input), c.sizes(output)];
  c.require(
    "shape_mismatch",
    c.allEqual(from, to),
    message`'${op.name}' needs equal shapes, but has ${from} and ${to}`,
  );
}

/** The rules for linalg ops. */
export function linalgRules(): Rule[] {
  const structured = [...linalg.dialect.ops.values()].map((info): Rule => [info, checkStructured]);
  return [...structured, rule(linalg.SoftmaxOp, checkSoftmax)];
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
