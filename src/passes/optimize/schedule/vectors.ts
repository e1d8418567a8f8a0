// How wide a loop's vectors are, and how many it takes at a time.

import { sizeOf, type Target } from "../../../target/index.ts";
import {
  type Access,
  accessesIn,
  type Loop,
  loopsIn,
  type Node,
  stepsIn,
  variesWith,
} from "../../analysis/loops/nest.ts";
import { type Spread, spreadOf } from "./lanes.ts";
import { NARROW_VECTOR_SIZE, withNarrowVectors } from "./machine.ts";

const MOST_LANES = 32;
/** A body of so few ops is outweighed by its loop, unless each step covers this many bytes. */
const SHORT_BODY = 12;
const STREAMING_BYTES = 128;

/** `loop` on vectors that its widest elements fill, with up to `vectors` of them at a time. */
export function onVectors(
  loop: Loop,
  body: readonly Node[],
  { vectorSize, dataLayout }: Target,
  vectors: number,
): Loop {
  const moving = accessesIn(body).filter((access) => variesWith(access, [loop.counter]));
  const carried = [loop, ...loopsIn(body)].flatMap((each) => each.carried.map(({ next }) => next));
  const widest = Math.max(
    1,
    ...[...moving.map(({ value }) => value), ...carried].map(({ type }) => sizeOf(type, dataLayout)),
  );
  const exponent = Math.min(Math.floor(Math.log2(Math.max(1, vectorSize / widest))), Math.ceil(Math.log2(loop.trips)));
  const lanes = Math.max(2, Math.min(2 ** exponent, MOST_LANES));
  return { ...loop, lanes, copies: Math.max(1, Math.min(Math.floor(vectors), Math.ceil(loop.trips / lanes))) };
}

/** An innermost loop on vectors. LLVM does not unroll a loop that is on vectors already, so a short body takes several. */
export function streaming(loop: Loop, body: readonly Node[], machine: Target): Loop {
  const { vectorSize } = machine;
  const moving = accessesIn(body).filter((access) => variesWith(access, [loop.counter]));
  const [loads, stores] = ["load", "store"].map((wanted) => moving.filter(({ kind }) => kind === wanted));
  const spreads = (accesses: readonly Access[]): Spread[] => accesses.map((access) => spreadOf(access, loop.counter));
  const narrow = onVectors(loop, body, withNarrowVectors(machine), 1);
  if (spreads(moving).includes("scattered") || spreads(stores).includes("strided")) return narrow;

  // The widest stores cross a cache line unless they are aligned, so they need other work to pay for them.
  const isShort = stepsIn(body).length <= SHORT_BODY;
  const size = isShort && loads.length <= stores.length ? Math.min(vectorSize, NARROW_VECTOR_SIZE) : vectorSize;
  const wide = onVectors(
    loop,
    body,
    { ...machine, vectorSize: size },
    isShort ? Math.min(4, STREAMING_BYTES / size) : 1,
  );
  // A masked store covers the start of the next row, and a load from there would wait until it has reached the cache.
  const isInPlace = loads.some((load) => stores.some((store) => store.memref === load.memref));
  const tailLanes = [narrow.lanes, ...(isInPlace ? [1] : [])].filter((lanes) => lanes < wide.copies * wide.lanes);
  return { ...wide, tailLanes };
}
