// What a rule builds its checks with.
import * as arith from "../../dialects/arith/index.ts";
import type { FaultKind } from "../../dialects/checked/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import { foldMixed, type Mixed } from "../../dialects/mixed-values.ts";
import * as tensor from "../../dialects/tensor/index.ts";
import * as vector from "../../dialects/vector/index.ts";
import {
  Builder,
  MemRefType,
  type OpDefinition,
  type Operation,
  type OpInfo,
  type Signature,
  SKIP,
  TensorType,
  type Type,
  Value,
  type View,
} from "../../ir/index.ts";
import { type DataLayout, sizeOf } from "../../target/index.ts";
import { ViewChains } from "../analysis/alias.ts";
import { type Condition, foldCondition, IndexArithmetic } from "../expand/arith/indices.ts";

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
  readonly buffer?: Value;
  /** What that memref is a view of. */
  readonly whole?: Value;
}

/** What the checks of one pass share. */
export interface Setting {
  readonly dataLayout: DataLayout;
  /** Builds a check of `op` that is not known to pass. */
  emit(b: Builder, check: Check, op: Operation): void;
  /** Whether buffers have records, which the checks may ask about. */
  readonly hasRecords?: boolean;
}

/** Builds the checks of one op, in front of it. */
export class Checker extends IndexArithmetic {
  constructor(
    private readonly op: Operation,
    readonly setting: Setting,
    readonly views: ViewChains = new ViewChains(),
  ) {
    // A `vector.mask` has room for one op only.
    super(Builder.before(vector.MaskOp.match(op.parentOp)?.op ?? op));
  }

  require(kind: FaultKind, condition: Condition, message: Message, buffer?: Value): void {
    if (foldCondition(condition) === true) return;
    const whole = buffer && this.views.startOf(buffer);
    this.setting.emit(this.builder, { kind, condition: this.truth(condition), message, buffer, whole }, this.op);
  }

  /** The bytes from one element to the next. */
  sizeOf(elementType: Type): number {
    return sizeOf(elementType, this.setting.dataLayout);
  }

  /** The product of counts, which are not negative. It stops at the largest index instead of wrapping. */
  saturatingProduct(counts: readonly Mixed[]): Mixed {
    return counts.map(foldMixed).reduce((a, b) => {
      const isExact = typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a * b);
      if (isExact || [a, b].some((factor) => factor === 0 || factor === 1)) return this.mul(a, b);
      const { low, high } = this.builder.create(arith.MulUIExtendedOp, { lhs: this.value(a), rhs: this.value(b) });
      return this.saturate(this.choose(this.holds(high, "eq", 0), low, -1));
    }, 1);
  }

  /** The sum of counts, with the same limit. */
  saturatingSum(counts: readonly Mixed[]): Mixed {
    return counts.reduce((a, b) => (a === 0 || b === 0 ? this.add(a, b) : this.saturate(this.add(a, b))), 0);
  }

  private saturate(count: Mixed): Mixed {
    if (typeof count === "number" && count >= 0) return count;
    const largest = 2n ** BigInt(this.setting.dataLayout.indexWidth - 1) - 1n;
    return this.builder.folded(arith.MinUIOp, {
      lhs: this.value(count),
      rhs: arith.constantIndex(this.builder, largest),
    });
  }

  /** The shape of a ranked memref or tensor. Anything else has no dimensions. */
  sizes(shaped: Value): Mixed[] {
    if (shaped.is(TensorType)) return tensor.mixedSizes(this.builder, shaped).map(foldMixed);
    return shaped.is(MemRefType) ? memref.mixedSizes(this.builder, shaped).map(foldMixed) : [];
  }

  isEmpty(sizes: readonly Mixed[]): Condition {
    return this.any(sizes.map((size) => this.holds(size, "eq", 0)));
  }

  noneNegative(sizes: readonly Mixed[]): Condition {
    return this.all(sizes.map((size) => this.holds(0, "sle", size)));
  }

  allEqual(first: readonly Mixed[], second: readonly Mixed[]): Condition {
    return this.all(first.map((entry, dim) => this.holds(entry, "eq", second[dim])));
  }

  /** Whether each index inside the first shape is inside the second. */
  fitsIn(small: readonly Mixed[], large: readonly Mixed[]): Condition {
    const fits = this.all(small.map((size, dim) => this.holds(size, "sle", large[dim])));
    return fits === true || this.any([fits, this.isEmpty(small)]);
  }

  /** As unsigned, a negative index is larger than any size. */
  isInside(indices: readonly Mixed[], sizes: readonly Mixed[]): Condition {
    return this.all(indices.map((index, dim) => this.holds(index, "ult", sizes[dim])));
  }
}

/** A kind of op, and how to check it. The checker stands before the op. */
export type Rule = readonly [OpInfo, (op: Operation, checker: Checker) => void];

/** Declares how to check one kind of op. */
export function rule<S extends Signature>(root: OpDefinition<S>, check: (op: View<S>, checker: Checker) => void): Rule {
  return [root, (op, checker) => check(root.view(op), checker)];
}

/** Checks each op inside `root` that has a rule. */
export function applyRules(root: Operation, rules: readonly Rule[], setting: Setting): void {
  const [table, views] = [new Map(rules), new ViewChains()];
  const ops: Operation[] = [];
  root.walk((op) => {
    if (table.has(op.info)) ops.push(op);
    // Its body must be free of effects.
    return op.info === memref.GenericAtomicRMWOp ? SKIP : undefined;
  });
  for (const op of ops) table.get(op.info)?.(op, new Checker(op, setting, views));
}
