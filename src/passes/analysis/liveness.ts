// When values are in use.
import { type Block, type Operation, type Region, RegionFlow, type Value } from "../../ir/index.ts";

/** A stretch of a function's text, both ends included. */
export interface Interval {
  readonly first: number;
  readonly last: number;
}

const ALWAYS: Interval = { first: 0, last: Infinity };

/** Numbers the ops of a function in the order of the text. */
export class Timeline {
  private readonly spans = new Map<Operation | undefined, Interval>();

  constructor(root: Operation) {
    let next = 0;
    const number = (op: Operation): void => {
      const first = next++;
      for (const region of op.regions) region.forEachOp(number);
      this.spans.set(op, { first, last: next - 1 });
    };
    number(root);
  }

  /** The numbers of `op` and of the ops inside it. */
  spanOf(op: Operation | undefined): Interval {
    return this.spans.get(op) ?? ALWAYS;
  }

  /**
   * When a buffer holds data. A use inside a loop may come round again, so it counts for the whole loop; and one in another
   * block, which branches may reach in any order, for the whole region.
   */
  lifetime(allocation: Operation, users: readonly Operation[]): Interval {
    return (users.length > 0 ? users : [allocation])
      .map((op) => this.spanOf(allocation.block?.ancestorOf(op) ?? allocation.parentOp))
      .reduce((a, b) => ({ first: Math.min(a.first, b.first), last: Math.max(a.last, b.last) }));
  }
}

const NOTHING: ReadonlySet<Value> = new Set();

/** The op of `region` that is `op`, or lies around it. */
function ancestorIn(region: Region, op: Operation | undefined): Operation | undefined {
  while (op && op.parentRegion !== region) op = op.parentOp;
  return op;
}

/** Which values are still needed where a region's blocks begin and end. It takes time in proportion to its answer. */
export class Liveness {
  private readonly liveIns = new Map<Block, Set<Value>>();

  /** Follows the values that `tracks` picks among those that the region's own blocks and ops define. */
  constructor(region: Region, tracks: (value: Value) => boolean) {
    if (region.hasOneBlock) return;
    for (const block of region.blocks) {
      for (const value of [...block.arguments, ...block.ops.flatMap((op) => op.results)])
        if (tracks(value)) this.spread(value, region);
    }
  }

  /** Goes back from each use to the definition. */
  private spread(value: Value, region: Region): void {
    const pending = value.users.flatMap((user) => ancestorIn(region, user)?.block ?? []);
    for (const block of pending) {
      const live = this.liveIns.get(block) ?? new Set();
      if (block === value.block || live.has(value)) continue;
      this.liveIns.set(block, live.add(value));
      for (const predecessor of block.predecessors) pending.push(predecessor);
    }
  }

  /** The values of other blocks that `block`, or one that it leads to, uses. */
  liveIn(block: Block): ReadonlySet<Value> {
    return this.liveIns.get(block) ?? NOTHING;
  }

  /** The values that are live where a successor of `block` begins. */
  liveOut(block: Block): ReadonlySet<Value> {
    return new Set(block.successors.flatMap((successor) => [...this.liveIn(successor)]));
  }
}

/** Whether the regions of `op` run as ordinary code, one run after another. */
export function runsInTurn(op: Operation): boolean {
  const flow = RegionFlow.of(op);
  return flow !== undefined && !flow.isConcurrent;
}

/** The outermost region around `op` in which its runs never overlap: a function's body, or a parallel loop's. */
export function frameOf(op: Operation): Region | undefined {
  while (op.parentOp && runsInTurn(op.parentOp)) op = op.parentOp;
  return op.parentRegion;
}
