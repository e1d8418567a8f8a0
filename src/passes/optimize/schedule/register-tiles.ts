// Schedules that give one loop of a band, the column, to the lanes of vectors, and perhaps unroll and jam another, the row.
// The loops along which the results stay put, the depth, go innermost, so that a block of results lives in registers.
import type { Value } from "../../../ir/index.ts";
import type { Dependences } from "../../analysis/loops/dependence.ts";
import type { LoopNest } from "../../analysis/loops/extract.ts";
import {
  accessesIn,
  boundsMention,
  countersOf,
  isLoop,
  type Loop,
  loopsIn,
  type Node,
  perfectNest,
  variesWith,
} from "../../analysis/loops/nest.ts";
import { iterationSpace, scan, tileLoop } from "./band.ts";
import { canMask, elementSize, spreadOf, whyNotOnVectors } from "./lanes.ts";
import type { Machine, Transformation } from "./machine.ts";
import { pack, packableLoads } from "./packing.ts";
import { onVectors, streaming } from "./vectors.ts";

/** All that planning a nest needs. */
export interface Planning {
  readonly nest: LoopNest;
  readonly dependences: Dependences;
  readonly machine: Machine;
  readonly allowed: ReadonlySet<Transformation>;
}

/** The depth of a tile whose data is used once: few enough rows for the prefetcher to follow them all. */
const STREAMING_DEPTH = 8;
/** The side of a tile in which one access runs along rows and another along columns. */
const TRANSPOSE_TILE = 64;
const MOST_ROWS = 6;

const isScattered = (loop: Loop, body: readonly Node[]): boolean =>
  accessesIn(body).some((access) => spreadOf(access, loop.counter) === "scattered");
const hasLoops = (body: readonly Node[]): boolean => body.some(isLoop);

/** The registers that one copy of `body` keeps busy across its inner loops. */
export function liveRegisters(body: readonly Node[]): number {
  const stores = accessesIn(body.filter(isLoop)).filter(({ kind }) => kind === "store").length;
  return Math.max(1, stores, ...loopsIn(body).map((loop) => loop.carried.length));
}

/** The ways to arrange one band around one choice of column. */
class Arrangements {
  private readonly body: readonly Node[];
  private readonly depth: readonly Loop[];
  private readonly others: readonly Loop[];

  constructor(
    private readonly planning: Planning,
    private readonly band: readonly Loop[],
    private readonly outer: readonly Value[],
    private readonly column: Loop,
  ) {
    this.body = band[band.length - 1].body;
    const stores = accessesIn(this.body).filter(({ kind }) => kind === "store");
    const rest = band.filter((loop) => loop !== column);
    this.depth = hasLoops(this.body)
      ? []
      : rest.filter((loop) => !stores.some((store) => variesWith(store, [loop.counter])));
    this.others = rest.filter((loop) => !this.depth.includes(loop));
  }

  private allows(...transformations: Transformation[]): boolean {
    return transformations.every((transformation) => this.planning.allowed.has(transformation));
  }

  private get isDeep(): boolean {
    return this.depth.length > 0 || hasLoops(this.body);
  }

  private vectorColumn(vectors: number): Loop {
    return onVectors(this.column, this.body, this.planning.machine.vectorSize, vectors);
  }

  /** Builds the nest in this order, if the dependences allow the order and the lockstep in it. */
  private arrange(order: readonly Loop[], body: readonly Node[] = this.body): Loop | undefined {
    const { dependences, nest } = this.planning;
    const tiles = order.filter((loop) => loop.tileOf);
    const points = countersOf(order.filter((loop) => !loop.tileOf));
    const isReordered = points.some((counter, i) => counter !== this.band[i].counter);
    if ((isReordered && !this.allows("interchange")) || (tiles.length > 0 && !this.allows("tile"))) return undefined;
    if (
      !dependences.mayReorder(
        this.band,
        this.outer,
        points,
        tiles.flatMap((tile) => tile.tileOf ?? []),
      )
    )
      return undefined;
    const arranged = scan(iterationSpace(this.band, tiles), order, body);
    const loops = arranged ? perfectNest(arranged, () => true).slice(0, order.length) : [];
    const isSound = loops.every((loop) => {
      if (loop.copies * loop.lanes === 1) return true;
      const around = [...this.outer, ...points.slice(0, points.indexOf(loop.counter))];
      if (!dependences.isParallel({ ...loop, body: this.body }, around)) return false;
      if (loop.lanes > 1) return !whyNotOnVectors(loop, nest) && (!loop.stripOrigin || canMask(loop));
      return loopsIn(loop.body).every((inner) => inner.stripOrigin || !boundsMention(inner, [loop.counter]));
    });
    return isSound ? arranged : undefined;
  }

