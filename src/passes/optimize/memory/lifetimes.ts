// Which allocations stay within their function, and when each is in use.
import * as func from "../../../dialects/func/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import {
  isMemRefType,
  type Operation,
  ownEffects,
  type SymbolTables,
  type Use,
  type Value,
} from "../../../ir/index.ts";

/** The runtime's functions that look at a memref and keep nothing of it. */
const INSPECTORS = /^(printMemref|verifyMemRef)/;

/** Follows a buffer through views and calls. */
export class EscapeAnalysis {
  private readonly borrowed = new Map<Value, boolean>();

  constructor(private readonly symbols: SymbolTables) {}

  /** The ops that use `buffer` or a view of it, unless one of them lets it outlive the function or go where we cannot follow. */
  usersOf(buffer: Value): Operation[] | undefined {
    const users: Operation[] = [];
    const views = [buffer];
    for (const use of iterateUses(views)) {
      if (memref.ViewLike.of(use.owner)?.source === use.value) views.push(use.owner.results[0]);
      else if (!this.keepsNothing(use)) return undefined;
      users.push(use.owner);
    }
    return users;
  }

  private keepsNothing({ owner, index, value }: Use): boolean {
    if (owner.info === memref.DimOp || owner.info === memref.RankOp || owner.info === memref.DeallocOp) return true;
    const call = func.CallOp.match(owner);
    if (call) {
      const parameter = func.FuncOp.match(this.symbols.lookup(owner, call.callee))?.body.first?.arguments[index];
      return parameter ? this.isBorrowed(parameter) : INSPECTORS.test(call.callee);
    }
    const effects = ownEffects(owner)?.filter((effect) => effect.value === value) ?? [];
    const isAccess = effects.length > 0 && effects.every(({ kind }) => kind === "read" || kind === "write");
    return isAccess && !owner.results.some(({ type }) => isMemRefType(type));
  }

  /** Whether a function neither keeps nor frees an argument. Recursion counts as keeping it. */
  private isBorrowed(parameter: Value): boolean {
    if (!this.borrowed.has(parameter)) {
      this.borrowed.set(parameter, false);
      this.borrowed.set(parameter, this.usersOf(parameter)?.every((user) => user.info !== memref.DeallocOp) ?? false);
    }
    return this.borrowed.get(parameter) ?? false;
  }
}

/** The uses of each value, also of those that are added on the way. */
function* iterateUses(values: readonly Value[]): Iterable<Use> {
  for (const value of values) yield* value.uses;
}

/** A stretch of a function's text, both ends included. */
export interface Interval {
  readonly first: number;
  readonly last: number;
}

/** Numbers the ops of a function in the order of the text. */
export class Timeline {
  private readonly spans = new Map<Operation | undefined, Interval>();

  constructor(root: Operation) {
    let next = 0;
    const number = (op: Operation): void => {
      const first = next++;
      for (const region of op.regions) region.forEachOp(number);
      this.spans.set(op, { first, last: next - 1 });
    };
    number(root);
  }

  /**
   * When a buffer holds data. A use inside a loop may come round again, so it counts for the whole loop; and one in another
   * block, which branches may reach in any order, for the whole region.
   */
  lifetime(allocation: Operation, users: readonly Operation[]): Interval {
    const spanOf = (op: Operation): Interval =>
      this.spans.get(allocation.block?.ancestorOf(op) ?? allocation.parentOp) ?? { first: 0, last: Infinity };
    const spans = (users.length > 0 ? users : [allocation]).map(spanOf);
    return spans.reduce((a, b) => ({ first: Math.min(a.first, b.first), last: Math.max(a.last, b.last) }));
  }
}
