import type { Block } from "./block.ts";
import { Trait } from "./declare/traits.ts";
import type { Operation } from "./operation.ts";
import type { Region } from "./region.ts";
import type { Value } from "./value.ts";

/** The blocks that can be reached from `entry`, each after all that it leads to (back edges aside). */
export function postOrder(entry: Block): Block[] {
  const order: Block[] = [];
  const seen = new Set([entry]);
  const path = [{ block: entry, edge: 0 }];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const next = top.block.last?.successorUses[top.edge++]?.value;
    if (!next) {
      order.push(top.block);
      path.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      path.push({ block: next, edge: 0 });
    }
  }
  return order;
}

/** The dominators of a region's blocks, by the iteration of Cooper, Harvey and Kennedy. */
export class DominatorTree {
  /** The reachable blocks in reverse post-order. The arrays below go by position in this one. */
  readonly blocks: readonly Block[];
  private readonly positions = new Map<Block | undefined, number>();
  private readonly parents: number[];
  /** Each subtree is the range `enter[i]` up to `enter[i] + sizes[i]` of a pre-order numbering. */
  private readonly enter: number[];
  private readonly sizes: number[];

  constructor(region: Region) {
    const blocks = postOrder(region.entry).reverse();
    this.blocks = blocks;
    for (let i = 0; i < blocks.length; i++) this.positions.set(blocks[i], i);
    this.parents = blocks.map((_, i) => (i === 0 ? 0 : -1));
    while (this.refineParents());

    this.sizes = blocks.map(() => 1);
    for (let i = blocks.length - 1; i > 0; i--) this.sizes[this.parents[i]] += this.sizes[i];
    this.enter = blocks.map(() => 0);
    const nextChild = blocks.map(() => 1);
    for (let i = 1; i < blocks.length; i++) {
      const parent = this.parents[i];
      this.enter[i] = this.enter[parent] + nextChild[parent];
      nextChild[parent] += this.sizes[i];
    }
  }

  private refineParents(): boolean {
    const { blocks, parents } = this;
    let changed = false;
    for (let i = 1; i < blocks.length; i++) {
      const parent = this.meetOfPredecessors(blocks[i]);
      changed ||= parent !== parents[i];
      parents[i] = parent;
    }
    return changed;
  }

  private meetOfPredecessors(block: Block): number {
    const known: number[] = [];
    for (let edge = block.firstUse; edge; edge = edge.next) {
      const predecessor = this.positions.get(edge.owner.block);
      if (predecessor !== undefined && this.parents[predecessor] >= 0) known.push(predecessor);
    }
    // Going from the deepest predecessor upwards climbs the tree once, however many edges meet here.
    if (known.length > 2) known.sort((a, b) => b - a);
    let meet = known[0];
    for (let i = 1; i < known.length; i++) meet = this.commonAncestor(meet, known[i]);
    return meet;
  }

  private commonAncestor(a: number, b: number): number {
    while (a !== b) {
      if (a > b) a = this.parents[a];
      else b = this.parents[b];
    }
    return a;
  }

  isReachable(block: Block): boolean {
    return this.positions.has(block);
  }

  /** Nothing for the entry, and for a block that cannot be reached. */
  immediateDominator(block: Block): Block | undefined {
    const position = this.positions.get(block);
    return position ? this.blocks[this.parents[position]] : undefined;
  }

  /** Whether every path to `b` goes through `a`, which holds when there is no path at all. */
  dominates(a: Block, b: Block): boolean {
    const i = this.positions.get(a);
    const j = this.positions.get(b);
    if (i === undefined || j === undefined) return j === undefined;
    return this.enter[i] <= this.enter[j] && this.enter[j] < this.enter[i] + this.sizes[i];
  }
}

/** Whether the order of the ops in `region` matters. For an unregistered op's single block, we cannot know that it does. */
export function hasDominance(region: Region | undefined): boolean {
  const parent = region?.parentOp;
  return !parent || !region.hasOneBlock || (parent.info.isRegistered && !parent.hasTrait(Trait.GraphRegions));
}

/** Answers dominance questions for as long as no block or branch changes. */
export class Dominance {
  private readonly trees = new Map<Region, DominatorTree>();

  tree(region: Region): DominatorTree {
    let tree = this.trees.get(region);
    if (!tree) this.trees.set(region, (tree = new DominatorTree(region)));
    return tree;
  }

  isReachable(block: Block): boolean {
    return !block.region || block.isEntry || this.tree(block.region).isReachable(block);
  }

  /** Whether `user` may use `value`. */
  isAvailable(value: Value, user: Operation): boolean {
    const { block: home, definingOp } = value;
    let ancestor: Operation | undefined = user;
    while (ancestor && ancestor.block !== home && ancestor.parentRegion !== home?.region) ancestor = ancestor.parentOp;
    if (!home || !ancestor?.block) return false;
    if (ancestor.block === home) return !definingOp || definingOp.isBefore(ancestor) || !hasDominance(home.region);
    return home.isEntry || (home.region !== undefined && this.tree(home.region).dominates(home, ancestor.block));
  }
}
