// What a rule builds its checks with.
import * as arith from "../../dialects/arith/index.ts";
import type { FaultKind } from "../../dialects/checked/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import { foldMixed, type Mixed } from "../../dialects/mixed-values.ts";
import {
  type Builder,
  constantInteger,
  type MemRefType,
  type OpDefinition,
  type Operation,
  type OpInfo,
  type Signature,
  type Type,
  Value,
  type View,
} from "../../ir/index.ts";
import { IndexArithmetic } from "../expand/memref/index-arithmetic.ts";

/** An `i1`, or its value if that is known already. */
export type Condition = boolean | Value;

/** Text in which each `%d` stands for one of the values, and `%%` for a percent sign. */
export interface Message {
  readonly pattern: string;
  readonly values: readonly Value[];
}

/** A message in which a value is shown as it is at run time, and a list as `[3, 8]`. */
export function message(
  text: TemplateStringsArray,
  ...parts: readonly (string | Type | Mixed | readonly Mixed[])[]
): Message {
  const values: Value[] = [];
  const spell = (part: (typeof parts)[number]): string => {
    if (Array.isArray(part)) return `[${part.map(spell).join(", ")}]`;
    if (!(part instanceof Value)) return String(part).replaceAll("%", "%%");
    values.push(part);
    return "%d";
  };
  return { pattern: parts.reduce<string>((done, part, i) => done + spell(part) + text[i + 1], text[0]), values };
}

/** Something that must hold whenever an op runs. */
export interface Check {
  readonly kind: FaultKind;
  readonly condition: Value;
  readonly message: Message;
  /** The memref whose allocation is worth a note. */
  readonly buffer: Value | undefined;
}

/** What a count is when it is too large to be an index. */
const SATURATED = 2n ** 63n - 1n;

const COMPARISONS = {
  eq: (a: number, b: number): boolean => a === b,
  ne: (a: number, b: number): boolean => a !== b,
  slt: (a: number, b: number): boolean => a < b,
  sle: (a: number, b: number): boolean => a <= b,
  ult: (a: number, b: number): boolean => (a < 0 === b < 0 ? a < b : b < 0),
  ule: (a: number, b: number): boolean => (a < 0 === b < 0 ? a <= b : b < 0),
};

function foldCondition(condition: Condition): Condition {
  const known = typeof condition === "boolean" ? undefined : constantInteger(condition);
  return known === undefined ? condition : known !== 0n;
}

/** Index arithmetic with conditions. It builds an op only where the answer is not known. */
export class Logic extends IndexArithmetic {
  constructor(readonly b: Builder) {
    super(b);
  }

  truth(condition: Condition): Value {
    return typeof condition === "boolean" ? arith.constant(this.b, this.b.context.i1, Number(condition)) : condition;
  }

  compare(left: Mixed, predicate: keyof typeof COMPARISONS, right: Mixed): Condition {
    const [a, b] = [foldMixed(left), foldMixed(right)];
    if (typeof a === "number" && typeof b === "number") return COMPARISONS[predicate](a, b);
    return foldCondition(this.b.folded(arith.CmpIOp, { predicate, lhs: this.value(a), rhs: this.value(b) }));
  }

  private combine(op: typeof arith.AndIOp, decisive: boolean, conditions: readonly Condition[]): Condition {
    const folded = conditions.map(foldCondition);
    if (folded.includes(decisive)) return decisive;
    const open = folded.filter((condition) => typeof condition !== "boolean");
    return open.length === 0 ? !decisive : open.reduce((lhs, rhs) => this.b.value(op, { lhs, rhs }));
  }

  all(conditions: readonly Condition[]): Condition {
    return this.combine(arith.AndIOp, false, conditions);
  }

  any(conditions: readonly Condition[]): Condition {
    return this.combine(arith.OrIOp, true, conditions);
  }

  select(condition: Condition, yes: Mixed, no: Mixed): Mixed {
    if (typeof condition === "boolean") return condition ? yes : no;
    return this.b.value(arith.SelectOp, { condition, true_value: this.value(yes), false_value: this.value(no) });
  }

  /** The product of counts, which are not negative. It stops at the largest index instead of wrapping. */
  saturatingProduct(counts: readonly Mixed[]): Mixed {
    return counts.map(foldMixed).reduce((a, b) => {
      const isExact = typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a * b);
      if (isExact || [a, b].some((factor) => factor === 0 || factor === 1)) return this.mul(a, b);
      const { low, high } = this.b.create(arith.MulUIExtendedOp, { lhs: this.value(a), rhs: this.value(b) });
      return this.saturate(this.select(this.compare(high, "eq", 0), low, -1));
    }, 1);
  }

  /** The sum of counts, with the same limit. */
  saturatingSum(counts: readonly Mixed[]): Mixed {
    return counts.reduce((a, b) => (a === 0 || b === 0 ? this.add(a, b) : this.saturate(this.add(a, b))), 0);
  }

  private saturate(count: Mixed): Mixed {
    if (typeof count === "number" && count >= 0) return count;
    return this.b.folded(arith.MinUIOp, { lhs: this.value(count), rhs: arith.constantIndex(this.b, SATURATED) });
  }
}

/** Builds the checks of one op, and hands each to `emit` unless it is known to pass. */
export class Checker extends Logic {
  constructor(
    b: Builder,
    private readonly emit: (check: Check) => void,
    /** Gives the bytes in the buffer behind a memref, or -1. It is absent if there is no runtime to ask. */
    readonly capacityOf?: (buffer: Value) => Value,
  ) {
    super(b);
  }

  require(kind: FaultKind, condition: Condition, message: Message, buffer?: Value): void {
    if (foldCondition(condition) !== true) this.emit({ kind, condition: this.truth(condition), message, buffer });
  }

  sizes(buffer: Value<MemRefType>): Mixed[] {
    return memref.mixedSizes(this.b, buffer).map(foldMixed);
  }

  isEmpty(sizes: readonly Mixed[]): Condition {
    return this.any(sizes.map((size) => this.compare(size, "eq", 0)));
  }

  noneNegative(sizes: readonly Mixed[]): Condition {
    return this.all(sizes.map((size) => this.compare(0, "sle", size)));
  }

  allEqual(first: readonly Mixed[], second: readonly Mixed[]): Condition {
    return this.all(first.map((entry, dim) => this.compare(entry, "eq", second[dim])));
  }

  /** As unsigned, a negative index is larger than any size. */
  isInside(indices: readonly Mixed[], sizes: readonly Mixed[]): Condition {
    return this.all(indices.map((index, dim) => this.compare(index, "ult", sizes[dim])));
  }
}

/** A kind of op, and how to check it. The checker stands before the op. */
export type Rule = readonly [OpInfo, (op: Operation, checker: Checker) => void];

/** Declares how to check one kind of op. */
export function rule<S extends Signature>(root: OpDefinition<S>, check: (op: View<S>, checker: Checker) => void): Rule {
  return [root, (op, checker) => check(root.view(op), checker)];
}
