// Schedules are planned for large sizes. Where the sizes are known only at run time, a tiny nest is better off as it was written.
import * as arith from "../../../dialects/arith/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { type Builder, constantOf, type Value } from "../../../ir/index.ts";
import type { DataLayout } from "../../../target/index.ts";
import {
  accessesIn,
  boundsMention,
  countersOf,
  type Loop,
  loopsIn,
  type Node,
  stepsIn,
} from "../../analysis/loops/nest.ts";
import type { BoundsEmitter } from "./bounds.ts";
import { buildGuard, needsGuard } from "./guard.ts";

/** A plain nest runs so many iterations in the time that it takes to test for overlap, or to clear a buffer for packing. */
const FEW_ITERATIONS = { guarded: 100, packed: 1500 };

/** Whether the iterations of a nest can be counted ahead, and tell how much work it is. */
function isCountable(root: Loop): boolean {
  const loops = loopsIn([root]);
  const counters = countersOf(loops);
  if (loops.some((loop) => boundsMention(loop, counters))) return false;
  return stepsIn([root]).every(({ op }) => op.regions.length === 0);
}

/** Only packing is worth a fallback of its own, or a guess at the count. */
function fewIterations(root: Loop, schedule: readonly Node[], isGuarded: boolean): number | undefined {
  if (loopsIn(schedule).some((loop) => loop.buffers)) return FEW_ITERATIONS.packed;
  return isGuarded && isCountable(root) ? FEW_ITERATIONS.guarded : undefined;
}

/** Builds the test that the nest `root` has enough iterations to pay for `schedule`, and only then the guard's. Absent if both are certain. */
export function isLargeAndSafe(
  b: Builder,
  root: Loop,
  schedule: readonly Node[],
  bounds: BoundsEmitter,
  dataLayout: DataLayout,
): Value | undefined {
  const accesses = accessesIn([root]);
  const isGuarded = needsGuard(accesses);
  const isSafe = (): Value | undefined => buildGuard(b, accesses, dataLayout);
  const few = fewIterations(root, schedule, isGuarded);
  if (few === undefined) return isSafe();
  const iterations = bounds.iterations(root);
  if (constantOf(iterations)) return isSafe();
  const isLarge = b.value(arith.CmpIOp, { predicate: "sgt", lhs: iterations, rhs: arith.constantIndex(b, few) });
  if (!isGuarded) return isLarge;
  return scf.buildIf(
    b,
    isLarge,
    () => [isSafe() ?? isLarge],
    () => [isLarge],
  ).results[0];
}
