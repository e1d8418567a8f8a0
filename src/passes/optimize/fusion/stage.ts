// A structured op on buffers whose iterations touch memory only as its indexing maps say, so that they may be reordered.
import * as linalg from "../../../dialects/linalg/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { knownConstant } from "../../../dialects/mixed-values.ts";
import {
  AffineExpr,
  DYNAMIC,
  isEffectFree,
  isScalarType,
  isSpeculatable,
  MemRefType,
  type Operation,
  productOf,
  tabulate,
  type Value,
} from "../../../ir/index.ts";
import { areDisjoint } from "../../analysis/alias.ts";
import { hasDistinctElements } from "../emit/guard.ts";

/** How a stage uses one buffer. */
export interface Operand {
  readonly buffer: Value<MemRefType>;
  readonly subscripts: readonly AffineExpr[];
  readonly isRead: boolean;
  readonly isWritten: boolean;
}

/** A number, an index that is only known at run time, or such a dimension of a buffer. */
export type Extent = number | Value | { readonly buffer: Value<MemRefType>; readonly dim: number };

export interface Stage {
  readonly op: Operation;
  readonly model: linalg.StructuredModel;
  readonly operands: readonly Operand[];
  readonly extents: readonly Extent[];
  /** The loops in each iteration of which the stage writes other elements, and all the others. */
  readonly parallel: readonly number[];
  readonly reductions: readonly number[];
}

/** Whether `expr` is the counter of `loop` and nothing else. */
export const isCounter = (expr: AffineExpr, loop: number): boolean => expr.isDim() && expr.position === loop;

/** Whether `loop` moves an operand. */
export function movesWith({ subscripts }: Operand, loop: number): boolean {
  return subscripts.some((subscript) => subscript.some((part) => isCounter(part, loop)));
}

/** The elements by which `loop` moves an operand that has these strides; infinite if that is unknown. */
export function strideAlong(
  { buffer, subscripts }: Operand,
  loop: number,
  strides = buffer.type.strided?.strides,
): number {
  const at = (expr: AffineExpr, value: number): number => {
    const constant = expr.substitute(({ position }) => AffineExpr.constant(position === loop ? value : 0));
    return constant.isConstant() ? Number(constant.value) : Number.NaN;
  };
  const steps = subscripts.map((expr, dim) => {
    const step = at(expr, 1) - at(expr, 0);
    return step === 0 ? 0 : strides && strides[dim] !== DYNAMIC ? step * strides[dim] : Number.NaN;
  });
  const stride = Math.abs(steps.reduce((sum, step) => sum + step, 0));
  return Number.isNaN(stride) ? Infinity : stride;
}

/** The number of iterations of these loops; infinite if that is unknown. */
export function iterationsOf({ extents }: Stage, loops: readonly number[]): number {
  return productOf(
    loops.map((loop) => extents[loop]).map((extent) => (typeof extent === "number" ? extent : Infinity)),
  );
}

/** Whether the stage reads each element of some input many times, as a product of matrices or a sliding window does. */
export function hasReuse(stage: Stage): boolean {
  const isReused = (operand: Operand): boolean =>
    stage.reductions.some((loop) => movesWith(operand, loop)) &&
    (operand.subscripts.some((subscript) => subscript.isBinary()) ||
      stage.parallel.some((loop) => stage.extents[loop] !== 1 && !movesWith(operand, loop)));
  return stage.operands.some(isReused);
}

/** A dimension, traced back through allocations to where it was first asked for. */
function extentOf(buffer: Value<MemRefType>, dim: number): Extent {
  for (;;) {
    const { shape } = buffer.type;
    if (shape[dim] !== DYNAMIC) return shape[dim];
    const position = shape.slice(0, dim).filter((size) => size === DYNAMIC).length;
    const size = memref.AllocOp.producerOf(buffer)?.dynamicSizes[position];
    const query = size && memref.DimOp.producerOf(size);
    const asked = query && knownConstant(query.index);
    // Code that never runs may ask for a dimension that is not there.
    if (!query?.source.is(MemRefType) || asked === undefined || !(asked in query.source.type.shape))
      return size ?? { buffer, dim };
    [buffer, dim] = [query.source, asked];
  }
}

/** Whether two extents are certain to be equal. */
export function sameExtent(a: Extent, b: Extent): boolean {
  const isDim = (extent: Extent) => typeof extent === "object" && "dim" in extent;
  return isDim(a) && isDim(b) ? a.buffer === b.buffer && a.dim === b.dim : a === b;
}

/** Whether two operands touch the same element in each iteration. */
export function coincide(a: Operand, b: Operand): boolean {
  return a.buffer === b.buffer && a.subscripts.every((subscript, dim) => subscript.equals(b.subscripts[dim]));
}

/** `op` as a stage, if it is one. */
export function stageOf(op: Operation): Stage | undefined {
  const model = linalg.Structured.of(op);
  if (!model?.outputs.every((output) => output.is(MemRefType))) return undefined;
  const { inputs, outputs, maps, body } = model;
  const operands = [...inputs, ...outputs].flatMap((buffer, i): Operand | [] => {
    const [isRead, isWritten] = [body.arguments[i].hasUses, i >= inputs.length];
    return buffer.is(MemRefType) && (isRead || isWritten)
      ? { buffer, subscripts: maps[i].results, isRead, isWritten }
      : [];
  });
  const written = operands.filter(({ isWritten }) => isWritten);
  const loops = tabulate(model.iterators.length, (loop) => loop);
  const parallel = loops.filter((loop) => written.every((output) => movesWith(output, loop)));
  const isOrderly = (output: Operand): boolean =>
    output.subscripts.length === parallel.length &&
    output.subscripts.every((subscript) => subscript.isDim()) &&
    hasDistinctElements(output.buffer.type) &&
    operands.every(
      (other) =>
        other === output || (coincide(output, other) && !other.isWritten) || areDisjoint(output.buffer, other.buffer),
    );
  const isPlain = ({ buffer: { type } }: Operand): boolean =>
    isScalarType(type.elementType) && type.strided !== undefined;
  const isPure = body.ops.every((inner) => inner.regions.length === 0 && isEffectFree(inner) && isSpeculatable(inner));
  if (written.length === 0 || !isPure || !operands.every(isPlain) || !written.every(isOrderly)) return undefined;
  const extents: Extent[] = [];
  for (const { loop, operand, dim } of linalg.loopExtents(model))
    if (operand.is(MemRefType)) extents[loop] = extentOf(operand, dim);
  const reductions = loops.filter((loop) => !parallel.includes(loop));
  return extents.includes(0) ? undefined : { op, model, operands, extents, parallel, reductions };
}
