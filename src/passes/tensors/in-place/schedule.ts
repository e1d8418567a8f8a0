// The order in which bufferization goes through a function, and what that order says about what runs after what.
import * as func from "../../../dialects/func/index.ts";
import { type Block, type Operation, postOrder, Region, RegionFlow } from "../../../ir/index.ts";

/** What a traversal meets. `leave` may replace its op. */
export interface Visitor {
  block(block: Block): void;
  enter(op: Operation): void;
  leave(op: Operation): void;
}

function blocksInOrder(region: Region): Block[] {
  return region.first === region.last ? region.blocks : postOrder(region.entry).reverse();
}

/** Goes through a region with each definition before its uses, and only back edges leading back. Skips functions. */
export function traverse(region: Region, visitor: Visitor): void {
  for (const block of blocksInOrder(region)) {
    visitor.block(block);
    for (let op = block.first, next = op?.next; op; op = next, next = op?.next) {
      if (op.info === func.FuncOp) continue;
      visitor.enter(op);
      for (const inner of op.regions) traverse(inner, visitor);
      visitor.leave(op);
    }
  }
}

/** Whether `op` runs at most one of its regions, once. */
function runsOneRegion(op: Operation): boolean {
  const flow = RegionFlow.of(op);
  return !!flow && !flow.repeats && flow.edges.every(({ from, to }) => from === op || !(to instanceof Region));
}

/** A search for a way between two blocks gives up after so many, which keeps the analysis linear. */
const MOST_BLOCKS_SEARCHED = 64;

/** Numbers the blocks and ops of a body in the order of `traverse`. */
export class Schedule {
  private readonly positions = new Map<Operation | Block | undefined, number>();
  private readonly ends = new Map<Operation, number>();
  private readonly loopStarts = new Map<Block | undefined, number>();
  /** The ops that run at most one of their regions, once. Any other op with regions counts as a loop. */
  private readonly branchings = new Set<Operation | undefined>();
  /** The headers of the innermost loops that are made of branches. */
  private readonly headers = new Map<Block, Block>();
  /** Regions with a loop that has several ways in. */
  private readonly irreducible = new Set<Region | undefined>();

  constructor(body: Region) {
    let next = 0;
    traverse(body, {
      block: (block) => {
        if (block.isEntry && block.next && block.region) this.findLoops(block.region);
        this.positions.set(block, next++);
        this.loopStarts.set(block, this.loopStartAround(block, body));
      },
      enter: (op) => {
        this.positions.set(op, next++);
        if (op.regions.length > 0 && runsOneRegion(op)) this.branchings.add(op);
      },
      leave: (op) => op.regions.length > 0 && this.ends.set(op, next),
    });
  }

  private findLoops(region: Region): void {
    const ranks = new Map(blocksInOrder(region).map((block, rank) => [block, rank]));
    for (const [header, start] of ranks) {
      const isInside = (block: Block): boolean => (ranks.get(block) ?? -1) >= start;
      const loop = new Set(header.predecessors.filter(isInside));
      for (const block of loop) {
        this.headers.set(block, header);
        for (const before of block === header ? [] : block.predecessors)
          if (isInside(before)) loop.add(before);
          else this.irreducible.add(region);
      }
    }
  }

  private loopStartAround(block: Block, body: Region): number {
    const [header, parent] = [this.headers.get(block), block.parentOp];
    if (header) return this.positionOf(header);
    if (block.region === body) return 0;
    return this.branchings.has(parent) ? this.loopStartOf(parent?.block) : this.positionOf(parent) + 1;
  }

  positionOf(part: Operation | Block | undefined): number {
    return this.positions.get(part) ?? 0;
  }

  /** The position of whatever follows `op` and the ops inside it. */
  endOf(op: Operation): number {
    return this.ends.get(op) ?? this.positionOf(op) + 1;
  }

  /** Where the innermost loop around `block` starts: what is defined from there on is new on each trip. */
  loopStartOf(block: Block | undefined): number {
    return this.loopStarts.get(block) ?? 0;
  }

  /** Whether `later`, which has no earlier position than `op`, may run after it on the same trip of their loops. */
  mayFollow(op: Operation, later: Operation): boolean {
    for (let outer: Operation | undefined = op; outer; outer = outer.parentOp) {
      let other: Operation | undefined = later;
      while (other && other.parentRegion !== outer.parentRegion) other = other.parentOp;
      if (other === outer) return outer === op || !this.branchings.has(outer);
      if (other?.block && outer.block) return this.mayLead(outer.block, other.block);
    }
    return true;
  }

  private mayLead(from: Block, to: Block): boolean {
    if (this.irreducible.has(from.region)) return true;
    const reached = new Set([from]);
    for (const block of reached) {
      if (block === to || reached.size > MOST_BLOCKS_SEARCHED) return true;
      for (const next of block.successors) {
        const position = this.positionOf(next);
        if (position > this.positionOf(block) && position <= this.positionOf(to)) reached.add(next);
      }
    }
    return false;
  }
}
