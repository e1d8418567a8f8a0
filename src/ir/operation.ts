import type { Attribute } from "./attribute.ts";
import type { Block } from "./block.ts";
import type { DictionaryAttr } from "./builtin/attributes.ts";
import type { Context } from "./context.ts";
import type { OpInfo } from "./declare/op-info.ts";
import type { Trait } from "./declare/traits.ts";
import type { OpSignature } from "./declare/valid-signatures.ts";
import type { Location } from "./location.ts";
import type { Region } from "./region.ts";
import type { Type } from "./type.ts";
import { Use, Value } from "./value.ts";

/** The one empty list that all ops share. */
export const NONE: readonly never[] = [];

/** An op's inherent attributes, in the order of its declaration. Never changed in place, so ops can share one. */
export type Properties = readonly (Attribute | undefined)[];

/** `properties.with(slot, value)`, for which V8 has only a slow path. */
export function withProperty(properties: Properties, slot: number, value: Attribute | undefined): Properties {
  const changed = properties.slice();
  changed[slot] = value;
  return changed;
}

/** Tells a walk not to enter the op's regions. */
export const SKIP: unique symbol = Symbol("skip");

function unlinkAll(uses: readonly (Use | Use<Block>)[]): void {
  for (let i = 0; i < uses.length; i++) uses[i].unlink();
}

/** Any op. What it means is in `info`; typed access comes from its definition's `match`. */
export class Operation {
  block: Block | undefined = undefined;
  previous: Operation | undefined = undefined;
  next: Operation | undefined = undefined;
  /** Grows along the block, while the block's numbering is valid. */
  order = 0;
  /** Where a worklist last put this op. A field, because a map of every op costs more than most rewrites. */
  worklistPosition = 0;
  /** The valid signature that the verifier last compared this op with, and will try first. */
  verifiedAs: OpSignature | undefined = undefined;
  operandUses: readonly Use[] = NONE;
  successorUses: readonly Use<Block>[] = NONE;
  results: readonly Value[] = NONE;

  /** Makes an op that is in no block yet. Most code uses a `Builder` instead. */
  constructor(
    readonly info: OpInfo,
    public loc: Location,
    operands: readonly Value[],
    resultTypes: readonly Type[],
    public properties: Properties,
    /** The discardable attributes. */
    public attributes: DictionaryAttr,
    readonly regions: readonly Region[] = NONE,
    successors: readonly Block[] = NONE,
  ) {
    if (operands.length > 0) this.setOperands(operands);
    if (resultTypes.length > 0) this.defineResults(resultTypes);
    if (successors.length > 0) this.successorUses = successors.map((block, i) => new Use(this, i, block));
    for (let i = 0; i < regions.length; i++) regions[i].parentOp = this;
  }

  /** Gives results to an op that was made without, because their types follow from the rest of it. */
  defineResults(types: readonly Type[]): void {
    const results = new Array<Value>(types.length);
    for (let i = 0; i < types.length; i++) results[i] = new Value(types[i], this, i);
    this.results = results;
  }

  get name(): string {
    return this.info.name;
  }

  get context(): Context {
    return this.attributes.context;
  }

  hasTrait(trait: Trait): boolean {
    return (this.info.traits & trait) === trait;
  }

  /** A fresh list; `operand(i)` and `operandUses` allocate nothing. */
  get operands(): Value[] {
    return this.operandUses.map((use) => use.value);
  }

  operand(index: number): Value {
    return this.operandUses[index].value;
  }

  /** Replaces the whole operand list. To resize one of several groups, assign to it through a typed view. */
  setOperands(operands: readonly Value[]): void {
    unlinkAll(this.operandUses);
    const uses = new Array<Use>(operands.length);
    for (let i = 0; i < operands.length; i++) uses[i] = new Use(this, i, operands[i]);
    this.operandUses = uses;
  }

  get successors(): Block[] {
    return this.successorUses.map((use) => use.value);
  }

  /** Whether any result is used. */
  get hasUses(): boolean {
    const { results } = this;
    for (let i = 0; i < results.length; i++) if (results[i].hasUses) return true;
    return false;
  }

  /** An inherent or discardable attribute. */
  getAttribute(name: string): Attribute | undefined {
    const slot = this.info.propertySlot(name);
    return slot < 0 ? this.attributes.get(name) : this.properties[slot];
  }

  /** Sets an inherent or discardable attribute; `undefined` removes it. */
  setAttribute(name: string, value: Attribute | undefined): void {
    const slot = this.info.propertySlot(name);
    if (slot < 0) this.attributes = this.attributes.with(name, value);
    else this.properties = withProperty(this.properties, slot, value);
  }

  get parentRegion(): Region | undefined {
    return this.block?.region;
  }

  get parentOp(): Operation | undefined {
    return this.block?.region?.parentOp;
  }

  /** The nearest op around this one that passes `test`. */
  findAncestor(test: (op: Operation) => boolean): Operation | undefined {
    let ancestor = this.parentOp;
    while (ancestor && !test(ancestor)) ancestor = ancestor.parentOp;
    return ancestor;
  }

  /** Whether `other` is this op or lies inside it. */
  contains(other: Operation | undefined): boolean {
    while (other && other !== this) other = other.parentOp;
    return other === this;
  }

  /** Whether this op comes before another of the same block. */
  isBefore(other: Operation): boolean {
    this.block?.ensureOrdered();
    return this.order < other.order;
  }

  /** Visits this op and then those inside it. `visit` may erase the op it is given, if it returns `SKIP`. */
  walk(visit: (op: Operation) => unknown): void {
    if (visit(this) !== SKIP) for (let i = 0; i < this.regions.length; i++) this.regions[i].walk(visit);
  }

  /** Visits the ops inside this one and then itself. `visit` may erase the op it is given. */
  walkPostOrder(visit: (op: Operation) => void): void {
    for (let i = 0; i < this.regions.length; i++) this.regions[i].walkPostOrder(visit);
    visit(this);
  }

  /** Takes the op out of its block, and leaves it otherwise whole. */
  remove(): void {
    this.block?.remove(this);
  }

  /** Withdraws every use that this op, or an op inside it, makes of a value or block. */
  dropReferences(): void {
    unlinkAll(this.operandUses);
    unlinkAll(this.successorUses);
    for (let i = 0; i < this.regions.length; i++) for (const block of this.regions[i].blocks) block.dropReferences();
  }

  /** Removes the op for good. Nothing may go on using its results. */
  erase(): void {
    this.remove();
    this.dropReferences();
  }

  moveBefore(anchor: Operation): void {
    if (anchor !== this) anchor.block?.insert(this, anchor);
  }

  moveAfter(anchor: Operation): void {
    if (anchor.next !== this) anchor.block?.insert(this, anchor.next);
  }
}
