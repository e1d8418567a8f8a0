import type { Block } from "./block.ts";
import { Trait } from "./declare/traits.ts";
import { NONE, type Operation } from "./operation.ts";
import type { Region } from "./region.ts";
import type { Value } from "./value.ts";

/** A depth-first search of the blocks that can be reached from an entry. */
export class BlockSearch {
  /** Each block before those that it first leads to, so definitions come before their uses. */
  readonly preOrder: Block[] = [];
  /** Each block after all that it leads to, back edges aside. */
  readonly postOrder: Block[] = [];

  constructor(entry: Block) {
    const path = [entry];
    const nextEdges = [0];
    this.enter(entry);
    for (let depth = 0; depth >= 0; ) {
      const edges = path[depth].last?.successorUses ?? NONE;
      if (nextEdges[depth] >= edges.length) {
        this.postOrder.push(path[depth--]);
        continue;
      }
      const next = edges[nextEdges[depth]++].value;
      if (this.reached(next)) continue;
      this.enter(next);
      path[++depth] = next;
      nextEdges[depth] = 0;
    }
  }

  private enter(block: Block): void {
    block.searchPosition = this.preOrder.push(block) - 1;
  }

  /** Holds until another search passes through the block. */
  reached(block: Block): boolean {
    return block.searchPosition < this.preOrder.length && this.preOrder[block.searchPosition] === block;
  }
}

/** The blocks that can be reached from `entry`, each after all that it leads to (back edges aside). */
export function postOrder(entry: Block): Block[] {
  return new BlockSearch(entry).postOrder;
}

/** The dominators of a region's blocks, by the iteration of Cooper, Harvey and Kennedy. */
export class DominatorTree {
  /** The reachable blocks in reverse post-order. The arrays below go by position in this one. */
  readonly blocks: readonly Block[];
  private readonly parents: number[];
  /** Each subtree is the range `enter[i]` up to `enter[i] + sizes[i]` of a pre-order numbering. */
  private readonly enter: number[];
  private readonly sizes: number[];

  constructor(region: Region) {
    const blocks = postOrder(region.entry).reverse();
    this.blocks = blocks;
    this.parents = new Array(blocks.length);
    this.enter = new Array(blocks.length);
    this.sizes = new Array(blocks.length);
    const nextChild = new Array<number>(blocks.length);
    for (let i = 0; i < blocks.length; i++) {
      blocks[i].treePosition = i;
      this.parents[i] = i === 0 ? 0 : -1;
      this.enter[i] = 0;
      this.sizes[i] = nextChild[i] = 1;
    }
    while (this.refineParents());

    for (let i = blocks.length - 1; i > 0; i--) this.sizes[this.parents[i]] += this.sizes[i];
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

  /** -1 for a block that cannot be reached. */
  private positionOf(block: Block | undefined): number {
    return block && block.treePosition < this.blocks.length && this.blocks[block.treePosition] === block
      ? block.treePosition
      : -1;
  }

  private meetOfPredecessors({ firstUse }: Block): number {
    if (firstUse && !firstUse.next) return this.positionOf(firstUse.owner.block);
    const known: number[] = [];
    for (let edge = firstUse; edge; edge = edge.next) {
      const predecessor = this.positionOf(edge.owner.block);
      if (predecessor >= 0 && this.parents[predecessor] >= 0) known.push(predecessor);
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
    return this.positionOf(block) >= 0;
  }

  /** Nothing for the entry, and for a block that cannot be reached. */
  immediateDominator(block: Block): Block | undefined {
    const position = this.positionOf(block);
    return position > 0 ? this.blocks[this.parents[position]] : undefined;
  }

  /** Whether every path to `b` goes through `a`, which holds when there is no path at all. */
  dominates(a: Block, b: Block): boolean {
    const i = this.positionOf(a);
    const j = this.positionOf(b);
    if (i < 0 || j < 0) return j < 0;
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
  private trees: Map<Region, DominatorTree> | undefined = undefined;

  tree(region: Region): DominatorTree {
    const trees = (this.trees ??= new Map());
    let tree = trees.get(region);
    if (!tree) trees.set(region, (tree = new DominatorTree(region)));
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
