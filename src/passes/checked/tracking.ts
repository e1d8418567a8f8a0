// Gives each buffer a record, and checks at each use that the buffer has not been freed.
import * as checked from "../../dialects/checked/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import {
  type Block,
  Builder,
  InsertionPoint,
  isMemRefType,
  MemRefType,
  type Operation,
  ownEffects,
  type Value,
} from "../../ir/index.ts";
import { storageOf, ViewChains } from "../analysis/alias.ts";
import { CallGraph } from "../analysis/calls.ts";
import { EscapeAnalysis, Fate, mayFree } from "../analysis/escape.ts";
import { buildAssertion, originOf } from "./assertions.ts";
import { Checker, message, type Setting } from "./checker.ts";
import { bytesOf } from "./extent.ts";

/** Gives a record to each heap buffer, and to each other buffer that is used out of sight of its definition. */
export function trackBuffers(root: Operation, setting: Setting): void {
  const escapes = new EscapeAnalysis(new CallGraph(root));
  root.walkPostOrder((op) => {
    const source = op.firstResult;
    const storage = source && storageOf(source);
    if (!storage || !source.is(MemRefType) || (storage !== "heap" && !escapes.may(source, ~Fate.Located))) return;
    const { uses } = source;
    const c = new Checker(op, setting);
    c.builder.point = InsertionPoint.after(op);
    const place = checked.placeOf(originOf(source) ?? op.loc);
    const tracked = c.builder.value(checked.TrackOp, { source, bytes: c.value(bytesOf(c, source)), storage, place });
    for (const use of uses) use.set(tracked);
  });
}

/** The memrefs whose elements `op` itself reads or writes. */
function accessedBy(op: Operation): Value[] {
  if (op.info === memref.PrefetchOp) return [];
  const effects = ownEffects(op) ?? [];
  return effects.flatMap(({ kind, value }) => (value && (kind === "read" || kind === "write") ? value : []));
}

/** Checks, before `op`, that `buffer` has not been freed. `holder` has the same handle. */
function requireAlive(op: Operation, buffer: Value, holder: Value): void {
  const b = Builder.before(op);
  const condition = b.value(checked.IsAliveOp, { buffer: holder });
  const complaint = message`${buffer.type} is used after its buffer was freed`;
  buildAssertion(b, { kind: "use_after_free", condition, message: complaint, buffer: holder });
}

/** Checks each access inside `root`, unless one before it in its block has shown the same buffer to be alive. */
export function checkLiveness(root: Operation): void {
  // Asking about the outermost memref with the same handle lets a check leave a loop that makes views.
  const [handles, buffers] = [new ViewChains(({ info }) => info === checked.TrackOp), new ViewChains()];
  const checkBlock = (block: Block): void => {
    const alive = new Set<Value>();
    for (const op of block.ops) {
      for (const buffer of accessedBy(op)) {
        const holder = handles.startOf(buffer);
        const storage = storageOf(buffers.startOf(holder)) ?? "heap";
        if (storage === "heap" && isMemRefType(buffer.type) && !alive.has(holder)) requireAlive(op, buffer, holder);
        alive.add(holder);
      }
      for (const region of op.regions) region.blocks.forEach(checkBlock);
      if (alive.size > 0 && mayFree(op)) alive.clear();
    }
  };
  for (const region of root.regions) region.blocks.forEach(checkBlock);
}
