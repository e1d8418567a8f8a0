import type { Value } from "../../../ir/index.ts";
import { type Constraints, normalize } from "../../analysis/constraints.ts";
import { type Dependences, sameIteration } from "../../analysis/loops/dependence.ts";
import {
  type Access,
  accessesIn,
  boundsMention,
  countersOf,
  isLockstep,
  isLoop,
  type Loop,
  loopsIn,
  perfectNest,
  sameElement,
  stepsIn,
  variesWith,
} from "../../analysis/loops/nest.ts";

/** The elements that can stay in registers while a loop runs. */
export interface Promotion {
  /** The accesses to each element. */
  readonly elements: readonly (readonly Access[])[];
  /** Holds when the loop does anything at all. Only then is it certain that the elements exist. */
  readonly condition: Constraints;
}

/** Whether iterations that run in lockstep each have an element of their own. */
function isPrivate({ subscripts }: Access, lockstep: readonly Value[]): boolean {
  return lockstep.every((counter) =>
    subscripts.some(
      (subscript) =>
        subscript?.mentions([counter]) && !subscript.mentions(lockstep.filter((other) => other !== counter)),
    ),
  );
}

/** Finds the elements that `loop`, inside the loops `outer`, accesses in every iteration, and that nothing else in it touches. */
export function findPromotion(loop: Loop, outer: readonly Loop[], dependences: Dependences): Promotion {
  const loops = loopsIn([loop]);
  const inside = countersOf(loops);
  const chain = loops.some((inner) => inner.isThreaded)
    ? []
    : perfectNest(loop, (inner) => !inner.strip && !boundsMention(inner, inside));
  const certain = stepsIn(chain.at(-1)?.body.filter((node) => !isLoop(node)) ?? []).filter(
    (step) => step.kind !== "computation",
  );
  const direct = stepsIn([loop]).filter((step) => step.kind !== "computation");
  const lockstep = countersOf(outer.filter(isLockstep));
  const relations = sameIteration(countersOf(outer.filter((each) => !isLockstep(each) && !each.tileOf)));

  const elements: Access[][] = [];
  for (const access of certain) {
    if (variesWith(access, inside) || elements.some(([known]) => sameElement(known, access))) continue;
    const group = direct.filter((other) => sameElement(access, other));
    const others = accessesIn([loop]).filter((other) => !group.includes(other));
    const isShared = group.some(({ kind }) => kind === "store") && !isPrivate(access, lockstep);
    // `access` runs whenever the loop does, so it stands for its whole group: as a store, if there is one among them.
    const standIn: Access = group.some(({ kind }) => kind === "store") ? { ...access, kind: "store" } : access;
    if (!isShared && !dependences.find([standIn], others, relations)) elements.push(group);
  }
  const nonEmpty = chain.flatMap(({ lower, upper, guards = [] }) => [
    ...guards,
    ...lower.flatMap((low) => upper.map((high) => high.minus(low).minus(1))),
  ]);
  return { elements, condition: normalize(nonEmpty) };
}
