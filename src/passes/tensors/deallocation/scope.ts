import type { Value } from "../../../ir/index.ts";
import type { Holder } from "./ownership.ts";

/**
 * The holders of one block, at one op of a walk through it. It counts references as a runtime would: a holder lasts while
 * its value has uses to come, or a holder that lasts borrows from it.
 */
export class Scope {
  private readonly holders = new Map<Value, Holder>();
  private readonly references = new Map<Holder, number>();

  constructor(private readonly outer: Scope | undefined) {}

  /** The holder of `value` here or further out; none if its buffer cannot be ours. */
  lookup(value: Value): Holder | undefined {
    return this.holders.get(value) ?? this.outer?.lookup(value);
  }

  /** Whether this very block has a holder for `value`. */
  has(value: Value): boolean {
    return this.holders.has(value);
  }

  /** The holders that have not ended. */
  get remaining(): ReadonlySet<Holder> {
    return new Set(this.references.keys());
  }

  /** Starts some holders, which may borrow from each other. */
  add(holders: readonly Holder[]): void {
    for (const holder of holders) {
      this.holders.set(holder.value, holder);
      this.references.set(holder, 1);
    }
    for (const { lenders } of holders) for (const lender of lenders) if (lender) this.count(lender, 1);
  }

  /** Notes that `values` have had their last use, and gives the holders that end with that. */
  release(values: readonly Value[]): ReadonlySet<Holder> {
    const ended = new Set<Holder>();
    const pending = values.map((value) => this.holders.get(value));
    for (const holder of pending) {
      if (!holder || this.count(holder, -1) !== 0) continue;
      this.references.delete(holder);
      ended.add(holder);
      for (const lender of holder.lenders) pending.push(lender);
    }
    return ended;
  }

  /** A holder further out is not counted: the op around this block keeps it. */
  private count(holder: Holder, change: number): number | undefined {
    const before = this.references.get(holder);
    if (before === undefined) return undefined;
    this.references.set(holder, before + change);
    return before + change;
  }
}
