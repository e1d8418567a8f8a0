import type { Block } from "./block.ts";
import type { Operation } from "./operation.ts";
import type { Value } from "./value.ts";

/** A list of blocks that belongs to an op. */
export class Region {
  parentOp: Operation | undefined = undefined;
  first: Block | undefined = undefined;
  last: Block | undefined = undefined;
  /** Holds a body that the builder supplied unasked, which gives way to a block that is created here later. */
  isDefault = false;

  constructor(...blocks: Block[]) {
    for (const block of blocks) this.insert(block);
  }

  get isEmpty(): boolean {
    return this.first === undefined;
  }

  get hasOneBlock(): boolean {
    return this.first !== undefined && this.first === this.last;
  }

  /** The first block of a region that is known to have one. */
  get entry(): Block {
    if (!this.first) throw new Error(`this region of '${this.parentOp?.name}' has no block`);
    return this.first;
  }

  /** A snapshot, so the region may be changed while going through it. */
  get blocks(): Block[] {
    const blocks: Block[] = [];
    for (let block = this.first; block; block = block.next) blocks.push(block);
    return blocks;
  }

  /** Moves `block` here from wherever it is: before `anchor`, or to the end. */
  insert(block: Block, anchor?: Block): void {
    block.region?.remove(block);
    block.region = this;
    block.previous = anchor ? anchor.previous : this.last;
    block.next = anchor;
    if (block.previous) block.previous.next = block;
    else this.first = block;
    if (anchor) anchor.previous = block;
    else this.last = block;
  }

  remove(block: Block): void {
    if (block.previous) block.previous.next = block.next;
    else this.first = block.next;
    if (block.next) block.next.previous = block.previous;
    else this.last = block.previous;
    block.region = block.previous = block.next = undefined;
  }

  /** Moves all of `source`'s blocks here: before `anchor`, or to the end. */
  takeBlocks(source: Region, anchor?: Block): void {
    while (source.first) this.insert(source.first, anchor);
  }

  /** Whether `other` is this region or lies inside it. */
  contains(other: Region | undefined): boolean {
    while (other && other !== this) other = other.parentOp?.parentRegion;
    return other === this;
  }

  /** Whether `value` is defined in this region, at any depth. */
  defines(value: Value): boolean {
    return this.contains(value.region);
  }

  /** See `Operation.walk`. The walks repeat the loop of `forEachOp`, which would cost a closure for each region. */
  walk(visit: (op: Operation) => unknown): void {
    for (let block = this.first; block; block = block.next) {
      for (let op = block.first, next = op?.next; op; op = next, next = op?.next) op.walk(visit);
    }
  }

  /** See `Operation.walkPostOrder`. */
  walkPostOrder(visit: (op: Operation) => void): void {
    for (let block = this.first; block; block = block.next) {
      for (let op = block.first, next = op?.next; op; op = next, next = op?.next) op.walkPostOrder(visit);
    }
  }

  /** Visits the ops that lie directly in this region. `visit` may erase the op it is given. */
  forEachOp(visit: (op: Operation) => void): void {
    for (let block = this.first; block; block = block.next) {
      for (let op = block.first, next = op?.next; op; op = next, next = op?.next) visit(op);
    }
  }
}
