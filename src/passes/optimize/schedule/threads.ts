// Chooses the loops of a schedule that threads share. The schedule is otherwise the one that a single thread would get.
import { isLockstep, isLoop, type Loop, loopsIn, type Node, realCounters } from "../../analysis/loops/nest.ts";
import { CostModel } from "./cost.ts";
import type { Planning } from "./planning.ts";

/** A loop that takes fewer cycles stays on one thread. */
const LEAST_WORK = 100_000;
/** Fewer steps may leave a thread idle for much of the time. */
const ENOUGH_STEPS = 8;

/** Whether any loop of a schedule is on threads. */
export function isThreaded(nodes: readonly Node[]): boolean {
  return loopsIn(nodes).some((loop) => loop.isThreaded);
}

/** Spreads over threads the outermost loops that allow it, have enough steps, and are worth it. */
export function onThreads(nodes: readonly Node[], path: readonly Loop[], planning: Planning): Node[] {
  const { machine, dependences } = planning;
  return nodes.map((node) => {
    if (!isLoop(node) || node.strip || new CostModel(machine, dependences).of([node], path) < LEAST_WORK) return node;
    const steps = Math.ceil(node.trips / (node.copies * node.lanes));
    const mayShare = steps >= 2 && dependences.isParallel(node, realCounters(path));
    if (mayShare && steps >= ENOUGH_STEPS) return { ...node, isThreaded: true };
    const body = isLockstep(node) ? node.body : onThreads(node.body, [...path, node], planning);
    return mayShare && !isThreaded(body) ? { ...node, isThreaded: true } : { ...node, body };
  });
}
