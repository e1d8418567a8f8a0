import { MemRefType, Value } from "../../../ir/index.ts";
import { type Constraints, eliminate } from "../../analysis/constraints.ts";
import { Linear } from "../../analysis/linear.ts";
import {
  type Access,
  accessesIn,
  type Loop,
  mapAccesses,
  type Node,
  sameElement,
  stepsIn,
  variesWith,
} from "../../analysis/loops/nest.ts";
import { scan } from "./band.ts";
import { spreadOf } from "./lanes.ts";

/** A tile of a contraction, `for row, column, depth: ... b[depth, column] ...`, whose `b` is the same for all rows. */
export interface Panel {
  readonly row: Loop;
  readonly column: Loop;
  readonly depth: Loop;
  readonly columnTile: Loop;
  readonly depthTile: Loop;
  readonly space: Constraints;
}

/** What packing makes of a tile. */
export interface Packed {
  readonly buffers: readonly Value<MemRefType>[];
  /** The nests that fill the buffers. */
  readonly copies: readonly Loop[];
  /** The tile's body, reading from the buffers. */
  readonly body: readonly Node[];
}

/** The loads of `body` that every row repeats, of memory that nothing in it writes. */
export function packableLoads(
  body: readonly Node[],
  { row, column, depth }: Pick<Panel, "row" | "column" | "depth">,
): Access[] {
  const written = accessesIn(body)
    .filter(({ kind }) => kind === "store")
    .map(({ memref }) => memref);
  const loads = stepsIn(body).filter((step): step is Access => step.kind === "load" && !written.includes(step.memref));
  return loads
    .filter(
      (load) =>
        !variesWith(load, [row.counter]) && variesWith(load, [column.counter]) && variesWith(load, [depth.counter]),
    )
    .filter((load, i, all) => all.findIndex((other) => sameElement(load, other)) === i);
}

/** Copies what the rows share into dense buffers first, so that they read it in order, from the first level of the cache. */
export function pack(body: readonly Node[], panel: Panel): Packed | undefined {
  const { row, column, depth, columnTile, depthTile } = panel;
  const subscripts = [
    Linear.of(depth.counter).minus(Linear.of(depthTile.counter)),
    Linear.of(column.counter).minus(Linear.of(columnTile.counter)),
  ];
  const needed = eliminate(panel.space, row.counter);
  const buffers: Value<MemRefType>[] = [];
  const copies: Loop[] = [];
  for (const load of packableLoads(body, panel)) {
    const memref = new Value(MemRefType.get([depthTile.step, columnTile.step], load.value.type), undefined, 0);
    const inBuffer = (access: Access): Access => ({ ...access, memref, subscripts, indices: [] });
    const isContiguous = spreadOf(load, column.counter) === "contiguous";
    const order = isContiguous ? [depth, column] : [{ ...column, copies: 1, lanes: 1, stripOrigin: undefined }, depth];
    const sized = order.map((loop) => ({
      ...loop,
      trips: Math.min(loop.trips, loop.counter === depth.counter ? depthTile.step : columnTile.step),
    }));
    const copy = scan(needed, sized, [{ kind: "statement", steps: [load, { ...inBuffer(load), kind: "store" }] }]);
    if (!copy) return undefined;
    buffers.push(memref);
    copies.push(copy);
    const direct = stepsIn(body);
    body = mapAccesses(body, (access) =>
      direct.includes(access) && sameElement(access, load) ? inBuffer(access) : access,
    );
  }
  return { buffers, copies, body };
}
