// Turns checks into `checked.assert` ops.
import * as cf from "../../dialects/cf/index.ts";
import * as checked from "../../dialects/checked/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import { Builder, type Location, lookupSymbol, type Operation, type Value } from "../../ir/index.ts";
import { type Check, message } from "./checker.ts";

/** Where a whole buffer is made, if that can be seen from here. A global is made where it is defined. */
export function originOf({ definingOp: op }: Value): Location | undefined {
  const global = memref.GetGlobalOp.match(op);
  if (global) return (lookupSymbol(global.op, global.name) ?? global.op).loc;
  return op?.info === memref.AllocOp || op?.info === memref.AllocaOp ? op.loc : undefined;
}

/** Builds the op for a check, which reports the builder's location. */
export function buildAssertion(
  b: Builder,
  { kind, condition, message: { pattern, values }, buffer, whole }: Check,
): void {
  // A note needs only the position. Naming the buffer would also keep a stack variable out of registers.
  const origin = whole && originOf(whole);
  b.create(checked.AssertOp, {
    kind,
    condition,
    message: pattern,
    values,
    place: checked.placeOf(b.loc),
    ...(origin ? { origin: checked.placeOf(origin).split("\n")[0] } : { buffer }),
  });
}

/** Makes each `cf.assert` inside `root` report as a check does. */
export function replaceAssertions(root: Operation): void {
  root.walkPostOrder((op) => {
    if (op.info !== cf.AssertOp) return;
    const { arg: condition, msg } = cf.AssertOp.view(op);
    const complaint = message`assertion failed: ${msg}`;
    buildAssertion(Builder.before(op), { kind: "assertion", condition, message: complaint });
    op.erase();
  });
}
