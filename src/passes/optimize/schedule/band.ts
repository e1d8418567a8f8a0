// Reorders and tiles perfectly nested loops. The new bounds come from eliminating counters, innermost first.
import { Value } from "../../../ir/index.ts";
import { type Constraints, eliminate, implies, normalize } from "../../analysis/constraints.ts";
import { Linear } from "../../analysis/linear.ts";
import { boundsOf, type Loop, type Node, perfectNest } from "../../analysis/loops/nest.ts";

/** The perfectly nested loops, from `loop` down, whose order is ours to choose as far as their form goes. */
export function bandAt(loop: Loop): Loop[] {
  return perfectNest(loop, (each) => each.step === 1 && each.carried.length === 0 && !each.guards);
}

/** A loop over the tiles of `loop`, still without bounds. */
export function tileLoop(loop: Loop, size: number): Loop {
  const counter = new Value(loop.counter.type, undefined, 0);
  return {
    ...loop,
    counter,
    step: size,
    tileOf: loop.counter,
    trips: Math.ceil(loop.trips / size),
    copies: 1,
    lanes: 1,
  };
}

/** The iterations of `band`, with each counter kept within the current tile. */
export function iterationSpace(band: readonly Loop[], tiles: readonly Loop[]): Linear[] {
  const withinTile = ({ counter, tileOf = counter, step }: Loop): Linear[] =>
    boundsOf({ counter: tileOf, lower: [Linear.of(counter)], upper: [Linear.of(counter).plus(step)] });
  return normalize([...band.flatMap(boundsOf), ...tiles.flatMap(withinTile)]);
}

function withoutImplied(bounds: Constraints, context: Constraints): Linear[] {
  let kept = [...bounds];
  for (const bound of bounds) {
    const others = kept.filter((other) => other !== bound);
    if (others.length > 0 && implies([...context, ...others], bound)) kept = others;
  }
  return kept;
}

/** Nests `loops` around `body`, with bounds that visit exactly the points of `space`. Fails where a bound would need a division. */
export function scan(space: Constraints, loops: readonly Loop[], body: readonly Node[]): Loop | undefined {
  let nest: Loop | undefined;
  for (const loop of loops.toReversed()) {
    const { counter, step, tileOf } = loop;
    if (space.some((constraint) => Math.abs(constraint.coefficient(counter)) > 1)) return undefined;
    const outside = eliminate(space, counter);
    const side = (sign: number): Linear[] =>
      withoutImplied(
        space.filter((constraint) => constraint.coefficient(counter) === sign),
        outside,
      ).map((constraint) => Linear.of(counter).plus(constraint, -sign));
    // A tile that only just reaches the first point would do, but the first tile may as well start there.
    const lower = side(1).map((bound) => bound.plus(tileOf ? step - 1 : 0));
    const upper = side(-1).map((bound) => bound.plus(1));
    if (lower.length === 0 || upper.length === 0) return undefined;
    const tileSize = loops.find((other) => other.tileOf === counter)?.step ?? Infinity;
    nest = { ...loop, lower, upper, trips: Math.min(loop.trips, tileSize), body: nest ? [nest] : body };
    space = outside;
  }
  return nest && space.length > 0 ? { ...nest, guards: space } : nest;
}
