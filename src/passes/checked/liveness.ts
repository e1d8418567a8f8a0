// Gives each buffer a record, and checks at each use that the buffer has not been freed.
import * as checked from "../../dialects/checked/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import {
  allEffects,
  type Block,
  Builder,
  InsertionPoint,
  isMemRefType,
  MemRefType,
  type Operation,
  type OpInfo,
  ownEffects,
  Trait,
  type Use,
  type Value,
} from "../../ir/index.ts";
import { buildAssertion, originOf } from "./assertions.ts";
import { Checker, message } from "./checker.ts";
import { bytesOf } from "./extent.ts";

const STORAGES = new Map<OpInfo | undefined, "heap" | "stack" | "global">([
  [memref.AllocOp, "heap"],
  [memref.AllocaOp, "stack"],
  [memref.GetGlobalOp, "global"],
]);

/** Whether running `op` may free a buffer. A call may. */
export function mayFree(op: Operation): boolean {
  return !allEffects(op, ({ kind }) => kind !== "free");
}

/** Whether a use takes a memref to where it cannot be traced to its buffer, or frees it. */
function losesTrack({ owner, index }: Use): boolean {
  if (memref.ViewLike.of(owner)?.source === owner.operand(index)) return false;
  if (owner.info === memref.StoreOp) return index === 0;
  return (
    owner.hasTrait(Trait.Terminator) ||
    owner.info.dialect === func.dialect ||
    owner.info === checked.UntrackOp ||
    owner.results.some(({ type }) => isMemRefType(type))
  );
}

function escapes(buffer: Value): boolean {
  const views = [buffer];
  for (const view of views) {
    for (const use of view.uses) {
      if (losesTrack(use)) return true;
      if (memref.ViewLike.of(use.owner)?.source === view) views.push(use.owner.results[0]);
    }
  }
  return false;
}

/** Gives a record to each heap buffer, and to each other buffer that is used out of sight of its definition. */
export function trackBuffers(root: Operation): void {
  root.walkPostOrder((op) => {
    const storage = STORAGES.get(op.info);
    const [source] = op.results;
    if (!storage || !source.is(MemRefType) || (storage !== "heap" && !escapes(source))) return;
    const { uses } = source;
    const b = new Builder(op.context, InsertionPoint.after(op), op.loc);
    const c = new Checker(b, (check) => buildAssertion(b, check));
    const place = checked.placeOf(originOf(source) ?? op.loc);
    const tracked = b.value(checked.TrackOp, { source, bytes: c.value(bytesOf(c, source)), storage, place });
    for (const use of uses) use.set(tracked);
  });
}

/** The memrefs whose elements `op` itself reads or writes. */
function accessedBy(op: Operation): Value[] {
  if (op.info === memref.PrefetchOp) return [];
  const effects = ownEffects(op) ?? [];
  return effects.flatMap(({ kind, value }) => (value && (kind === "read" || kind === "write") ? value : []));
}

/** The outermost memref with the same handle. Asking about that one lets a check leave a loop that makes views. */
function handleHolder(buffer: Value): Value {
  for (let op = buffer.definingOp; op?.info !== checked.TrackOp; op = buffer.definingOp) {
    const view = memref.ViewLike.of(op);
    if (!view) break;
    buffer = view.source;
  }
  return buffer;
}

/** Checks, before `op`, that `buffer` has not been freed. */
function requireAlive(op: Operation, buffer: Value): void {
  const b = Builder.before(op);
  const holder = handleHolder(buffer);
  const condition = b.value(checked.IsAliveOp, { buffer: holder });
  const complaint = message`${buffer.type} is used after its buffer was freed`;
  buildAssertion(b, { kind: "use_after_free", condition, message: complaint, buffer: holder });
}

function checkBlock(block: Block): void {
  const alive = new Set<Value>();
  for (const op of block.ops) {
    for (const buffer of accessedBy(op)) {
      const holder = handleHolder(buffer);
      const storage = STORAGES.get(memref.underlyingBuffer(holder).definingOp?.info) ?? "heap";
      if (storage === "heap" && isMemRefType(buffer.type) && !alive.has(holder)) requireAlive(op, buffer);
      alive.add(holder);
    }
    for (const region of op.regions) region.blocks.forEach(checkBlock);
    if (alive.size > 0 && mayFree(op)) alive.clear();
  }
}

/** Checks each access inside `root`, unless one before it in its block has shown the same buffer to be alive. */
export function checkLiveness(root: Operation): void {
  for (const region of root.regions) region.blocks.forEach(checkBlock);
}
