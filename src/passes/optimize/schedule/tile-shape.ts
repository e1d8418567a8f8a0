// Chooses the block of results that a contraction keeps in registers: so many rows by so many vectors.

import * as arith from "../../../dialects/arith/index.ts";
import { productOf, sumOf } from "../../../ir/index.ts";
import type { Target } from "../../../target/index.ts";
import { fastMathOf } from "../../analysis/fast-math.ts";
import {
  type Access,
  accessesIn,
  type Computation,
  countersOf,
  extentOf,
  isLoop,
  type Loop,
  loopsIn,
  type Node,
  type StripForm,
  stepsIn,
  variesWith,
} from "../../analysis/loops/nest.ts";
import { spreadOf } from "./lanes.ts";
import { onVectors } from "./vectors.ts";

/** The parts that the loops of a band play around a block of results. */
export interface Roles {
  /** Runs across the lanes of vectors. */
  readonly column: Loop;
  /** Is unrolled and jammed. */
  readonly row: Loop | undefined;
  /** The loops of the band along which the results stay put. Any loops in `body` are depth too. */
  readonly depth: readonly Loop[];
  readonly body: readonly Node[];
}

/** The row and the column with their copies and lanes, and the cycles that a result then takes. */
export interface TileShape {
  readonly row: Loop | undefined;
  readonly column: Loop;
  readonly cycles: number;
}

/** Each row takes an address register, unless the rows lie a constant apart. */
const MOST_ROWS = { dynamic: 6, static: 8 };
const MOST_VECTORS = { withRows: 4, alone: 8 };
const CYCLES = { op: 0.5, load: 0.5, lane: 1.2, latency: 4, iteration: 0.25, tile: 10 };
/** What the second level of the cache delivers in a cycle, in vectors. */
const VECTORS_FROM_L2 = 0.5;

/** The registers that one copy of `body` keeps busy across its inner loops. */
export function liveRegisters(body: readonly Node[]): number {
  const stores = accessesIn(body.filter(isLoop)).filter(({ kind }) => kind === "store").length;
  return Math.max(1, stores, ...loopsIn(body).map((loop) => loop.carried.length));
}

/** Every loop that runs while the block stays in registers. */
export function depthLoops({ depth, body }: Pick<Roles, "depth" | "body">): Loop[] {
  return [...depth, ...loopsIn(body)];
}

/** A product that LLVM fuses with the sum that takes it. */
function isFused({ op }: Computation): boolean {
  return op.info === arith.MulFOp && fastMathOf(op).includes("contract");
}

/** The sizes of the pieces that `loop` is cut into, each with how many there are. */
function pieces(loop: Loop | undefined, size: number): [size: number, count: number][] {
  const extent = loop ? extentOf(loop) : 1;
  if (extent === undefined) return [[size, (loop?.trips ?? 1) / size]];
  return [[size, Math.floor(extent / size)], ...(extent % size > 0 ? [[extent % size, 1] as [number, number]] : [])];
}

/** The best shape for these roles. The loads in `packed` will run along the column, whatever they do now. */
export function bestShape(roles: Roles, packed: readonly Access[], machine: Target): TileShape {
  const { row, column, depth, body } = roles;
  const { lanes } = onVectors(column, body, machine, 1);
  const deep = depthLoops(roles);
  const inner = stepsIn(depth.length > 0 ? body : body.filter(isLoop));
  const hot = inner.filter((step) => step.kind === "computation" || variesWith(step, countersOf(deep)));
  const cold = stepsIn(body).filter((step) => !hot.includes(step));
  const perRow = (access: Access): boolean => row !== undefined && variesWith(access, [row.counter]);
  const spread = (access: Access): string =>
    packed.includes(access) ? "contiguous" : spreadOf(access, column.counter);
  const shared = hot.filter((step) => step.kind === "load" && !perRow(step) && spread(step) !== "uniform").length;
  const isFree = (step: Access | Computation): boolean => step.kind === "computation" && isFused(step);

  const issue = (steps: readonly (Access | Computation)[], rows: number, vectors: number): number => {
    const accessing = (access: Access): number =>
      (perRow(access) ? rows : 1) *
      ({ uniform: CYCLES.load, contiguous: vectors * CYCLES.load }[spread(access)] ?? vectors * lanes * CYCLES.lane);
    const memory = sumOf(steps.map((step) => (step.kind === "computation" ? 0 : accessing(step))));
    const ops = steps.filter((step) => step.kind === "computation" && !isFree(step)).length;
    // Of two shapes that keep the arithmetic units busy, the one with fewer loads has more to spare.
    return Math.max(memory, ops * rows * vectors * CYCLES.op) + memory / 20;
  };
  const tileCycles = (rows: number, vectors: number): number => {
    const step = Math.max(issue(hot, rows, vectors), CYCLES.latency, (shared * vectors) / VECTORS_FROM_L2);
    return (
      productOf(deep.map(({ trips }) => trips)) * (step + CYCLES.iteration) + issue(cold, rows, vectors) + CYCLES.tile
    );
  };

  const hasStaticRows = accessesIn(body).every(({ memref }) => memref.type.hasStaticShape);
  const mostRows = row ? Math.min(row.trips, hasStaticRows ? MOST_ROWS.static : MOST_ROWS.dynamic) : 1;
  const mostVectors = Math.min(Math.ceil(column.trips / lanes), row ? MOST_VECTORS.withRows : MOST_VECTORS.alone);
  const live = liveRegisters(depth.length > 0 ? [depth[0]] : body);
  let best: TileShape = { row, column: { ...column, lanes }, cycles: Infinity };
  for (let vectors = 1; vectors <= mostVectors; vectors++) {
    for (let rows = 1; rows <= mostRows; rows++) {
      const temporaries = (rows > 1 ? shared * vectors : 0) + (hot.some(isFree) ? 1 : 2);
      if (rows * vectors * live + temporaries > machine.vectorRegisters) break;
      const tiles = pieces(row, rows).flatMap(([height, down]) =>
        pieces(column, vectors * lanes).map(
          ([width, across]) => down * across * tileCycles(height, Math.ceil(width / lanes)),
        ),
      );
      const cycles = sumOf(tiles) / (column.trips * (row?.trips ?? 1));
      if (cycles < best.cycles)
        best = { row: row && { ...row, copies: rows }, column: { ...column, lanes, copies: vectors }, cycles };
    }
  }
  return best;
}

/** How to run the strips of a column. If its extent is known only the last can be cut short, and else any. */
export function stripForms({ copies, lanes }: Loop, extent: number | undefined): StripForm[] {
  const whole = { copies, isMasked: false };
  if (extent !== undefined) {
    const rest = extent % (copies * lanes);
    const last = { copies: Math.ceil(rest / lanes), isMasked: rest % lanes > 0 };
    return [...(extent > rest ? [whole] : []), ...(rest > 0 ? [last] : [])];
  }
  const narrow = copies > 2 ? [1, 2].map((fewer) => ({ copies: fewer, isMasked: true })) : [];
  // Even where masks are cheap, they keep some CPUs from fetching ahead.
  return [whole, ...narrow, { copies, isMasked: true }];
}
