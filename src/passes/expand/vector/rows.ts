// LLVM has only 1-D vectors, so an n-D vector is lowered as its rows: the 1-D vectors along its last dimension.
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as ub from "../../../dialects/ub/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import { type Builder, type Shape, tabulate, type Value, VectorType } from "../../../ir/index.ts";

/** Gives row number `index` of something, and builds it if need be. */
export type RowSource = (index: number) => Value;

/** The dimensions that tell the rows apart. */
export function leadingShape({ shape }: VectorType): Shape {
  return shape.slice(0, -1);
}

/** The number of lanes in a row. A 0-D vector counts as one row of one lane. */
export function rowWidth({ shape }: VectorType): number {
  return shape.at(-1) ?? 1;
}

/** The number of rows. */
export function rowCount(type: VectorType): number {
  return type.elementCount / rowWidth(type);
}

/** The type of a row. */
export function rowType(type: VectorType): VectorType {
  return type.with({ shape: [rowWidth(type)] });
}

/** Recalls the static type of a value that a builder or a fold has made. */
export function asVector(value: Value): Value<VectorType> {
  if (value.is(VectorType)) return value;
  throw new TypeError(`${value.type} is not a vector`);
}

/** `source` in another shape. */
export function reshape(b: Builder, source: Value, result: VectorType): Value {
  return b.folded(vector.ShapeCastOp, { source, result });
}

/** The part of a vector at a position. */
export function extract(b: Builder, source: Value, position: readonly Mixed[]): Value {
  const result = vector.subvectorType(asVector(source).type, position.length);
  return b.folded(vector.ExtractOp, { source, result, ...vector.positionOf(position) });
}

/** `dest` with the part at a position replaced. */
export function insert(b: Builder, valueToStore: Value, dest: Value, position: readonly Mixed[]): Value {
  return b.value(vector.InsertOp, { valueToStore, dest, ...vector.positionOf(position) });
}

/** The rows of a vector. Those that `fromRows` has put together are used directly; the others are extracted once, on demand. */
export function rowsOf(b: Builder, value: Value<VectorType>): RowSource {
  const { type } = value;
  if (type.rank < 2) {
    const only = type.rank === 1 ? value : reshape(b, value, rowType(type));
    return () => only;
  }
  const leading = leadingShape(type);
  const rows = new Map<number, Value>();
  let rest = value;
  for (let op = vector.InsertOp.producerOf(rest); op; op = vector.InsertOp.producerOf(rest)) {
    const position = op.static_position;
    if (position.length !== leading.length || position.some((entry) => entry < 0)) break;
    const index = vector.flatIndex(leading, position);
    if (!rows.has(index)) rows.set(index, op.valueToStore);
    rest = op.dest;
  }
  return (index) => {
    const row = rows.get(index) ?? extract(b, rest, vector.positionAt(leading, index));
    rows.set(index, row);
    return row;
  };
}

/** The vector that has these rows, which are built in their order. */
export function fromRows(b: Builder, type: VectorType, rowAt: RowSource): Value {
  if (type.rank < 2) return type.rank === 1 ? rowAt(0) : reshape(b, rowAt(0), type);
  const leading = leadingShape(type);
  return tabulate(rowCount(type), rowAt).reduce(
    (dest, row, index) => insert(b, row, dest, vector.positionAt(leading, index)),
    b.value(ub.PoisonOp, { result: type }),
  );
}
