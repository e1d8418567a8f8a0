// An innermost loop that adds up floats can keep a total in each lane, and combine the lanes at its end.
import * as arith from "../../../dialects/arith/index.ts";
import type { Operation, Value } from "../../../ir/index.ts";
import { sameIteration } from "../../analysis/loops/dependence.ts";
import {
  accessesIn,
  countersOf,
  isLockstep,
  isLoop,
  type Loop,
  type Node,
  type Total,
  variesWith,
} from "../../analysis/loops/nest.ts";
import { regroupableKind } from "../regrouping.ts";
import { spreadOf, whyNotOnVectors } from "./lanes.ts";
import type { Planning } from "./planning.ts";
import { findPromotion } from "./registers.ts";
import { onVectors } from "./vectors.ts";

/** So many totals at a time hide the latency of an addition. */
const TOTALS_IN_FLIGHT = 4;

type KindOf = (combiner: Operation) => arith.ReductionKind | undefined;

/** How `next` follows from `previous`, if nothing else sees either. LLVM regroups integers by itself. */
function stepKind(previous: Value, next: Value, kindOf: KindOf): arith.ReductionKind | undefined {
  const combiner = next.definingOp;
  const kind = combiner && kindOf(combiner);
  const isPrivate = previous.hasOneUse && next.hasOneUse && previous.users[0] === combiner;
  return kind && isPrivate && arith.isFloatKind(kind) ? kind : undefined;
}

/** What `loop` adds up, if nothing else ties its iterations together. */
function totalsOf(loop: Loop, path: readonly Loop[], { dependences }: Planning, kindOf: KindOf): Total[] | undefined {
  const accesses = accessesIn([loop]);
  const stores = accesses.filter((access) => access.kind === "store" && !variesWith(access, [loop.counter]));
  const { elements } = findPromotion(loop, path, dependences);
  const groups = stores.map((store) => elements.find((group) => group.length === 2 && group[1] === store) ?? []);
  const totals: Partial<Total>[] = [
    ...loop.carried.map((holder) => ({ holder, kind: stepKind(holder.argument, holder.next, kindOf) })),
    ...groups.map(([load, holder]) => ({
      holder,
      kind: load?.kind === "load" ? stepKind(load.value, holder.value, kindOf) : undefined,
    })),
  ];
  const others = accesses.filter((access) => !groups.flat().includes(access));
  const outer = sameIteration(countersOf(path.filter((each) => !each.tileOf && !isLockstep(each))));
  if (totals.length === 0 || dependences.find(others, others, [...outer, [loop.counter, "<"]])) return undefined;
  return totals.every((total): total is Total => total.kind !== undefined) ? totals : undefined;
}

/** Whether `loop` only adds up floats, but in an order that must be kept. */
export function hasOrderedTotals(loop: Loop, path: readonly Loop[], planning: Planning): boolean {
  const totals = totalsOf(loop, path, planning, ({ info }) => arith.reductionKindOf(info));
  return totals !== undefined && !totalsOf(loop, path, planning, regroupableKind);
}

/** `loop`, inside the loops `path`, with its totals in the lanes of vectors, if they may be regrouped. */
export function withTotalsInLanes(loop: Loop, path: readonly Loop[], planning: Planning): Loop | undefined {
  const { allowed, machine, nest } = planning;
  if (!allowed.has("vectorize") || !allowed.has("promote") || loop.step !== 1 || loop.body.some(isLoop))
    return undefined;
  if (accessesIn([loop]).some((access) => spreadOf(access, loop.counter) === "scattered")) return undefined;
  const totals = totalsOf(loop, path, planning, regroupableKind);
  if (!totals) return undefined;
  const body = loop.body.map((node): Node => {
    return isLoop(node)
      ? node
      : { ...node, steps: node.steps.filter((step) => !totals.some(({ holder }) => holder === step)) };
  });
  if (whyNotOnVectors({ ...loop, body }, nest)) return undefined;
  const rows = path.reduce((product, { copies }) => product * copies, totals.length);
  const wanted = Math.min(
    ((rows > 1 ? 2 : 1) * TOTALS_IN_FLIGHT) / rows,
    loop.trips / onVectors(loop, body, machine, 1).lanes,
  );
  const vectorized = onVectors(loop, body, machine, 2 ** Math.floor(Math.log2(wanted)));
  return { ...vectorized, totals, tailLanes: vectorized.copies > 1 ? [vectorized.lanes, 1] : [1] };
}
