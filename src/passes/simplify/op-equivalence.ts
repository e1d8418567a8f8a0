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

  /** The order of the operands has no say, since some ops commute. Nor do the values that `root` itself defines. */
  private hashOne(op: Operation, root: Operation): number {
    let operands = 0;
    for (let use = op.firstOperand; use; use = use.nextOperand) {
      if (op === root || !root.contains(use.value.region?.parentOp))
        operands = (operands + hashKey(this.numberOf(use.value))) | 0;
    }
    return hashKey(op.properties, hashKey([op.info.id, op.attributes, op.firstResult?.type, operands]));
  }

  hash(root: Operation): number {
    if (root.regions.length === 0) return this.hashOne(root, root);
    let hash = 0;
    root.walk((op) => void (hash = hashKey(this.hashOne(op, root), hash)));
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

/** The ops whose results are available, by hash. Leaving a scope forgets the ops that were added in it. */
export class AvailableOps {
  private readonly equivalence = new OpEquivalence();
  private readonly byHash = new Map<number, Operation[]>();
  private readonly log: Operation[][] = [];

  get mark(): number {
    return this.log.length;
  }

  restore(mark: number): void {
    while (this.log.length > mark) this.log.pop()?.pop();
  }

  /** Gives the latest equivalent op, if `accept` takes it; otherwise `op` becomes available. */
  findOrAdd(op: Operation, accept: (twin: Operation) => boolean = () => true): Operation | undefined {
    const hash = this.equivalence.hash(op);
    const bucket = this.byHash.get(hash) ?? [];
    const twin = bucket.findLast((other) => this.equivalence.equal(other, op));
    if (twin && accept(twin)) return twin;
    bucket.push(op);
    this.byHash.set(hash, bucket);
    this.log.push(bucket);
    return undefined;
  }
}
