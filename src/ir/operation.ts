import type { Attribute } from "./attribute.ts";
import type { Block } from "./block.ts";
import type { DictionaryAttr } from "./builtin/attributes.ts";
import type { Context } from "./context.ts";
import type { OpInfo } from "./declare/op-info.ts";
import type { Trait } from "./declare/traits.ts";
import { isList } from "./lists.ts";
import type { Location } from "./location.ts";
import type { Region } from "./region.ts";
import type { OpSignature } from "./signatures.ts";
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

/** Up to this many operands, following the chain is quicker than keeping a list. */
const FEW = 8;

function chainFrom(first: Use): Use[] {
  const uses = [first];
  for (let use = first.nextOperand; use; use = use.nextOperand) uses.push(use);
  return uses;
}

function resultsOf(op: Operation, types: readonly Type[]): Value[] {
  const results = new Array<Value>(types.length);
  for (let i = 0; i < results.length; i++) results[i] = new Value(types[i], op, i);
  return results;
}

function edgesTo(op: Operation, successors: readonly Block[]): Use<Block>[] {
  const edges = new Array<Use<Block>>(successors.length);
  for (let i = 0; i < edges.length; i++) edges[i] = new Use(op, i, successors[i]);
  return edges;
}

/** Any op. What it means is in `info`; typed access comes from its definition's `match`. */
export class Operation {
  block: Block | undefined = undefined;
  previous: Operation | undefined = undefined;
  next: Operation | undefined = undefined;
  /**
   * Grows along the block, while the block's numbering is valid.
   * @deprecated For use inside the package only: use `isBefore`.
   */
  order = 0;
  /**
   * Where a worklist last put this op. A field, because a map of every op costs more than most rewrites.
   * @deprecated For use inside the package only.
   */
  worklistPosition = 0;
  /**
   * The signature that this op had when it was last looked up, which is the first guess for the next time.
   * @deprecated For use inside the package only.
   */
  verifiedAs: OpSignature | undefined = undefined;
  /**
   * Operands are a chain, and a lone result has no list: two arrays would double the objects in a typical op.
   * @deprecated For use inside the package only: use `operands` or `operandUses`.
   */
  firstOperand: Use | undefined = undefined;
  /** @deprecated For use inside the package only: use `results`. */
  firstResult: Value | undefined = undefined;
  /** Lists are kept for an op with more than two operands, once asked for, and for one with several results. */
  private manyOperands: readonly Use[] | undefined = undefined;
  private manyResults: readonly Value[] | undefined = undefined;
  successorUses: readonly Use<Block>[] = NONE;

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
    if (successors.length > 0) this.successorUses = edgesTo(this, successors);
    for (let i = 0; i < regions.length; i++) regions[i].parentOp = this;
  }

  /**
   * Gives results to an op that was made without, because their types follow from the rest of it.
   * @deprecated For use inside the package only.
   */
  defineResults(types: Type | readonly Type[]): void {
    if (isList(types) && types.length !== 1) this.results = resultsOf(this, types);
    else {
      this.firstResult = new Value(isList(types) ? types[0] : types, this, 0);
      this.manyResults = undefined;
    }
  }

  get results(): readonly Value[] {
    return this.manyResults ?? (this.firstResult ? [this.firstResult] : NONE);
  }

  set results(results: readonly Value[]) {
    this.firstResult = results.at(0);
    this.manyResults = results.length > 1 ? results : undefined;
  }

  get resultCount(): number {
    return this.manyResults?.length ?? (this.firstResult ? 1 : 0);
  }

  result(index: number): Value {
    return (index === 0 && this.firstResult) || this.results[index];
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

  get operandUses(): readonly Use[] {
    const first = this.firstOperand;
    const second = first?.nextOperand;
    if (!second) return first ? [first] : NONE;
    return second.nextOperand ? (this.manyOperands ??= chainFrom(first)) : [first, second];
  }

  set operandUses(uses: readonly Use[]) {
    this.firstOperand = uses.at(0);
    this.manyOperands = undefined;
    for (const [i, use] of uses.entries()) use.nextOperand = uses.at(i + 1);
  }

  get operandCount(): number {
    let count = 0;
    for (let use = this.firstOperand; use; use = use.nextOperand) if (++count > FEW) return this.operandUses.length;
    return count;
  }

  /** A fresh list. */
  get operands(): Value[] {
    const values: Value[] = new Array(this.operandCount);
    for (let use = this.firstOperand; use; use = use.nextOperand) values[use.index] = use.value;
    return values;
  }

  operand(index: number): Value {
    let use = index < FEW ? this.firstOperand : undefined;
    while (use && use.index !== index) use = use.nextOperand;
    return (use ?? this.operandUses[index]).value;
  }

  /** Replaces the whole operand list. To resize one of several groups, assign to it through a typed view. */
  setOperands(operands: readonly Value[]): void {
    for (let use = this.firstOperand; use; use = use.nextOperand) use.unlink();
    this.firstOperand = this.manyOperands = undefined;
    let last: Use | undefined;
    for (let i = 0; i < operands.length; i++) last = this.appendOperand(operands[i], last);
  }

  /**
   * For those who build an op: adds an operand after `last`, which is the last so far.
   * @deprecated For use inside the package only: use `setOperands`.
   */
  appendOperand(value: Value, last: Use | undefined): Use {
    const use = new Use(this, last ? last.index + 1 : 0, value);
    if (last) last.nextOperand = use;
    else this.firstOperand = use;
    return use;
  }

  get successors(): Block[] {
    return this.successorUses.map((use) => use.value);
  }

  /** Whether any result is used. */
  get hasUses(): boolean {
    return this.manyResults?.some((result) => result.hasUses) ?? this.firstResult?.firstUse !== undefined;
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
    for (let use = this.firstOperand; use; use = use.nextOperand) use.unlink();
    for (let i = 0; i < this.successorUses.length; i++) this.successorUses[i].unlink();
    for (let i = 0; i < this.regions.length; i++)
      for (let block = this.regions[i].first; block; block = block.next) block.dropReferences();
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
