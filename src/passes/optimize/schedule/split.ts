// Cuts a loop's range into parts, so that a dependence that holds in only some of its iterations leaves the others free.
import { Value } from "../../../ir/index.ts";
import { Linear } from "../../analysis/linear.ts";
import type { Dependences } from "../../analysis/loops/dependence.ts";
import { boundsMention, boundsOf, isLoop, type Loop, mapAccesses, variesWith } from "../../analysis/loops/nest.ts";
import { distribute } from "./distribute.ts";

/** The iterations of `loop` that also lie within these bounds. */
function narrow(loop: Loop, lower: readonly Linear[], upper: readonly Linear[], trips: number): Loop {
  const narrowed = boundsOf({ counter: loop.counter, lower, upper });
  const body = mapAccesses(loop.body, (access) => ({ ...access, domain: [...access.domain, ...narrowed] }));
  return { ...loop, lower: [...loop.lower, ...lower], upper: [...loop.upper, ...upper], trips: Math.ceil(trips), body };
}

const isSplittable = (loop: Loop): boolean => loop.step === 1 && loop.carried.length === 0;

/**
 * Cuts a loop into the iterations before, at and after the one that writes an element which all of them read:
 *
 *     for j: a[j] = f(a[k])   =>   for j < k: ...;   for j = k: ...;   for j > k: ...
 */
export function splitAtPivot(loop: Loop, outer: readonly Value[], dependences: Dependences): Loop[] | undefined {
  const { counter, trips } = loop;
  const conflict = isSplittable(loop) && !loop.body.some(isLoop) ? dependences.carriedBy(loop, outer) : undefined;
  const [moving, fixed] = [true, false].map((varies) =>
    conflict?.find((access) => variesWith(access, [counter]) === varies),
  );
  const dim = moving?.subscripts.findIndex((subscript) => subscript?.coefficient(counter) === 1) ?? -1;
  const [from, to] = [moving?.subscripts[dim], fixed?.subscripts[dim]];
  if (!from || !to) return undefined;
  const pivot = to.minus(from).plus(Linear.of(counter));
  return [
    narrow(loop, [], [pivot], trips / 2),
    narrow(loop, [pivot], [pivot.plus(1)], 1),
    narrow(loop, [pivot.plus(1)], [], trips / 2),
  ];
}

/**
 * Takes a triangular nest, such as a forward substitution, `size` rows at a time. The rows of a block need each other only
 * in the small triangle at its end, so the rectangle before that is free:
 *
 *     for i: { for j < i: S; T }   =>   for ii: { for i in ii: for j < ii: S;   for i in ii: { for ii <= j < i: S; T } }
 */
export function splitOffTriangles(
  loop: Loop,
  size: number,
  outer: readonly Value[],
  dependences: Dependences,
): Loop | undefined {
  const [inner, ...others] = loop.body.filter(isLoop);
  if (!inner || others.length > 0 || inner.body.some(isLoop) || !isSplittable(loop) || !isSplittable(inner))
    return undefined;
  const [end] = inner.upper;
  const isTriangular =
    inner.upper.length === 1 &&
    end.coefficient(loop.counter) === 1 &&
    !boundsMention({ ...inner, upper: [] }, [loop.counter]);
  if (!isTriangular || loop.trips < 4 * size) return undefined;

  const counter = new Value(loop.counter.type, undefined, 0);
  const start = Linear.of(counter);
  const corner = end.minus(Linear.of(loop.counter)).plus(start);
  const rectangle = { ...narrow(inner, [], [corner], inner.trips), upper: [corner] };
  const parts = loop.body.flatMap((node) =>
    node === inner ? [rectangle, narrow(inner, [corner], [], size / 2)] : [node],
  );
  const body = mapAccesses(parts, (access) => ({ ...access, counters: [...access.counters, counter] }));
  const rows = { ...narrow({ ...loop, body }, [start], [start.plus(size)], size), lower: [start] };
  return {
    ...loop,
    counter,
    step: size,
    trips: Math.ceil(loop.trips / size),
    body: distribute(rows, [...outer, counter], dependences),
  };
}
