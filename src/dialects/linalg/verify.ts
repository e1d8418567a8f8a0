import {
  AffineExpr,
  type AffineMap,
  type Block,
  checkTypesMatch,
  count,
  DYNAMIC,
  MemRefType,
  type Operation,
  type Shape,
  TensorType,
  typesOf,
  type Verdict,
} from "../../ir/index.ts";
import { loopExtents, resultTypesFor, Structured, type StructuredModel, scalarTypeOf, shapeOf } from "./structured.ts";

function checkMaps({ operands }: Operation, { maps, iterators }: StructuredModel): Verdict {
  if (maps.length !== operands.length)
    return `has ${count(operands.length, "operand")}, but ${count(maps.length, "indexing map")}`;
  for (const [i, map] of maps.entries()) {
    if (map.symbolCount > 0) return `cannot have symbols in the indexing map ${map}`;
    if (map.dimCount !== iterators.length)
      return `has ${count(iterators.length, "loop")}, but the indexing map ${map} takes ${map.dimCount}`;
    if (map.results.length !== shapeOf(operands[i]).length)
      return `needs operand #${i} to have rank ${map.results.length}, but it is ${operands[i].type}`;
  }
  return undefined;
}

/** Compares the subscripts of the first and the last iteration with an operand's static extents. */
function checkExtents(position: number, shape: Shape, map: AffineMap, last: readonly AffineExpr[]): Verdict {
  const first = last.map(() => AffineExpr.constant(0));
  for (const [dim, expr] of map.results.entries()) {
    const [extent, start, end] = [shape[dim], expr.replace(first), expr.replace(last)];
    if (extent === DYNAMIC || extent === 0 || !start.isConstant() || !end.isConstant()) continue;
    const [low, high] = start.value < end.value ? [start.value, end.value] : [end.value, start.value];
    const place = `dimension ${dim} of operand #${position}`;
    if (low < 0n) return `would use the subscript ${low} in ${place}`;
    if (expr.isDim() ? high + 1n !== BigInt(extent) : high >= BigInt(extent))
      return `needs ${place} to be ${expr.isDim() ? "" : "at least "}${high + 1n}, but it is ${extent}`;
  }
  return undefined;
}

function checkShapes({ operands }: Operation, model: StructuredModel): Verdict {
  const extents = loopExtents(model).sort((a, b) => a.loop - b.loop);
  const unbounded = model.iterators.findIndex((_, loop) => extents.at(loop)?.loop !== loop);
  if (unbounded >= 0) return `cannot tell how often loop d${unbounded} runs: no operand has it alone as a subscript`;
  const trips = extents.map(({ operand, dim }) => shapeOf(operand)[dim]);
  if (trips.includes(DYNAMIC)) return undefined;
  const last = trips.map((trip) => AffineExpr.constant(trip - 1));
  for (const [i, operand] of operands.entries()) {
    const fault = checkExtents(i, shapeOf(operand), model.maps[i], last);
    if (fault) return fault;
  }
  return undefined;
}

/** Checks that `body` takes an element of each operand. */
export function checkArguments({ operands }: Operation, body: Block): Verdict {
  const elements = operands.map(scalarTypeOf);
  return checkTypesMatch("has a body with", "argument", typesOf(body.arguments), "its operands give", elements);
}

/** The rules that hold for every structured op. */
export function verifyStructured({ op }: { readonly op: Operation }): Verdict {
  const model = Structured.of(op);
  if (!model) return undefined;
  const { operands } = op;
  if (operands.some((value) => value.is(TensorType)) && operands.some((value) => value.is(MemRefType)))
    return "cannot mix tensors and memrefs";
  const tensors = resultTypesFor(model.outputs);
  return (
    checkTypesMatch("has", "result", typesOf(op.results), "its tensor outputs need", tensors) ??
    checkMaps(op, model) ??
    checkShapes(op, model) ??
    checkArguments(op, model.body)
  );
}
