import type { Value } from "../../ir/index.ts";

interface AliasSet<Facts> {
  /** The set that this one has been merged into. */
  parent: AliasSet<Facts> | undefined;
  size: number;
  facts: Facts;
}

/** Sets of values that may share a buffer, and what is known of each set. A value starts in a set of its own. */
export class AliasSets<Facts> {
  private readonly sets = new Map<Value, AliasSet<Facts>>();

  constructor(
    private readonly factsOf: (value: Value) => Facts,
    /** May change `into`. `from` belongs to the smaller set, so copying it over costs n log n in all. */
    private readonly merge: (into: Facts, from: Facts) => Facts,
  ) {}

  private find(value: Value): AliasSet<Facts> {
    let set = this.sets.get(value) ?? { parent: undefined, size: 1, facts: this.factsOf(value) };
    while (set.parent) set = set.parent;
    this.sets.set(value, set);
    return set;
  }

  /** What is known of the set that `value` is in. */
  facts(value: Value): Facts {
    return this.find(value).facts;
  }

  areJoined(a: Value, b: Value): boolean {
    return this.find(a) === this.find(b);
  }

  join(a: Value, b: Value): void {
    const [first, second] = [this.find(a), this.find(b)];
    if (first === second) return;
    const [into, from] = first.size < second.size ? [second, first] : [first, second];
    from.parent = into;
    into.size += from.size;
    into.facts = this.merge(into.facts, from.facts);
  }
}
