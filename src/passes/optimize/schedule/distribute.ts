import type { Value } from "../../../ir/index.ts";
import { type Dependences, sameIteration } from "../../analysis/loops/dependence.ts";
import { accessesIn, isLoop, type Loop, type Node, valuesUsedIn } from "../../analysis/loops/nest.ts";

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
