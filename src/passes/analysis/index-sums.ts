// Reads index values as linear sums.
import * as arith from "../../dialects/arith/index.ts";
import { constantInteger, type Value } from "../../ir/index.ts";
import { Linear } from "./linear.ts";

/** A longer chain of ops is not followed. */
const DEEPEST_EXPRESSION = 48;

/**
 * Says what a value stands for, and so which values are the variables. `arithmetic` gives its sum if it is a constant,
 * or a sum, a difference or a constant multiple of values that have sums.
 */
export type Reading = (value: Value, arithmetic: () => Linear | undefined) => Linear | undefined;

/** The sums of the index values that it has been asked for. */
export class IndexSums {
  private readonly sums = new Map<Value, Linear | undefined>();
  private depth = 0;

  constructor(private readonly read: Reading) {}

  /** `value` as a sum, if it is an index that can be followed. */
  of(value: Value): Linear | undefined {
    if (value.type !== value.type.context.index) return undefined;
    if (this.sums.has(value) || this.depth > DEEPEST_EXPRESSION) return this.sums.get(value);
    this.depth++;
    const sum = this.read(value, () => {
      const sum = this.arithmetic(value);
      return sum?.isExact ? sum : undefined;
    });
    this.depth--;
    this.sums.set(value, sum);
    return sum;
  }

  private arithmetic(value: Value): Linear | undefined {
    const constant = constantInteger(value);
    if (constant !== undefined) return new Linear(Number(constant));
    const op = value.definingOp;
    if (!op || !(op.info === arith.AddIOp || op.info === arith.SubIOp || op.info === arith.MulIOp)) return undefined;
    const [lhs, rhs] = op.operands.map((operand) => this.of(operand));
    if (!lhs || !rhs) return undefined;
    if (op.info !== arith.MulIOp) return lhs.plus(rhs, op.info === arith.AddIOp ? 1 : -1);
    return rhs.isConstant ? lhs.times(rhs.constant) : lhs.isConstant ? rhs.times(lhs.constant) : undefined;
  }
}
