// Copies what the rows of a contraction share into panels, each as wide as a strip, in the order in which it is read:
//
//   b[k, j]   =>   packed[panel of j][k][j within the panel]
//
// A constant is packed whole, at compile time. Anything else is packed at run time, a block of panels at a time.
import { MemRefType, productOf, sumOf, Value } from "../../../ir/index.ts";
import { constantBehind, gather, type Walk } from "../../analysis/constant-data.ts";
import { Linear } from "../../analysis/linear.ts";
import {
  type Access,
  accessesIn,
  countersOf,
  extentOf,
  type Loop,
  loopsIn,
  mapAccesses,
  type Node,
  sameElement,
  stepsIn,
  type Table,
  variesWith,
} from "../../analysis/loops/nest.ts";
import type { Band } from "./planning.ts";
import { depthLoops, type Roles } from "./tile-shape.ts";

/** A packed constant may be this many times as large as it was. */
const MOST_GROWTH = 2;

/** The part of a loop's range that a buffer holds. */
export interface Span {
  readonly counter: Value;
  readonly origin: Linear;
  readonly extent: number;
}

/** The columns that a buffer holds: `count` panels of `width`, from `origin` on. `start` is that of the current one. */
export interface Panels {
  readonly column: Value;
  readonly start: Value;
  readonly origin: Linear;
  readonly width: number;
  readonly count: number;
}

/** The whole range of a loop with constant bounds. */
export function spanOf({ counter, lower, trips }: Loop): Span {
  return { counter, origin: lower[0], extent: trips };
}

/** The loads that every row repeats, and that move with the column and the depth, of memory that the body does not write. */
export function sharedLoads(roles: Roles): Access[] {
  const { row, column, body } = roles;
  const stores = accessesIn(body).filter(({ kind }) => kind === "store");
  return stepsIn(body).filter(
    (step): step is Access =>
      step.kind === "load" &&
      !stores.some(({ memref }) => memref === step.memref) &&
      step.subscripts.every(Boolean) &&
      !(row && variesWith(step, [row.counter])) &&
      variesWith(step, [column.counter]) &&
      variesWith(step, countersOf(depthLoops(roles))),
  );
}

/** The loops among `loops` that move `load`. */
export function loopsMoving(load: Access, loops: readonly Loop[]): Loop[] {
  return loops.filter((loop) => variesWith(load, [loop.counter]));
}

/** Whether `load` reads a constant, at places that are known at compile time. */
export function isTabulable(load: Access, { planning, loops, body }: Band): boolean {
  const moving = loopsMoving(load, [...loops, ...loopsIn(body)]);
  const counters = countersOf(moving);
  const isClosed = load.subscripts.every(
    (sum) => sum && [...sum.terms.keys()].every((term) => counters.includes(term)),
  );
  if (!planning.symbols || !isClosed || moving.some((loop) => extentOf(loop) === undefined)) return false;
  const contents = constantBehind(load.memref, planning.symbols);
  const size = productOf(moving.map(({ trips }) => trips));
  return contents !== undefined && !contents.isSplat && size <= MOST_GROWTH * contents.type.elementCount;
}

/** `load` as it reads a new buffer that holds `[outer...][panel][depth...][column]`. */
export function packedAccess(load: Access, outer: readonly Span[], panels: Panels, depth: readonly Span[]): Access {
  let size = panels.width;
  let subscript = Linear.of(panels.column).minus(Linear.of(panels.start));
  const enclose = ({ counter, origin, extent }: Span, unit = 1): void => {
    subscript = subscript.plus(Linear.of(counter).minus(origin), size / unit);
    size *= extent;
  };
  for (const span of depth.toReversed()) enclose(span);
  enclose({ counter: panels.start, origin: panels.origin, extent: panels.count }, panels.width);
  for (const span of outer.toReversed()) enclose(span);
  const memref = new Value(MemRefType.get([size], load.value.type), undefined, 0);
  return { ...load, memref, subscripts: [subscript], indices: [] };
}

/** What a buffer from `packedAccess` holds if `load` reads a constant. Lanes past the last column hold anything. */
export function tableFor(
  load: Access,
  { planning }: Band,
  buffer: Value<MemRefType>,
  [outer, panels, depth]: readonly [readonly Span[], Panels, readonly Span[]],
): Table {
  const { strides, offset } = load.memref.type.strided ?? { strides: [], offset: 0 };
  const address = load.subscripts.reduce<Linear>(
    (sum, each, dim) => sum.plus(each ?? 0, strides[dim]),
    new Linear(offset),
  );
  const columns = { counter: panels.column, origin: panels.origin, extent: panels.width };
  const walk = ({ counter, extent }: Span): Walk => ({ extent, stride: address.coefficient(counter) });
  const first = [...outer, ...depth, columns].map((span) => address.coefficient(span.counter) * span.origin.constant);
  const acrossPanels = { extent: panels.count, stride: address.coefficient(panels.column) * panels.width };
  const walks = [...outer.map(walk), acrossPanels, ...depth.map(walk), walk(columns)];
  const contents = planning.symbols && constantBehind(load.memref, planning.symbols);
  if (!contents) throw new Error("only a constant can be packed at compile time");
  return { buffer, bytes: () => gather(contents, address.constant + sumOf(first), walks) };
}

/** `body` with `load`, and each load like it, reading as `packed` does. */
export function redirect(body: readonly Node[], load: Access, { memref, subscripts, indices }: Access): Node[] {
  const direct = stepsIn(body);
  return mapAccesses(body, (access) =>
    direct.includes(access) && sameElement(access, load) ? { ...access, memref, subscripts, indices } : access,
  );
}
