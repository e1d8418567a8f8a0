import type { Block } from "./block.ts";
import type { Location } from "./location.ts";
import type { Operation } from "./operation.ts";
import type { Region } from "./region.ts";
import type { Type } from "./type.ts";

/** Something that ops refer to, with a list of those references. */
export interface Usable<T extends Usable<T>> {
  firstUse: Use<T> | undefined;
}

/** One operand or successor of an op, linked into the use list of the value or block that it names. */
export class Use<T extends Usable<T> = Value> {
  next: Use<T> | undefined = undefined;
  private previous: Use<T> | undefined = undefined;
  /**
   * The owner's following operand.
   * @deprecated For use inside the package only: use `operandUses`.
   */
  nextOperand: Use<T> | undefined = undefined;

  constructor(
    readonly owner: Operation,
    /** The position among the owner's operands or successors. */
    readonly index: number,
    /** Read freely; change with `set`. */
    public value: T,
  ) {
    this.link();
  }

  /** Points this use at something else. */
  set(value: T): void {
    this.unlink();
    this.value = value;
    this.link();
  }

  private link(): void {
    this.next = this.value.firstUse;
    if (this.next) this.next.previous = this;
    this.value.firstUse = this;
  }

  /** Leaves the use list, if it is still there. `value` stays readable. */
  unlink(): void {
    if (this.previous) this.previous.next = this.next;
    else if (this.value.firstUse === this) this.value.firstUse = this.next;
    if (this.next) this.next.previous = this.previous;
    this.previous = this.next = undefined;
  }
}

/** A snapshot of a use list, newest first. */
export function usesOf<T extends Usable<T>>(used: T): Use<T>[] {
  const uses: Use<T>[] = [];
  for (let use = used.firstUse; use; use = use.next) uses.push(use);
  return uses;
}

/** An SSA value: the result of an op or the argument of a block. */
export class Value<T extends Type = Type> {
  firstUse: Use | undefined = undefined;
  /**
   * What the printer last called this value. A field, because a map of millions of values costs more than printing.
   * @deprecated For use inside the package only.
   */
  printedName = "%<unnamed>";

  constructor(
    public type: T,
    /** The op whose result this is; absent for a block argument. */
    readonly definingOp: Operation | undefined,
    /** The position among the op's results or the block's arguments. */
    public index: number,
  ) {}

  /** The block in which the value is defined. */
  get block(): Block | undefined {
    return this.definingOp?.block;
  }

  get region(): Region | undefined {
    return this.block?.region;
  }

  get hasUses(): boolean {
    return this.firstUse !== undefined;
  }

  get hasOneUse(): boolean {
    return this.firstUse !== undefined && this.firstUse.next === undefined;
  }

  /** A snapshot, so the uses may be changed while going through it. */
  get uses(): Use[] {
    return usesOf<Value>(this);
  }

  /** The owner of each use; an op appears once for each of its uses. */
  get users(): Operation[] {
    return this.uses.map((use) => use.owner);
  }

  /** Narrows the value by the class of its type: `value.is(MemRefType) && value.type.rank`. */
  is<U extends Type>(kind: abstract new (...args: never[]) => U): this is Value<U> {
    return this.type instanceof kind;
  }

  replaceAllUsesWith(replacement: Value): void {
    if (replacement !== this) while (this.firstUse) this.firstUse.set(replacement);
  }
}

/** A value that a block receives from its predecessors or from its parent op. */
export class BlockArgument extends Value {
  constructor(
    type: Type,
    readonly owner: Block,
    index: number,
    public loc: Location,
  ) {
    super(type, undefined, index);
  }

  override get block(): Block {
    return this.owner;
  }
}

/** The type of each value. */
export function typesOf(values: readonly Value[]): Type[] {
  const types = new Array<Type>(values.length);
  for (let i = 0; i < values.length; i++) types[i] = values[i].type;
  return types;
}

/** Whether `values` have just these types. */
export function haveTypes(values: readonly Value[], types: readonly Type[]): boolean {
  if (values.length !== types.length) return false;
  for (let i = 0; i < values.length; i++) if (values[i].type !== types[i]) return false;
  return true;
}
