// As in LLVM's own IRBuilder, a builder may carry a folder, which is asked before each instruction is made.
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Block,
  type Builder,
  DYNAMIC,
  InsertionPoint,
  IntegerAttr,
  type Operation,
  type Type,
  type Value,
} from "../../ir/index.ts";
import { buildConstant } from "./plain-ops.ts";

/** Any builder. The rewriter of a lowering has these parts too. */
export type LLVMBuilder = Builder & {
  readonly folder?: Folder;
  /** The stack slots made so far, which must not pile up in loops. */
  readonly slots?: Operation[];
};

/** The integer that an `llvm.mlir.constant` gives `value`. */
export function knownInteger(value: Value): bigint | undefined {
  const attribute = llvm.ConstantOp.producerOf(value)?.value;
  return attribute instanceof IntegerAttr ? attribute.value : undefined;
}

/** Each method gives a value that exists or a shared constant, or else nothing, and then an instruction is needed. */
export class Folder {
  /** The index constants at the top of each region, by its entry block. */
  private readonly constants = new Map<Block, Map<number, Value>>();

  constructor(private readonly builder: Builder) {}

  /** An index, unless it is `DYNAMIC`. */
  index(type: Type, number: number): Value | undefined {
    const { builder } = this;
    const entry = builder.block.region?.first;
    if (!entry || number === DYNAMIC) return undefined;
    let pool = this.constants.get(entry);
    if (!pool) this.constants.set(entry, (pool = new Map()));
    const known = pool.get(number);
    if (known?.type === type) return known;
    const value = IntegerAttr.get(builder.context.index, number);
    const constant = builder.at(InsertionPoint.atStart(entry), () => buildConstant(builder, type, value));
    pool.set(number, constant);
    return constant;
  }

  sum(lhs: Value, rhs: Value): Value | undefined {
    const [a, b] = [knownInteger(lhs), knownInteger(rhs)];
    if (a === 0n || b === 0n) return a === 0n ? rhs : lhs;
    return a && b ? this.exact(lhs.type, a + b) : undefined;
  }

  product(lhs: Value, rhs: Value): Value | undefined {
    const [a, b] = [knownInteger(lhs), knownInteger(rhs)];
    if (a === 0n || b === 1n) return lhs;
    if (b === 0n || a === 1n) return rhs;
    return a && b ? this.exact(lhs.type, a * b) : undefined;
  }

  private exact(type: Type, number: bigint): Value | undefined {
    return Number.isSafeInteger(Number(number)) ? this.index(type, Number(number)) : undefined;
  }

  /** What was put into a struct or an array at `position`. */
  member(container: Value, position: readonly number[]): Value | undefined {
    return llvm.insertedMember(container, position, Infinity);
  }

  address(base: Value, indices: readonly (number | Value)[]): Value | undefined {
    const isZero = (index: number | Value): boolean =>
      typeof index === "number" ? index === 0 : knownInteger(index) === 0n;
    return indices.every(isZero) ? base : undefined;
  }
}
