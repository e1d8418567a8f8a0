// Takes several iterations of a loop at once, though each needs the one before, by letting each trail a little behind it.
// The loops inside advance a block at a time:
//
//   for t: { for i: S; for i: T }   =>   for tiles of t: for w: for t in the tile: { for i in block w - lag * t: S; ... }
//
// With large blocks, a stencil's data stays in the cache from one step of time to the next. With blocks of one element, the
// recurrences of several rows overlap.
import { productOf, sumOf, Value } from "../../../ir/index.ts";
import { sizeOf } from "../../../target/index.ts";
import { Linear } from "../../analysis/linear.ts";
import { type Dependences, type Relations, sameIteration } from "../../analysis/loops/dependence.ts";
import {
  accessesIn,
  boundsMention,
  extentOf,
  heightOf,
  isLoop,
  type Loop,
  perfectNest,
  variesWith,
} from "../../analysis/loops/nest.ts";
import { tileLoop } from "./band.ts";
import type { Planning } from "./planning.ts";

/** A stencil reaches no further. */
const LONGEST_DISTANCE = 4;
const ROWS_IN_FLIGHT = 8;
const STEPS = { least: 2, most: 32 };
/** A guess at an extent that is not known, by the number of dimensions: the more, the shorter. */
const TYPICAL_EXTENTS = [0, 1 << 16, 512, 64];

/** One of the loops inside, and how far it trails the first. One with fewer dimensions than the others stays at 0. */
interface Sweep {
  readonly loop: Loop;
  readonly position: Linear;
  readonly shift: number;
}

interface Skew {
  readonly sweeps: readonly Sweep[];
  /** How far each iteration trails the one before. */
  readonly lag: number;
}

/** The least skew under which no access comes before one that it depends on. */
function leastSkew(
  { counter, body, step, carried, guards }: Loop,
  outer: readonly Value[],
  dependences: Dependences,
): Skew | undefined {
  const isSweep = (loop: Loop): boolean =>
    loop.step === 1 &&
    loop.carried.length === 0 &&
    !loop.guards &&
    !boundsMention(loop, [counter]) &&
    loop.lower.length === 1 &&
    loop.upper.length === 1 &&
    loop.lower[0].isConstant;
  if (step !== 1 || carried.length > 0 || guards || body.length === 0 || !body.every(isLoop) || !body.every(isSweep))
    return undefined;
  const trailing = (from: Sweep, to: Omit<Sweep, "shift">, relation: Relations[number][1]): number =>
    from.shift +
    dependences.distanceBack(
      [accessesIn([from.loop]), from.position],
      [accessesIn([to.loop]), to.position],
      [...sameIteration(outer), [counter, relation]],
      LONGEST_DISTANCE,
    );
  const sweeps: Sweep[] = [];
  for (const loop of body) {
    const position = heightOf([loop]) < heightOf(body) ? new Linear(0) : Linear.of(loop.counter);
    const shift = Math.max(0, ...sweeps.map((earlier) => trailing(earlier, { loop, position }, "=")));
    if (shift === Infinity) return undefined;
    sweeps.push({ loop, position, shift });
  }
  const lag = Math.max(0, ...sweeps.flatMap((from) => sweeps.map((to) => trailing(from, to, "<") - to.shift)));
  return lag === Infinity ? undefined : { sweeps, lag };
}

