// Every rearrangement of elements comes down to one question: which lane of which row goes here?
import * as ub from "../../../dialects/ub/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  type AffineMap,
  type Builder,
  rowMajorStrides,
  type Shape,
  tabulate,
  type Value,
  type VectorType,
} from "../../../ir/index.ts";
import { asVector, fromRows, type RowSource, rowsOf, rowType, rowWidth } from "./rows.ts";

/** One element of a row. */
export interface Lane {
  readonly row: Value;
  readonly lane: number;
}

/** Gives element number `index` of something, in row-major order; nothing for poison. */
export type LaneSource = (index: number) => Lane | undefined;

function widthOf(row: Value): number {
  return vector.shapeOf(row.type)[0];
}

/** The elements of a vector. */
export function lanesOf(b: Builder, value: Value<VectorType>): (index: number) => Lane {
  const rows = rowsOf(b, value);
  const width = rowWidth(value.type);
  return (index) => ({ row: rows(Math.floor(index / width)), lane: index % width });
}

/** Makes a row of lanes from any number of rows, with a tree of shuffles. */
function gatherLanes(b: Builder, lanes: readonly (Lane | undefined)[]): Value | undefined {
  const rows = [...new Set(lanes.flatMap((lane) => lane?.row ?? []))];
  if (rows.length > 2) return gatherLanes(b, mergeHalves(b, lanes, new Set(rows.slice(0, Math.ceil(rows.length / 2)))));
  const [v1, v2 = v1] = rows;
  const mask = lanes.map((lane) => (lane ? lane.lane + (lane.row === v1 ? 0 : widthOf(v1)) : vector.POISON_INDEX));
  return v1 && b.folded(vector.ShuffleOp, { v1, v2, mask });
}

/** Collects the lanes of `firstHalf` into one row and the others into a second, and says where each lane has gone. */
function mergeHalves(
  b: Builder,
  lanes: readonly (Lane | undefined)[],
  firstHalf: ReadonlySet<Value>,
): (Lane | undefined)[] {
  const halves: Lane[][] = [[], []];
  const halfOf = ({ row }: Lane): number => (firstHalf.has(row) ? 0 : 1);
  const places = lanes.map((lane) => (lane ? halves[halfOf(lane)].push(lane) - 1 : 0));
  const merged = halves.map((half) => gatherLanes(b, half));
  return lanes.map((lane, i) => {
    const row = lane && merged[halfOf(lane)];
    return row && { row, lane: places[i] };
  });
}

/** The rows of a vector of `type` that has these elements. */
function rowsOfLanes(b: Builder, type: VectorType, laneAt: LaneSource): RowSource {
  const width = rowWidth(type);
  return (row) =>
    gatherLanes(
      b,
      tabulate(width, (lane) => laneAt(row * width + lane)),
    ) ?? b.value(ub.PoisonOp, { result: rowType(type) });
}

/** The vector that has these elements. */
export function fromLanes(b: Builder, type: VectorType, laneAt: LaneSource): Value {
  return fromRows(b, type, rowsOfLanes(b, type, laneAt));
}

/** A vector seen as a strided memref sees its buffer: position `[i, j]` is element `offset + i * strides[0] + j * strides[1]`. */
export interface View {
  readonly shape: Shape;
  readonly strides: readonly number[];
  readonly offset?: number;
}

/** The view whose dimensions are these of `type`. One that `type` does not have, such as -1, repeats the elements. */
export function viewAlong(type: VectorType, dims: readonly number[], shape: Shape): View {
  const strides = rowMajorStrides(type.shape);
  return { shape, strides: dims.map((dim) => (type.shape[dim] > 1 ? strides[dim] : 0)) };
}

/** How the result of a transfer with `map` shows `tile`, which is the same elements as they lie in memory. */
export function viewOfTile(tile: VectorType, map: AffineMap, { shape }: VectorType): View {
  const order = vector.dimsInMemoryOrder(map);
  return viewAlong(
    tile,
    shape.map((_, dim) => order.indexOf(dim)),
    shape,
  );
}

/** The rows of a view. A row that occurs several times is built once. */
export function viewRows(b: Builder, source: Value<VectorType>, { shape, strides, offset = 0 }: View): RowSource {
  const lanes = lanesOf(b, source);
  const type = source.type.with({ shape: shape.slice(-1) });
  const [leading, step] = [shape.slice(0, -1), strides.at(-1) ?? 0];
  const rowsByStart = new Map<number, Value>();
  return (index) => {
    const start = offset + vector.offsetOf(vector.positionAt(leading, index), strides);
    const row = rowsByStart.get(start) ?? rowsOfLanes(b, type, (lane) => lanes(start + lane * step))(0);
    rowsByStart.set(start, row);
    return row;
  };
}

/** The vector that a view shows. */
export function fromView(b: Builder, source: Value<VectorType>, view: View): Value {
  return fromRows(b, source.type.with({ shape: view.shape }), viewRows(b, source, view));
}

/** Builds a `vector.transpose`, unless the permutation changes nothing. */
export function transpose(b: Builder, source: Value<VectorType>, permutation: readonly number[]): Value<VectorType> {
  const result = source.type.with({ shape: permutation.map((dim) => source.type.shape[dim]) });
  return asVector(b.folded(vector.TransposeOp, { vector: source, permutation, result }));
}
