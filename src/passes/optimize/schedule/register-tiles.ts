// Schedules that give one loop of a band, the column, to the lanes of vectors, and perhaps unroll and jam another, the row.
// The loops along which the results stay put, the depth, go innermost, so that a block of results lives in registers.
import { accessesIn, isLoop, type Loop, type Node } from "../../analysis/loops/nest.ts";
import { tileLoop } from "./band.ts";
import { Contraction, depthOf } from "./contraction.ts";
import { spreadOf } from "./lanes.ts";
import type { Band } from "./planning.ts";
import { bestShape, liveRegisters } from "./tile-shape.ts";
import { onVectors, streaming } from "./vectors.ts";

/** The depth of a tile whose data is used once: few enough rows for the prefetcher to follow them all. */
const STREAMING_DEPTH = 8;
/** The side of a tile in which one access runs along rows and another along columns. */
const TRANSPOSE_TILE = 64;

const isScattered = (loop: Loop, body: readonly Node[]): boolean =>
  accessesIn(body).some((access) => spreadOf(access, loop.counter) === "scattered");
const hasLoops = (body: readonly Node[]): boolean => body.some(isLoop);

/** The ways to arrange one band around one choice of column. */
class Arrangements {
  private readonly body: readonly Node[];
  private readonly depth: readonly Loop[];
  private readonly others: readonly Loop[];

  constructor(
    private readonly band: Band,
    private readonly column: Loop,
  ) {
    this.body = band.body;
    this.depth = depthOf(band).filter((loop) => loop !== column);
    this.others = band.loops.filter((loop) => loop !== column && !this.depth.includes(loop));
  }

  private get isDeep(): boolean {
    return this.depth.length > 0 || hasLoops(this.body);
  }

  private vectorColumn(vectors: number): Loop {
    return onVectors(this.column, this.body, this.band.planning.machine, vectors);
  }

  /** `for others, column, depth` */
  *plain(): Iterable<Loop | undefined> {
    const { others, depth } = this;
    const streamed = streaming(this.column, this.body, this.band.planning.machine);
    const vectors = isScattered(this.column, this.body) ? 2 : 8 / liveRegisters(this.body);
    yield this.band.arrange([...others, this.isDeep ? this.vectorColumn(vectors) : streamed, ...depth]);
    if (depth.length === 0) return;
    yield this.band.arrange([...others, ...depth, streamed]);
    if (depth[0].trips > 4 * STREAMING_DEPTH) {
      yield this.band.arrange([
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
    yield this.band.arrange([...rest, ...tiles, row, this.column]);
    if (this.band.allows("vectorize"))
      yield this.band.arrange([...rest, ...tiles, row, streaming(this.column, this.body, this.band.planning.machine)]);
  }

  /** `for others, row, column, depth`, with a block of rows and columns in registers; also a panel of columns at a time. */
  *blocked(rowLoop: Loop): Iterable<Loop | undefined> {
    const { band, depth, body } = this;
    if (!this.isDeep || !band.allows("unroll-and-jam")) return;
    const roles = { row: rowLoop, column: this.column, depth, body };
    const { row = rowLoop, column } = bestShape(roles, [], band.planning.machine);
    yield band.arrange([...this.others.filter((loop) => loop !== rowLoop), row, column, ...depth]);
    yield new Contraction(band, this.column, rowLoop).arrange();
  }

  *all(): Iterable<Loop | undefined> {
    const rows = this.others.slice(-3);
    for (const row of rows) yield* this.transposing(row);
    if (!this.band.allows("vectorize")) {
      yield this.band.arrange([...this.others, ...this.depth, this.column]);
      return;
    }
    yield* this.plain();
    for (const row of rows) yield* this.blocked(row);
  }
}

/** Every sound arrangement of a band. */
export function arrangements(band: Band): Loop[] {
  const accesses = accessesIn(band.body);
  const columns = band.loops.filter(
    (loop) => loop.trips > 1 && accesses.some((access) => spreadOf(access, loop.counter) === "contiguous"),
  );
  return columns.flatMap((column) => [...new Arrangements(band, column).all()].filter((loop) => loop !== undefined));
}
