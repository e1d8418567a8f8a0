import { type Block, isMemRefType, type Operation, type Value } from "../../../ir/index.ts";

/** Where in a block each memref is used for the last time. A use inside an op's regions counts as one by that op. */
export class LastUses {
  private readonly last = new Map<Value, Operation>();
  private readonly lastInside = new Map<Value, Operation>();
  private readonly ending = new Map<Operation, Value[]>();

  /** What `outlasts` picks has no last use here. */
  constructor(
    block: Block,
    private readonly outlasts: (value: Value) => boolean,
  ) {
    for (const op of block.ops) {
      op.walk((user) => {
        for (let use = user.firstOperand; use; use = use.nextOperand) {
          if (!isMemRefType(use.value.type)) continue;
          this.last.set(use.value, op);
          if (user !== op) this.lastInside.set(use.value, op);
        }
      });
    }
    for (const [value, op] of this.last) {
      const values = this.ending.get(op) ?? [];
      if (!outlasts(value)) values.push(value);
      this.ending.set(op, values);
    }
  }

  /** The memrefs that `op` is the last to use. */
  at(op: Operation): readonly Value[] {
    return this.ending.get(op) ?? [];
  }

  /** Whether the op that uses `value` last does so inside its regions. */
  isCaptured(value: Value): boolean {
    return this.lastInside.get(value) === this.last.get(value);
  }

  isUnused(value: Value): boolean {
    return !this.last.has(value) && !this.outlasts(value);
  }
}