/** The loop in tiles of `steps` iterations, and what is inside it in blocks of `size`. `plan` schedules each sweep. */
function skewed(loop: Loop, { sweeps, lag }: Skew, steps: number, size: number, plan: Refinement): Loop {
  const tile = { ...tileLoop(loop, steps), isSerial: true };
  const [front, first] = [new Value(loop.counter.type, undefined, 0), Linear.of(tile.counter)];
  const body = sweeps.map(({ loop: sweep, position, shift }): Loop => {
    const start = Linear.of(front).plus(Linear.of(loop.counter).minus(first), -lag).minus(shift);
    const end = start.plus(size);
    if (position.isConstant) return { ...sweep, guards: [position.minus(start), end.minus(position).minus(1)] };
    return {
      ...sweep,
      lower: [...sweep.lower, start],
      upper: [...sweep.upper, end],
      trips: Math.min(size, sweep.trips),
    };
  });
  const ranges = sweeps.map(({ loop: { lower, upper }, position }) =>
    position.isConstant ? [position, position.plus(1)] : [lower[0], upper[0]],
  );
  const moving = sweeps.find(({ position }) => !position.isConstant)?.loop ?? loop;
  const fronts: Loop = {
    ...tileLoop(moving, size),
    counter: front,
    lower: [new Linear(Math.min(...ranges.map(([lower]) => lower.constant)))],
    upper: ranges.map(([, upper], i) => upper.plus(sweeps[i].shift + lag * (steps - 1))),
    runsToFurthest: true,
    isSerial: true,
  };
  const within = {
    ...loop,
    lower: [first],
    upper: [...loop.upper, first.plus(steps)],
    trips: steps,
    body,
    isSerial: true,
  };
  return { ...tile, body: [{ ...fronts, body: [plan(within, [tile, fronts])] }] };
}

/** Schedules the body of a loop that stands inside these new ones. */
export type Refinement = (loop: Loop, around: readonly Loop[]) => Loop;

/** `loop`, whose iterations are rows with a recurrence along each, as a wavefront over a few rows at a time. */
export function wavefront(loop: Loop, outer: readonly Value[], { dependences }: Planning): Loop | undefined {
  const [inner] = loop.body;
  if (loop.body.length > 1 || heightOf(loop.body) !== 1 || !isLoop(inner) || loop.trips < ROWS_IN_FLIGHT)
    return undefined;
  if (dependences.isParallel(loop, outer) || dependences.isParallel(inner, [...outer, loop.counter])) return undefined;
  const skew = leastSkew(loop, outer, dependences);
  // One more, so that a row needs nothing that the row above has only just begun to work out.
  return skew && skewed(loop, { ...skew, lag: skew.lag + 1 }, ROWS_IN_FLIGHT, 1, (within) => within);
}

/** `loop`, whose iterations sweep the same arrays again and again, in tiles whose data stays in the cache. */
export function timeTiles(loop: Loop, outer: readonly Value[], planning: Planning, plan: Refinement): Loop | undefined {
  const { dependences, machine } = planning;
  const stores = accessesIn([loop]).filter(({ kind }) => kind === "store");
  const height = heightOf(loop.body);
  const deepest = loop.body.filter(isLoop).find((sweep) => heightOf([sweep]) === height);
  if (!deepest || height >= TYPICAL_EXTENTS.length || stores.some((store) => variesWith(store, [loop.counter])))
    return undefined;
  if (!loop.body.every((sweep) => isLoop(sweep) && dependences.isParallel(sweep, [...outer, loop.counter])))
    return undefined;

  const [length, ...slab] = perfectNest(deepest, () => true).map((each) => extentOf(each) ?? TYPICAL_EXTENTS[height]);
  const arrays = new Set(accessesIn([loop]).flatMap(({ memref }) => (memref.type.rank >= height ? memref : [])));
  const slabBytes =
    productOf(slab) * sumOf([...arrays].map(({ type }) => sizeOf(type.elementType, machine.dataLayout)));
  const room = (height === 1 ? machine.l1Size : machine.l2Size) / 2;
  const skew = length * slabBytes > 2 * room ? leastSkew(loop, outer, dependences) : undefined;
  if (!skew || skew.lag === 0) return undefined;
  const slabs = room / slabBytes;
  const size = height === 1 ? 2 ** Math.floor(Math.log2(slabs)) : Math.ceil(slabs / 8);
  const steps = Math.min(STEPS.most, loop.trips, height === 1 ? STEPS.most : Math.floor((slabs - size) / skew.lag));
  return steps >= STEPS.least ? skewed(loop, skew, steps, size, plan) : undefined;
}