  /** `for others, column, depth` */
  *plain(): Iterable<Loop | undefined> {
    const { others, depth } = this;
    const streamed = streaming(this.column, this.body, this.planning.machine);
    const vectors = isScattered(this.column, this.body) ? 2 : 8 / liveRegisters(this.body);
    yield this.arrange([...others, this.isDeep ? this.vectorColumn(vectors) : streamed, ...depth]);
    if (depth.length === 0) return;
    yield this.arrange([...others, ...depth, streamed]);
    if (depth[0].trips > 4 * STREAMING_DEPTH) {
      yield this.arrange([
        tileLoop(depth[0], STREAMING_DEPTH),
        ...others,
        this.vectorColumn(Math.min(vectors, 4)),
        ...depth,
      ]);
    }
  }

  /** `for tiles of row and column: for row, column`, where each access runs along one of the two. */
  *transposing(row: Loop): Iterable<Loop | undefined> {
    if (this.isDeep || !isScattered(this.column, this.body) || row.trips <= TRANSPOSE_TILE) return;
    const tiles = [row, this.column].map((loop) => tileLoop(loop, TRANSPOSE_TILE));
    const rest = this.others.filter((loop) => loop !== row);
    yield this.arrange([...rest, ...tiles, row, this.column]);
    if (this.allows("vectorize"))
      yield this.arrange([...rest, ...tiles, row, streaming(this.column, this.body, this.planning.machine)]);
  }

  /** `for others, row, column, depth`, with a block of rows and columns in registers; also a panel of columns at a time. */
  *blocked(rowLoop: Loop): Iterable<Loop | undefined> {
    if (!this.isDeep) return;
    const { depth, body } = this;
    const { vectorRegisters } = this.planning.machine;
    const column = this.vectorColumn(vectorRegisters / 8);
    const rows = Math.floor(
      (0.75 * vectorRegisters) / column.copies / liveRegisters(depth.length > 0 ? [depth[0]] : body),
    );
    const row = {
      ...rowLoop,
      copies: this.allows("unroll-and-jam") ? Math.max(1, Math.min(rows, MOST_ROWS, rowLoop.trips)) : 1,
    };
    const rest = this.others.filter((loop) => loop !== rowLoop);
    yield this.arrange([...rest, row, column, ...depth]);

    const columnTile = tileLoop(column, column.copies * column.lanes);
    const strip = { ...column, stripOrigin: columnTile.counter };
    // Packing comes first and so wins a tie: unlike the others, it does not suffer from strides that are powers of two.
    if (depth.length === 1 && this.allows("pack")) yield this.packed(rest, row, strip, columnTile);
    for (const each of [row, rowLoop]) yield this.arrange([...rest, columnTile, each, strip, ...depth]);
  }

  /** `for others, tiles of depth, tiles of column: pack; for row, column, depth` */
  private packed(rest: readonly Loop[], row: Loop, column: Loop, columnTile: Loop): Loop | undefined {
    const [depth] = this.depth;
    const rowBytes = packableLoads(this.body, { row, column, depth }).reduce(
      (bytes, load) => bytes + elementSize(load) * columnTile.step,
      0,
    );
    if (rowBytes === 0) return undefined;
    const depthTile = tileLoop(
      depth,
      Math.max(1, Math.min(depth.trips, Math.floor(this.planning.machine.l1Size / rowBytes))),
    );
    const space = iterationSpace(this.band, [depthTile, columnTile]);
    const packed = pack(this.body, { row, column, depth, columnTile, depthTile, space });
    const arranged = packed && this.arrange([...rest, depthTile, columnTile, row, column, depth], packed.body);
    const withCopies = (loop: Loop): Loop =>
      loop.counter === columnTile.counter
        ? { ...loop, buffers: packed?.buffers, body: [...(packed?.copies ?? []), ...loop.body] }
        : { ...loop, body: loop.body.filter(isLoop).map(withCopies) };
    return arranged && withCopies(arranged);
  }

  *all(): Iterable<Loop | undefined> {
    const rows = this.others.slice(-3);
    for (const row of rows) yield* this.transposing(row);
    if (!this.allows("vectorize")) {
      yield this.arrange([...this.others, ...this.depth, this.column]);
      return;
    }
    yield* this.plain();
    for (const row of rows) yield* this.blocked(row);
  }
}

/** Every sound arrangement of `band`, within one iteration of the loops whose counters are `outer`. */
export function arrangements(planning: Planning, band: readonly Loop[], outer: readonly Value[]): Loop[] {
  const accesses = accessesIn(band.slice(0, 1));
  const columns = band.filter(
    (loop) => loop.trips > 1 && accesses.some((access) => spreadOf(access, loop.counter) === "contiguous"),
  );
  return columns.flatMap((column) =>
    [...new Arrangements(planning, band, outer, column).all()].filter((loop) => loop !== undefined),
  );
}
