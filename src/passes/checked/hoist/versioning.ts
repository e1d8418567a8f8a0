// Takes checks out of loops:
//
//   nest with checks   ->   if (no check can fail) { nest without them } else { nest with checks }
//
// The first copy is one that the loop optimiser can transform. The second runs only if a fault is likely, and reports it
// at the very access, after the same effects as ever.
import * as checked from "../../../dialects/checked/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  Builder,
  InsertionPoint,
  IRMapping,
  isEffectFree,
  isScalarType,
  isSpeculatable,
  type Operation,
  SKIP,
} from "../../../ir/index.ts";
import type { DataLayout } from "../../../target/index.ts";
import { scfForallToParallel } from "../../expand/scf/forall.ts";
import { cse } from "../../simplify/cse.ts";
import { loopInvariantCodeMotion } from "../../simplify/licm.ts";
import { Prover, type Test } from "./prover.ts";

function isLoop(op: Operation): boolean {
  return op.info === scf.ForOp || op.info === scf.ParallelOp;
}

/** Tells whether it has dealt with the loops inside too. No op is copied twice, so the code doubles at most. */
function versionNest(nest: Operation, { indexWidth }: DataLayout): boolean {
  const checks: Operation[] = [];
  nest.walk((op) => op.info === checked.AssertOp && checks.push(op));
  const prover = new Prover(nest, indexWidth);
  const proved = new Map<Operation, Test>();
  for (const check of checks) {
    const { condition, kind } = checked.AssertOp.view(check);
    const test = check.block && prover.prove(condition, check.block);
    if (test) proved.set(check, test);
    // An inner loop has more that is fixed, so it may do better. No loop does for an assertion about the data.
    else if (kind !== "assertion" && check.findAncestor(isLoop) !== nest) return false;
  }
  if (proved.size === 0) return true;

  const isSafe = prover.build([...proved.values()]);
  if (isSafe === false) return false;
  const b = new Builder(nest.context, InsertionPoint.after(nest), nest.loc);
  const withChecks = isSafe === true ? undefined : new IRMapping().cloneOp(nest);
  for (const check of proved.keys()) check.erase();
  if (isSafe === true || !withChecks) return true;

  const uses = nest.results.map((result) => result.uses);
  const { results } = scf.buildIf(
    b,
    isSafe,
    () => b.insert(nest).results,
    () => b.insert(withChecks).results,
  );
  for (const [i, result] of results.entries()) for (const use of uses[i]) use.set(result);
  return true;
}

function outermostLoops(parent: Operation): Operation[] {
  const loops: Operation[] = [];
  parent.walk((op) => op !== parent && isLoop(op) && loops.push(op) && SKIP);
  return loops;
}

/** The cost of a proof grows steeply with the loops around it, so checks leave only this many of the innermost. */
const DEEPEST_NEST = 12;

function isDeeperThan(levels: number, loop: Operation): boolean {
  return levels === 0 || outermostLoops(loop).some((inner) => isDeeperThan(levels - 1, inner));
}

/** Unlike LICM, this also reaches into branches, where checks ask for sizes. It moves only what gives a number. */
function hoistScalars(loop: Operation): void {
  loop.walk((op) => {
    if (op.regions.length > 0 || op.results.length !== 1 || !isScalarType(op.results[0].type)) return;
    const isInvariant = op.operands.every((operand) => !loop.contains(operand.region?.parentOp));
    if (isInvariant && isEffectFree(op) && isSpeculatable(op)) op.moveBefore(loop);
  });
}

/** Hoists the checks inside `root` out of as many loops as it can. */
export function hoistChecks(root: Operation, dataLayout: DataLayout): void {
  for (const pass of [scfForallToParallel(), loopInvariantCodeMotion()]) pass.run(root);
  root.walkPostOrder((op) => isLoop(op) && hoistScalars(op));
  cse().run(root);
  const nests = outermostLoops(root);
  for (const nest of nests) {
    if (isDeeperThan(DEEPEST_NEST, nest) || !versionNest(nest, dataLayout))
      for (const inner of outermostLoops(nest)) nests.push(inner);
  }
  // This also erases what only the hoisted checks used.
  cse().run(root);
}
