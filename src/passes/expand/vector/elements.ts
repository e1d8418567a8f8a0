// Lowers the ops that work element by element, or on single elements, to what LLVM's aggregates allow.
import * as arith from "../../../dialects/arith/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as ub from "../../../dialects/ub/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  type Builder,
  DenseElementsAttr,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  tabulate,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { extract, fromRows, insert, rowsOf, rowType, rowWidth } from "./rows.ts";

/** The first entry of a position that picks a row at run time, which LLVM can do only with lanes. */
function dynamicRowIndex(position: readonly Mixed[], type: VectorType): { dim: number; index: Value } | undefined {
  const dim = position.findIndex((entry) => typeof entry !== "number");
  const index = position[dim];
  return typeof index === "object" && dim < type.rank - 1 ? { dim, index } : undefined;
}

function selectIfAt(b: Builder, index: Value, at: number, true_value: Value, false_value: Value): Value {
  const condition = b.folded(arith.CmpIOp, { predicate: "eq", lhs: index, rhs: arith.constantIndex(b, at) });
  return b.folded(arith.SelectOp, { condition, true_value, false_value });
}

const lowerExtract = rewritePattern(vector.ExtractOp, (op, rewriter) => {
  const { source, result } = op;
  const position = vector.mixedPosition(op);
  if (result.type !== vector.subvectorType(source.type, position.length)) {
    const scalar = extract(rewriter, source, position.length < source.type.rank ? [...position, 0] : position);
    return rewriter.replace(
      op,
      result.is(VectorType) ? rewriter.value(vector.BroadcastOp, { source: scalar, vector: result.type }) : scalar,
    );
  }
  const dynamic = dynamicRowIndex(position, source.type);
  if (!dynamic) return NO_MATCH;
  const { dim, index } = dynamic;
  const candidates = tabulate(source.type.shape[dim], (at) => extract(rewriter, source, position.with(dim, at)));
  rewriter.replace(
    op,
    candidates.reduce((other, candidate, at) => selectIfAt(rewriter, index, at, candidate, other)),
  );
});

const lowerInsert = rewritePattern(vector.InsertOp, (op, rewriter) => {
  const { valueToStore, dest } = op;
  const position = vector.mixedPosition(op);
  const dynamic = dynamicRowIndex(position, dest.type);
  if (!dynamic) return NO_MATCH;
  const { dim, index } = dynamic;
  const [outer, inner] = [position.slice(0, dim), position.slice(dim + 1)];
  let result: Value = dest;
  for (let at = 0; at < dest.type.shape[dim]; at++) {
    const old = extract(rewriter, dest, [...outer, at]);
    const updated = inner.length > 0 ? insert(rewriter, valueToStore, old, inner) : valueToStore;
    result = insert(rewriter, selectIfAt(rewriter, index, at, updated, old), result, [...outer, at]);
  }
  rewriter.replace(op, result);
});

/** Every element of a vector. */
export function elementsOf(b: Builder, source: Value<VectorType>): Value[] {
  const [rows, width] = [rowsOf(b, source), rowWidth(source.type)];
  return tabulate(source.type.elementCount, (index) => extract(b, rows(Math.floor(index / width)), [index % width]));
}

const lowerToElements = rewritePattern(vector.ToElementsOp, (op, rewriter) =>
  rewriter.replace(op, elementsOf(rewriter, op.source)),
);

const lowerFromElements = rewritePattern(vector.FromElementsOp, (op, rewriter) => {
  const {
    elements,
    dest: { type },
  } = op;
  const width = rowWidth(type);
  const empty: Value = rewriter.value(ub.PoisonOp, { result: rowType(type) });
  const rowAt = (row: number): Value =>
    elements
      .slice(row * width, (row + 1) * width)
      .reduce((dest, element, lane) => insert(rewriter, element, dest, [lane]), empty);
  rewriter.replace(op, fromRows(rewriter, type, rowAt));
});

/** The constant 0, 1, 2 and so on. */
export function laneNumbers(type: VectorType): DenseElementsAttr {
  return DenseElementsAttr.fromBits(type, tabulate(type.elementCount, BigInt));
}

const lowerStep = rewritePattern(vector.StepOp, (op, rewriter) => {
  rewriter.replaceWithNew(op, arith.ConstantOp, { value: laneNumbers(op.result.type) });
});

const unrollFma = rewritePattern(vector.FMAOp, (op, rewriter) => {
  if (op.result.type.rank < 2) return NO_MATCH;
  const [lhs, rhs, acc] = [op.lhs, op.rhs, op.acc].map((operand) => rowsOf(rewriter, operand));
  rewriter.replace(
    op,
    fromRows(rewriter, op.result.type, (i) => rewriter.value(vector.FMAOp, { lhs: lhs(i), rhs: rhs(i), acc: acc(i) })),
  );
});

const unrollBitCast = rewritePattern(vector.BitCastOp, (op, rewriter) => {
  const { type } = op.result;
  if (type.rank < 2) return NO_MATCH;
  const rows = rowsOf(rewriter, op.source);
  rewriter.replace(
    op,
    fromRows(rewriter, type, (i) => rewriter.value(vector.BitCastOp, { source: rows(i), result: rowType(type) })),
  );
});

/** Leaves 1-D fused multiply-adds and bit casts, and extracts and inserts in which only the lane may be dynamic. */
export const elementPatterns: readonly RewritePattern[] = [
  lowerExtract,
  lowerInsert,
  lowerToElements,
  lowerFromElements,
  lowerStep,
  unrollFma,
  unrollBitCast,
];
