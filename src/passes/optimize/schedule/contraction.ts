// The schedule of a contraction, and of any other nest that works at length on each result:
//
//   for the other loops, tiles of the depth, blocks of columns:
//     pack what the rows share                          stays in the second level of the cache
//     for rows, a few at a time:                        their operands stay in the first
//       for panels of the block:
//         for depth: a strip of the columns, on vectors the results stay in registers
import { type MemRefType, productOf, sumOf, Value } from "../../../ir/index.ts";
import { sizeOf } from "../../../target/index.ts";
import { eliminate } from "../../analysis/constraints.ts";
import { Linear } from "../../analysis/linear.ts";
import {
  type Access,
  accessesIn,
  boundsOf,
  countersOf,
  extentOf,
  isLoop,
  type Loop,
  loopsIn,
  type Node,
  sameElement,
  type Table,
  variesWith,
} from "../../analysis/loops/nest.ts";
import { iterationSpace, scan, tileLoop } from "./band.ts";
import { isAllHarmless, spreadOf } from "./lanes.ts";
import {
  isTabulable,
  loopsMoving,
  type Panels,
  packedAccess,
  redirect,
  type Span,
  sharedLoads,
  spanOf,
  tableFor,
} from "./packing.ts";
import type { Band } from "./planning.ts";
import { bestShape, depthLoops, type Roles, stripForms, type TileShape } from "./tile-shape.ts";

/** The first level of the cache holds a tile's depth this many times over: for its rows, and what streams past them. */
const BYTES_PER_DEPTH = 128;
/** Packing at run time takes no more of the stack. */
const MOST_PACKED_BYTES = 512 << 10;
/** Fewer rows do not repay the copying of what lies along the column already. */
const FEW_ROWS = 12;

/** The loops of a band along which its results stay put. */
export function depthOf({ loops, body }: Band): Loop[] {
  const stores = accessesIn(body).filter(({ kind }) => kind === "store");
  return body.some(isLoop) ? [] : loops.filter((loop) => !stores.some((store) => variesWith(store, [loop.counter])));
}

const isStatic = (loop: Loop): boolean => extentOf(loop) !== undefined;
const tripsOf = (loops: readonly Loop[]): number => productOf(loops.map(({ trips }) => trips));

/** `nest` with the loop over `counter` replaced. */
function replacing(nest: Loop, counter: Value, replace: (loop: Loop) => Loop): Loop {
  if (nest.counter === counter) return replace(nest);
  return { ...nest, body: nest.body.map((node) => (isLoop(node) ? replacing(node, counter, replace) : node)) };
}

/** One choice of a row and a column in a band. */
export class Contraction {
  readonly shape: TileShape;
  private readonly roles: Roles;
  /** The loops outside the blocks, and those besides the row that share a block. */
  private readonly rest: readonly Loop[];
  private readonly outerRows: readonly Loop[];
  private readonly tabulated: readonly Access[];
  private readonly copied: readonly Access[];

  constructor(
    private readonly band: Band,
    column: Loop,
    row: Loop | undefined,
  ) {
    const depth = depthOf(band).filter((loop) => loop !== column && loop !== row);
    this.roles = { column, row, depth, body: band.body };
    const shared = sharedLoads(this.roles);
    const others = band.loops.filter((loop) => loop !== column && loop !== row && !depth.includes(loop));
    this.rest = others.filter((loop) => !band.isRectangular || shared.some((load) => variesWith(load, [loop.counter])));
    this.outerRows = others.filter((loop) => !this.rest.includes(loop));
    const packable = band.allows("pack") ? shared : [];
    this.tabulated = band.isRectangular ? packable.filter((load) => isTabulable(load, band)) : [];
    const copyable = packable.filter((load) => !this.tabulated.includes(load) && this.repaysCopying(load));
    this.copied = this.bytesPerColumn(copyable, 1) * 64 <= MOST_PACKED_BYTES ? copyable : [];
    this.shape = bestShape(this.roles, [...this.tabulated, ...this.copied], band.planning.machine);
  }

