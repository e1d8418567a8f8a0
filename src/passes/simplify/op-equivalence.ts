import {
  type Block,
  hashKey,
  keysEqual,
  type Operation,
  sameElements,
  Trait,
  typesOf,
  type Value,
} from "../../ir/index.ts";

/** Tells whether two ops compute the same, locations aside. Regions may have at most one block. */
export class OpEquivalence {
  private readonly numbers = new Map<Value, number>();

  private numberOf(value: Value): number {
    let number = this.numbers.get(value);
    if (number === undefined) this.numbers.set(value, (number = this.numbers.size));
    return number;
  }

  hash(root: Operation): number {
    let hash = 0;
    root.walk((op) => {
      const numberOf = (value: Value): number =>
        op !== root && root.contains(value.region?.parentOp) ? -1 : this.numberOf(value);
      const operands = op.operands.map(numberOf);
      if (op.hasTrait(Trait.Commutative)) operands.sort((a, b) => a - b);
      hash = hashKey([op.info.id, op.properties, op.attributes, typesOf(op.results), operands], hash);
    });
    return hash;
  }

  /** `twins` pairs the values defined inside `a` with those inside `b`. */
  equal(a: Operation, b: Operation, twins: Map<Value, Value> = new Map()): boolean {
    if (a.info !== b.info || a.attributes !== b.attributes || !keysEqual(a.properties, b.properties)) return false;
    const operands = a.operands.map((value) => twins.get(value) ?? value);
    const sameOperands =
      sameElements(operands, b.operands) ||
      (a.hasTrait(Trait.Commutative) && sameElements(operands.reverse(), b.operands));
    return (
      sameOperands &&
      a.successorUses.length + b.successorUses.length === 0 &&
      a.regions.length === b.regions.length &&
      a.regions.every((region, i) => this.equalBlocks(region.first, b.regions[i].first, twins)) &&
      pair(a.results, b.results, twins)
    );
  }

  private equalBlocks(a: Block | undefined, b: Block | undefined, twins: Map<Value, Value>): boolean {
    if (!a || !b) return a === b;
    const [left, right] = [a.ops, b.ops];
    if (a.next || b.next || left.length !== right.length || !pair(a.arguments, b.arguments, twins)) return false;
    return left.every((op, i) => this.equal(op, right[i], twins));
  }
}

function pair(a: readonly Value[], b: readonly Value[], twins: Map<Value, Value>): boolean {
  for (const [i, value] of a.entries()) twins.set(value, b[i]);
  return sameElements(typesOf(a), typesOf(b));
}
