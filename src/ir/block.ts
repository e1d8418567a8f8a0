import { Trait } from "./declare/traits.ts";
import { type Location, UNKNOWN_LOCATION } from "./location.ts";
import type { Operation } from "./operation.ts";
import type { Region } from "./region.ts";
import type { Type } from "./type.ts";
import { BlockArgument, type Use } from "./value.ts";

/** The distance between the order numbers of neighbours, which leaves room to insert without renumbering. */
const ORDER_GAP = 64;

/** A list of ops with arguments at its top. */
export class Block {
  region: Region | undefined = undefined;
  previous: Block | undefined = undefined;
  next: Block | undefined = undefined;
  first: Operation | undefined = undefined;
  last: Operation | undefined = undefined;
  arguments: BlockArgument[] = [];
  /** The branches that lead here. */
  firstUse: Use<Block> | undefined = undefined;
  /**
   * What the printer last numbered this block.
   * @deprecated For use inside the package only.
   */
  printedNumber = -1;
  /**
   * Where a search of the region's branches last put this block. A field, because a map costs more than the search.
   * @deprecated For use inside the package only.
   */
  searchPosition = 0;
  /**
   * Likewise, where the region's dominator tree has it.
   * @deprecated For use inside the package only.
   */
  treePosition = 0;
  private isOrdered = true;

  constructor(argumentTypes: readonly Type[] = [], loc: Location = UNKNOWN_LOCATION) {
    if (argumentTypes.length > 0)
      this.arguments = argumentTypes.map((type, i) => new BlockArgument(type, this, i, loc));
  }

  get parentOp(): Operation | undefined {
    return this.region?.parentOp;
  }

  get isEntry(): boolean {
    return this.region?.first === this;
  }

  /** A snapshot, so the block may be changed while going through it. */
  get ops(): Operation[] {
    const ops: Operation[] = [];
    for (let op = this.first; op; op = op.next) ops.push(op);
    return ops;
  }

  /** The last op, if it is a terminator or, being unregistered, may be one. */
  get terminator(): Operation | undefined {
    const { last } = this;
    return last && (last.hasTrait(Trait.Terminator) || !last.info.isRegistered) ? last : undefined;
  }

  get successors(): Block[] {
    return this.last?.successors ?? [];
  }

  /** The block that each incoming edge starts from. */
  get predecessors(): Block[] {
    const blocks: Block[] = [];
    for (let edge = this.firstUse; edge; edge = edge.next) if (edge.owner.block) blocks.push(edge.owner.block);
    return blocks;
  }

  addArgument(type: Type, loc: Location = UNKNOWN_LOCATION): BlockArgument {
    const argument = new BlockArgument(type, this, this.arguments.length, loc);
    this.arguments.push(argument);
    return argument;
  }

  /** Removes the arguments that pass `test`, which sees their old positions. */
  eraseArguments(test: (argument: BlockArgument) => boolean): void {
    this.arguments = this.arguments.filter((argument) => !test(argument));
    for (const [i, argument] of this.arguments.entries()) argument.index = i;
  }

  /** Moves `op` here from wherever it is: before `anchor`, or to the end. */
  insert(op: Operation, anchor?: Operation): void {
    op.block?.remove(op);
    const previous = anchor ? anchor.previous : this.last;
    op.block = this;
    op.previous = previous;
    op.next = anchor;
    if (previous) previous.next = op;
    else this.first = op;
    if (anchor) anchor.previous = op;
    else this.last = op;

    const floor = previous ? previous.order : 0;
    op.order = anchor ? floor + 1 : floor + ORDER_GAP;
    if (anchor && op.order >= anchor.order) this.isOrdered = false;
  }

  remove(op: Operation): void {
    if (op.previous) op.previous.next = op.next;
    else this.first = op.next;
    if (op.next) op.next.previous = op.previous;
    else this.last = op.previous;
    op.block = op.previous = op.next = undefined;
  }

  /**
   * Renumbers the ops if an insertion ran out of room.
   * @deprecated For use inside the package only: use `Operation.isBefore`.
   */
  ensureOrdered(): void {
    if (this.isOrdered) return;
    let order = 0;
    for (let op = this.first; op; op = op.next) op.order = order += ORDER_GAP;
    this.isOrdered = true;
  }

  /** Moves `start` and the ops after it into a new block, which follows this one. */
  splitBefore(start: Operation | undefined): Block {
    const tail = new Block();
    this.region?.insert(tail, this.next);
    for (let op = start; op; ) {
      const next: Operation | undefined = op.next;
      tail.insert(op);
      op = next;
    }
    return tail;
  }

  /** `op`, or the op around it, that lies directly in this block. */
  ancestorOf(op: Operation | undefined): Operation | undefined {
    while (op && op.block !== this) op = op.parentOp;
    return op;
  }

  dropReferences(): void {
    for (let op = this.first; op; op = op.next) op.dropReferences();
  }

  /** Removes the block and its ops for good. */
  erase(): void {
    this.region?.remove(this);
    this.dropReferences();
  }
}