  /** The depth loops that move `load`, but for the first of the band, which is cut into tiles. */
  private wholeDepth(load: Access): Loop[] {
    return loopsMoving(load, depthLoops(this.roles)).filter((loop) => loop !== this.roles.depth[0]);
  }

  private bytesOf({ value }: Access): number {
    return sizeOf(value.type, this.band.planning.machine.dataLayout);
  }

  private bytesPerColumn(loads: readonly Access[], tiledDepth: number): number {
    return tiledDepth * sumOf(loads.map((load) => this.bytesOf(load) * tripsOf(this.wholeDepth(load))));
  }

  private repaysCopying(load: Access): boolean {
    const { row, column } = this.roles;
    if (!row || !this.wholeDepth(load).every(isStatic)) return false;
    if (spreadOf(load, column.counter) !== "contiguous") return true;
    const { type } = load.memref;
    const isSmall = type.hasStaticShape && type.elementCount * this.bytesOf(load) <= this.band.planning.machine.l1Size;
    return !isSmall && tripsOf([row, ...this.outerRows]) >= FEW_ROWS;
  }

  /** Whether this schedule is so clearly right that no other need be tried. */
  get isNatural(): boolean {
    const { row, column, body } = this.roles;
    const deep = depthLoops(this.roles);
    if (deep.length === 0 || !this.band.isRectangular || !loopsIn(body).every(isStatic)) return false;
    const packed = [...this.tabulated, ...this.copied];
    const loads = accessesIn(body).filter((access) => variesWith(access, countersOf(deep)));
    if (loads.some((load) => !packed.includes(load) && spreadOf(load, column.counter) === "scattered")) return false;
    const isReusedBothWays =
      sharedLoads(this.roles).length > 0 &&
      loads.some((load) => row && variesWith(load, [row.counter]) && !variesWith(load, [column.counter]));
    return isReusedBothWays || this.tabulated.length > 0 || deep.every(({ carried }) => carried.length > 0);
  }

  /** The tiles of the first depth loop, if what is packed would be too deep without them. */
  private depthTiles(width: number): Loop[] {
    const [first] = this.roles.depth;
    if (!first || this.copied.length === 0) return [];
    const { l1Size } = this.band.planning.machine;
    const bytes = this.bytesPerColumn(this.copied, 1);
    const whole = Math.max(...this.copied.map((load) => tripsOf(this.wholeDepth(load))));
    const most = Math.max(1, Math.floor(l1Size / (this.band.isRectangular ? BYTES_PER_DEPTH * whole : bytes * width)));
    return [tileLoop(first, isStatic(first) ? Math.ceil(first.trips / Math.ceil(first.trips / (2 * most))) : most)];
  }

  /** How many panels a block has. Those of a triangle could not start at the same column for every row. */
  private panelsPerBlock(width: number, depthTile: Loop | undefined): number {
    const { column, depth } = this.roles;
    if (!this.band.isRectangular) return 1;
    const { l2Size } = this.band.planning.machine;
    const tiledDepth = depthTile?.step ?? depth[0]?.trips ?? 1;
    const bytes = width * this.bytesPerColumn(sharedLoads(this.roles), tiledDepth);
    const room = this.copied.length > 0 ? Math.min(l2Size / 2, MOST_PACKED_BYTES) : l2Size / 4;
    const most = Math.max(1, Math.floor(room / Math.max(bytes, width)));
    const all = Math.ceil(column.trips / width);
    return isStatic(column) ? Math.ceil(all / Math.ceil(all / most)) : most;
  }

