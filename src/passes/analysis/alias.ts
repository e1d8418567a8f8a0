// Which values may be the same buffer.
import * as arith from "../../dialects/arith/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import {
  BlockArgument,
  BranchLike,
  type Operation,
  type OpInfo,
  RegionFlow,
  Trait,
  type Use,
  type Value,
} from "../../ir/index.ts";

/** An operand, and a block argument or a result that it may become. */
export type Forwarding = readonly [source: Use, receiver: Value];

/** What `op` may pass on unchanged: by a branch, by a select, or into, around and out of its regions. */
export function forwardingsOf(op: Operation): Forwarding[] {
  if (op.info === arith.SelectOp) return op.operandUses.slice(1).map((source) => [source, op.result(0)]);
  if (BranchLike.isImplementedBy(op.info)) {
    // The operands that a branch passes come last, in the order of its successors.
    const receivers = op.successors.flatMap((block) => block.arguments);
    return op.operandUses.slice(op.operandCount - receivers.length).map((source, i) => [source, receivers[i]]);
  }
  return (RegionFlow.of(op)?.edges ?? []).flatMap(({ sources, receivers }) =>
    sources.map((source, i): Forwarding => [source, receivers[i]]),
  );
}

/** Where a buffer lies. */
export type Storage = "heap" | "stack" | "global";

const STORAGES = new Map<OpInfo | undefined, Storage>([
  [memref.AllocOp, "heap"],
  [memref.AllocaOp, "stack"],
  [memref.GetGlobalOp, "global"],
]);

/** Where the buffer lies, if `value` is the whole of one that is made or named right there. */
export function storageOf(value: Value): Storage | undefined {
  return STORAGES.get(value.definingOp?.info);
}

/** Like `memref.underlyingBuffer`, for those who ask about many views: each link of a chain is followed once. */
export class ViewChains {
  private readonly starts = new Map<Value, Value>();

  /** A chain also starts at the result of a view that `breaks` it. */
  constructor(private readonly breaks: (view: Operation) => boolean = () => false) {}

  /** The memref that `value` is a view of, through any number of views; itself if it is none. */
  startOf(value: Value): Value {
    const chain: Value[] = [];
    for (let op = value.definingOp; op && !this.starts.has(value) && !this.breaks(op); op = value.definingOp) {
      const view = memref.ViewLike.of(op);
      if (!view) break;
      chain.push(value);
      value = view.source;
    }
    const start = this.starts.get(value) ?? value;
    for (const link of chain) this.starts.set(link, start);
    return start;
  }
}

function isParameter(value: Value): boolean {
  const owner = value instanceof BlockArgument && value.owner.isEntry ? value.owner.parentOp : undefined;
  return owner?.hasTrait(Trait.IsolatedFromAbove) ?? false;
}

/** Whether two memrefs are certain to lie in different buffers. Two arguments never are. */
export function areDisjoint(first: Value, second: Value, views: ViewChains = new ViewChains()): boolean {
  const buffers = [views.startOf(first), views.startOf(second)];
  const [a, b] = buffers.map((buffer) => memref.GetGlobalOp.producerOf(buffer)?.name);
  if (a !== undefined && b !== undefined) return a !== b;
  const isFresh = (buffer: Value): boolean => (storageOf(buffer) ?? "global") !== "global";
  const isIdentified = (buffer: Value): boolean => storageOf(buffer) !== undefined || isParameter(buffer);
  return buffers[0] !== buffers[1] && buffers.some(isFresh) && buffers.every(isIdentified);
}
