import type { Value } from "../../../ir/index.ts";
import { type Dependences, sameIteration } from "../analysis/dependence.ts";
import { Linear } from "../analysis/linear.ts";
import {
  accessesIn,
  boundsOf,
  isLoop,
  type Loop,
  mapAccesses,
  type Node,
  valuesUsedIn,
  variesWith,
} from "../analysis/nest.ts";

function definedBy(node: Node): Value[] {
  return isLoop(node) ? node.carried.map(({ result }) => result) : node.steps.flatMap(({ op }) => op.results);
}

/** Gives each part of the body a loop of its own, wherever no value and no dependence ties it to the parts before it. */
export function distribute(loop: Loop, outer: readonly Value[], dependences: Dependences): Loop[] {
  const { body } = loop;
  if (loop.carried.length > 0 || body.length < 2) return [loop];
  const staysWith = (later: Node, earlier: Node): boolean =>
    valuesUsedIn([later]).some((value) => definedBy(earlier).includes(value)) ||
    dependences.find(accessesIn([later]), accessesIn([earlier]), [...sameIteration(outer), [loop.counter, "<"]]) !==
      undefined;
  const parts: Node[][] = [];
  for (const node of body) {
    const first = parts.findIndex((part) => part.some((earlier) => staysWith(node, earlier)));
    parts.push([...(first < 0 ? [] : parts.splice(first).flat()), node]);
  }
  return parts.map((part) => ({ ...loop, body: part }));
}

/** Distributes the innermost loops first, which leaves as many perfect nests as there can be. */
export function distributeDeeply(loop: Loop, outer: readonly Value[], dependences: Dependences): Loop[] {
  const body = loop.body.flatMap((node): Node[] =>
    isLoop(node) ? distributeDeeply(node, [...outer, loop.counter], dependences) : [node],
  );
  return distribute({ ...loop, body }, outer, dependences);
}

/**
 * Cuts a loop into the iterations before, at and after the one that writes an element which all of them read:
 *
 *     for j: a[j] = f(a[k])   =>   for j < k: ...;   for j = k: ...;   for j > k: ...
 */
export function splitAtPivot(loop: Loop, outer: readonly Value[], dependences: Dependences): Loop[] | undefined {
  const { counter } = loop;
  const conflict = loop.step === 1 && loop.carried.length === 0 ? dependences.carriedBy(loop, outer) : undefined;
  const [moving, fixed] = [true, false].map((varies) =>
    conflict?.find((access) => variesWith(access, [counter]) === varies),
  );
  const dim = moving?.subscripts.findIndex((subscript) => subscript?.coefficient(counter) === 1) ?? -1;
  const [from, to] = [moving?.subscripts[dim], fixed?.subscripts[dim]];
  if (!from || !to) return undefined;
  const pivot = to.minus(from).plus(Linear.of(counter));
  const part = (lower: readonly Linear[], upper: readonly Linear[], trips: number): Loop => {
    const narrowed = boundsOf({ counter, lower, upper });
    const body = mapAccesses(loop.body, (access) => ({ ...access, domain: [...access.domain, ...narrowed] }));
    return {
      ...loop,
      lower: [...loop.lower, ...lower],
      upper: [...loop.upper, ...upper],
      trips: Math.ceil(trips),
      body,
    };
  };
  return [
    part([], [pivot], loop.trips / 2),
    part([pivot], [pivot.plus(1)], 1),
    part([pivot.plus(1)], [], loop.trips / 2),
  ];
}
