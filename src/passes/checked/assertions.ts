// Turns checks into `checked.assert` ops.
import * as cf from "../../dialects/cf/index.ts";
import * as checked from "../../dialects/checked/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import { Builder, type Location, lookupSymbol, type Operation, type Value } from "../../ir/index.ts";
import { type Check, message } from "./checker.ts";

/** Where the buffer behind a memref is made, if that can be seen from here. A global is made where it is defined. */
export function originOf(buffer: Value): Location | undefined {
  const op = memref.underlyingBuffer(buffer).definingOp;
  const global = memref.GetGlobalOp.match(op);
  if (global) return (lookupSymbol(global.op, global.name) ?? global.op).loc;
  return op?.info === memref.AllocOp || op?.info === memref.AllocaOp ? op.loc : undefined;
}

/** Builds the op for a check, which reports the builder's location. */
export function buildAssertion(b: Builder, { kind, condition, message: { pattern, values }, buffer }: Check): void {
  // A note needs only the position. Naming the buffer would also keep a stack variable out of registers.
  const origin = buffer && kind !== "use_after_free" ? originOf(buffer) : undefined;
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
    buildAssertion(Builder.before(op), { kind: "assertion", condition, message: complaint, buffer: undefined });
    op.erase();
  });
}
