// What all structured ops have in common: a nest of loops, a map from their counters to each operand's subscripts, and a body.
import {
  AffineMap,
  type Block,
  MemRefType,
  OpInterface,
  type Shape,
  TensorType,
  type Type,
  tabulate,
  typeRule,
  typesOf,
  type Value,
} from "../../ir/index.ts";
import type { IteratorType } from "./attributes.ts";

/** A structured op, seen as the `linalg.generic` that means the same. */
export interface StructuredModel {
  /** Buffers that are read, and scalars. */
  readonly inputs: readonly Value[];
  /** Buffers that are written, and read too if the body uses their argument. */
  readonly outputs: readonly Value[];
  /** One for each operand, inputs first. */
  readonly maps: readonly AffineMap[];
  /** One for each loop, outermost first. */
  readonly iterators: readonly IteratorType[];
  /** Takes an element of each operand, and ends in a `linalg.yield` of an element for each output. */
  readonly body: Block;
}

/** Ops that stand for a perfect loop nest over their operands' elements. */
export const Structured = new OpInterface<StructuredModel>("Structured");

/** A type whose elements a structured op visits. Any other operand, a vector included, counts as a scalar. */
export function isContainer(type: Type): type is MemRefType | TensorType {
  return type instanceof MemRefType || type instanceof TensorType;
}

/** A ranked memref or tensor. */
export const container = typeRule("a ranked memref or tensor", isContainer);

/** The extents of an operand; a scalar has none. */
export function shapeOf({ type }: Value): Shape {
  return isContainer(type) ? type.shape : [];
}

/** What the body sees of an operand. */
export function scalarTypeOf({ type }: Value): Type {
  return isContainer(type) ? type.elementType : type;
}

/** The results of an op with these outputs. */
export function resultTypesFor(outputs: readonly Value[]): Type[] {
  return typesOf(outputs).filter((type) => type instanceof TensorType);
}

/** The iterators of `count` independent loops. */
export function parallelLoops(count: number): IteratorType[] {
  return new Array<IteratorType>(count).fill("parallel");
}

/** The iterators for outputs with these maps: the loops that one of them does not mention are reductions. */
export function iteratorsFor(...outputs: readonly AffineMap[]): IteratorType[] {
  const kept = outputs.map((output) => output.projectedDims ?? []);
  return tabulate(outputs[0].dimCount, (loop) =>
    kept.every((dims) => dims.includes(loop)) ? "parallel" : "reduction",
  );
}

/** The maps that visit all operands in step; a scalar input is the same in each iteration. */
export function elementwiseMaps(inputs: readonly Value[], outputs: readonly Value[]): AffineMap[] {
  const rank = shapeOf(outputs[0]).length;
  const [whole, scalar] = [AffineMap.identity(rank), AffineMap.ofDims(rank, [])];
  return [...inputs, ...outputs].map((operand) => (shapeOf(operand).length > 0 ? whole : scalar));
}

/** The dimension of an operand that tells how often a loop runs. */
export interface LoopExtent {
  readonly loop: number;
  readonly operand: Value;
  readonly dim: number;
}

/** For each loop, the first dimension that its counter alone subscripts; in the order of the operands. */
export function loopExtents({ inputs, outputs, maps }: StructuredModel): LoopExtent[] {
  const extents = new Map<number, LoopExtent>();
  for (const [i, operand] of [...inputs, ...outputs].entries()) {
    for (const [dim, expr] of maps[i].results.entries()) {
      if (expr.isDim() && !extents.has(expr.position))
        extents.set(expr.position, { loop: expr.position, operand, dim });
    }
  }
  return [...extents.values()];
}
