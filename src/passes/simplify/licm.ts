import { isEffectFree, isSpeculatable, LoopLike, type Operation, type Region, SKIP, Trait } from "../../ir/index.ts";
import { definePass } from "../framework/pass.ts";

function isInvariant(op: Operation, body: Region): boolean {
  if (op.hasTrait(Trait.Terminator) || !isEffectFree(op) || !isSpeculatable(op)) return false;
  let usesLoopValue = false;
  op.walk((inner) => {
    usesLoopValue ||= inner.operands.some((value) => body.defines(value) && !op.contains(value.region?.parentOp));
    return usesLoopValue && SKIP;
  });
  return !usesLoopValue;
}

/** Moves the ops that give the same result in every iteration of `loop` to just before it. */
function hoistInvariants(loop: Operation): void {
  for (const body of LoopLike.of(loop)?.bodies ?? []) {
    // The queue grows on the way: moving an op may free its users.
    const queue = new Set(body.blocks.flatMap((block) => block.ops));
    for (const op of queue) {
      queue.delete(op);
      if (op.parentRegion !== body || !isInvariant(op, body)) continue;
      op.moveBefore(loop);
      for (const user of op.results.flatMap((result) => result.users)) if (user.parentRegion === body) queue.add(user);
    }
  }
}

export const loopInvariantCodeMotion = definePass("loop-invariant-code-motion", {
  summary: "Moves pure ops that do not depend on a loop out of it.",
  isSeparable: true,
  run: (root) => root.walkPostOrder(hoistInvariants),
});