  /** The nest, unless the dependences forbid it. */
  arrange(): Loop | undefined {
    const { band, shape, rest, outerRows } = this;
    const { depth } = this.roles;
    const width = shape.column.copies * shape.column.lanes;
    const depthTiles = this.depthTiles(width);
    const count = this.panelsPerBlock(width, depthTiles[0]);
    const block = tileLoop(shape.column, width * count);
    const start = count > 1 ? new Value(block.counter.type, undefined, 0) : block.counter;
    const forms = stripForms(shape.column, band.isRectangular ? extentOf(shape.column) : undefined);
    const strip = { ...shape.column, strip: { origin: start, forms } };
    const panels: Panels = { column: strip.counter, start, origin: Linear.of(block.counter), width, count };
    /** Puts the loop over a block's panels around the loop over `counter`. */
    const inPanels = (nest: Loop, counter: Value): Loop => {
      const bounds = { lower: [panels.origin], upper: [...strip.upper, panels.origin.plus(block.step)] };
      const loop = { ...tileLoop(shape.column, width), ...bounds, counter: start, trips: count };
      const narrowed = replacing(nest, strip.counter, (each) => ({ ...each, trips: Math.min(each.trips, width) }));
      return count > 1 ? replacing(narrowed, counter, (inner) => ({ ...loop, body: [inner] })) : nest;
    };

    let { body } = band;
    const tables: Table[] = [];
    for (const load of distinct(this.tabulated)) {
      const all = { ...panels, origin: strip.lower[0], count: Math.ceil(strip.trips / width) };
      const [outer, deep] = [rest, depthLoops(this.roles)].map((loops) => loopsMoving(load, loops).map(spanOf));
      const packed = packedAccess(load, outer, all, deep);
      tables.push(tableFor(load, band, packed.memref, [outer, all, deep]));
      body = redirect(body, load, packed);
    }

    const buffers: Value<MemRefType>[] = [];
    const copies: Loop[] = [];
    const rows = [...outerRows, ...(shape.row ? [shape.row] : [])];
    for (const load of distinct(this.copied)) {
      const tiled = depthTiles.map(
        ({ counter, step }): Span => ({ ...spanOf(depth[0]), origin: Linear.of(counter), extent: step }),
      );
      const whole = this.wholeDepth(load);
      const packed = packedAccess(load, [], panels, [...tiled, ...whole.map(spanOf)]);
      const unused = [...rows, ...depth.slice(1).filter((loop) => !whole.includes(loop))];
      const space = [...iterationSpace(band.loops, [...depthTiles, block]), ...whole.flatMap(boundsOf)];
      const loops = [
        ...depthTiles.map(({ step }) => ({ ...depth[0], trips: Math.min(step, depth[0].trips) })),
        ...whole,
      ];
      const copy = scan(
        countersOf(unused).reduce(eliminate, space),
        [...loops.map((loop) => ({ ...loop, carried: [] })), strip],
        [{ kind: "statement", steps: [load, { ...packed, kind: "store" }] }],
      );
      if (!copy) return undefined;
      // The copy follows the rows of its source.
      copies.push(inPanels(copy, spreadOf(load, strip.counter) === "contiguous" ? strip.counter : copy.counter));
      buffers.push(packed.memref);
      body = redirect(body, load, packed);
    }

    const jammed = rows.map((loop) => ({ ...loop, overhangs: loop.copies > 1 && isAllHarmless(body) }));
    const nest = band.arrange([...rest, ...depthTiles, block, ...jammed, strip, ...depth], body);
    const withCopies = (loop: Loop): Loop =>
      buffers.length > 0 ? { ...loop, buffers, body: [...copies, ...loop.body] satisfies Node[] } : loop;
    return nest && { ...replacing(inPanels(nest, strip.counter), block.counter, withCopies), tables };
  }
}

function distinct(loads: readonly Access[]): Access[] {
  return loads.filter((load, i) => loads.findIndex((other) => sameElement(load, other)) === i);
}

/** The best natural schedule of a band, if it has one. */
export function naturalContraction(band: Band): Loop | undefined {
  if (!band.allows("vectorize", "unroll-and-jam")) return undefined;
  const depth = depthOf(band);
  // Of equally good choices, the innermost loops are the nearest to each other in memory.
  const free = band.loops.filter((loop) => loop.trips > 1 && !depth.includes(loop)).reverse();
  const choices = free.flatMap((column) =>
    [...free.filter((loop) => loop !== column), undefined].map((row) => new Contraction(band, column, row)),
  );
  const natural = choices.filter((choice) => choice.isNatural).sort((a, b) => a.shape.cycles - b.shape.cycles);
  for (const choice of natural) {
    const nest = choice.arrange();
    if (nest) return nest;
  }
  return undefined;
}
