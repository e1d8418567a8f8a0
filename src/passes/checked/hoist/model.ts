// The index values inside a loop nest, as linear sums of parameters, which are fixed while the nest runs, and of
// variables, which are known by inequalities.
//
// The program's arithmetic wraps, and ours does not. They agree as long as no sum leaves an index, so the model assumes
// that parameters are small, tracks how large each variable can then be, and has its assumptions tested at run time.
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { knownConstant, type Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { BlockArgument, type Operation, type Value } from "../../../ir/index.ts";
import type { Constraints } from "../../analysis/constraints.ts";
import { IndexSums } from "../../analysis/index-sums.ts";
import { Linear } from "../../analysis/linear.ts";
import type { Condition, IndexArithmetic } from "../../expand/arith/indices.ts";

/** By the width of an index. */
const LARGEST = {
  wide: { factor: 2 ** 30, parameter: 2 ** 40, sum: 2 ** 62 },
  narrow: { factor: 2 ** 14, parameter: 2 ** 24, sum: 2 ** 30 },
};

type Range = readonly [least: Linear, greatest: Linear];

/** A counter, or a value that is not linear in the counters. */
export interface Variable {
  readonly facts: Constraints;
  /** For a minimum or a maximum: it equals one of these. */
  readonly cases?: readonly Linear[];
  /** Bounds in terms of parameters alone. */
  readonly range?: Range;
  readonly magnitude: number;
}

/** The bounds of the loop whose counter `value` is. */
function loopOf(value: Value): scf.LoopRange | undefined {
  if (!(value instanceof BlockArgument)) return undefined;
  const { index, owner } = value;
  const sequential = scf.ForOp.match(owner.parentOp);
  if (sequential) return index === 0 && !sequential.unsignedCmp ? sequential : undefined;
  const parallel = scf.ParallelOp.match(owner.parentOp);
  return (
    parallel && {
      lowerBound: parallel.lowerBound[index],
      upperBound: parallel.upperBound[index],
      step: parallel.step[index],
    }
  );
}

/** Models one nest. `logic` builds in front of it. */
export class NestModel {
  readonly variables = new Map<Value, Variable>();
  private readonly largest: typeof LARGEST.wide;
  /** The parameters that are assumed to be small, with the limit of each. */
  private readonly limits = new Map<Value, number>();
  private readonly steps = new Set<Value>();
  private readonly sums = new IndexSums((value, arithmetic) => {
    const sum = this.analyse(value, arithmetic);
    return sum && this.isSafe(sum) ? sum : undefined;
  });

  constructor(
    readonly nest: Operation,
    private readonly logic: IndexArithmetic,
    indexWidth: number,
  ) {
    this.largest = indexWidth < 64 ? LARGEST.narrow : LARGEST.wide;
  }

  isInvariant(value: Value): boolean {
    return !this.nest.contains(value.region?.parentOp);
  }

  /** Whether a sum is exact in JavaScript, and cannot overflow at run time. */
  isSafe(sum: Linear): boolean {
    return sum.isExact && this.magnitude(sum) <= this.largest.sum;
  }

  /** Builds a sum of parameters. */
  evaluate({ constant, terms }: Linear): Mixed {
    const { logic } = this;
    return [...terms].reduce<Mixed>(
      (sum, [value, factor]) => (factor === -1 ? logic.sub(sum, value) : logic.add(sum, logic.mul(value, factor))),
      constant,
    );
  }

  /** Builds the test of all that the model has assumed. */
  assumptions(): Condition {
    const { logic } = this;
    return logic.all([
      ...[...this.limits].map(([value, limit]) => logic.holds(logic.add(value, limit), "ule", 2 * limit)),
      ...[...this.steps].map((step) => logic.holds(0, "slt", step)),
    ]);
  }

  /** `value` as a sum, if it is an index that we can follow. */
  sumOf(value: Value): Linear | undefined {
    return this.sums.of(value);
  }

  private magnitude({ constant, terms }: Linear): number {
    return [...terms].reduce(
      (sum, [value, factor]) =>
        sum + Math.abs(factor) * (this.variables.get(value)?.magnitude ?? this.largest.parameter),
      Math.abs(constant),
    );
  }

  private parameter(entry: Mixed, limit = this.largest.parameter): Linear {
    const constant = knownConstant(entry);
    if (constant !== undefined && Math.abs(constant) <= limit) return new Linear(constant);
    const value = this.logic.value(entry);
    this.limits.set(value, Math.min(limit, this.limits.get(value) ?? limit));
    return Linear.of(value);
  }

  private variable(value: Value, bounds: readonly Linear[], variable: Omit<Variable, "magnitude">): Linear {
    this.variables.set(value, { ...variable, magnitude: Math.max(...bounds.map((bound) => this.magnitude(bound))) });
    return Linear.of(value);
  }

  private between(value: Value, range: Range): Linear {
    const self = Linear.of(value);
    return this.variable(value, range, { facts: [self.minus(range[0]), range[1].minus(self)], range });
  }

  private rangeOf(sum: Linear): Range | undefined {
    const ranges = [...sum.terms.keys()].map((value) => this.variables.get(value));
    if (ranges.some((variable) => variable && !variable.range)) return undefined;
    const bound = (side: number): Linear =>
      sum.substitute((value) => this.variables.get(value)?.range?.[sum.coefficient(value) > 0 ? side : 1 - side]);
    return [bound(0), bound(1)];
  }

  private isFixed(sum: Linear): boolean {
    return !sum.mentions(this.variables.keys());
  }

  private analyse(value: Value, arithmetic: () => Linear | undefined): Linear | undefined {
    if (this.isInvariant(value) && knownConstant(value) === undefined) return this.parameter(value);
    const loop = loopOf(value);
    return loop ? this.counter(value, loop) : (arithmetic() ?? this.nonlinear(value));
  }

  private nonlinear(value: Value): Linear | undefined {
    const op = value.definingOp;
    if (op?.info.dialect !== arith.dialect || op.operandUses.length !== 2) return undefined;
    const [lhs, rhs] = op.operands.map((operand) => this.sumOf(operand));
    // Whatever is divided, even a value from memory.
    if (op.info === arith.RemUIOp && rhs?.isConstant && rhs.constant > 0)
      return this.between(value, [new Linear(0), rhs.minus(1)]);
    if (!lhs || !rhs) return undefined;
    switch (op.info) {
      case arith.MulIOp:
        return this.isFixed(lhs) ? this.product(value, rhs, lhs) : this.product(value, lhs, rhs);
      case arith.MinSIOp:
      case arith.MaxSIOp: {
        const cases = [lhs, rhs];
        const facts = cases.map((side) => side.minus(Linear.of(value)).times(op.info === arith.MinSIOp ? 1 : -1));
        return this.variable(value, cases, { facts, cases });
      }
      default:
        return undefined;
    }
  }

  /** `i * n`, as in the index of a flattened matrix, lies between its values at the two ends of `i`. */
  private product(value: Value, sum: Linear, factor: Linear): Linear | undefined {
    const range = this.isFixed(factor) ? this.rangeOf(sum) : undefined;
    if (!range || ![...range, factor].every((each) => this.isSafe(each))) return undefined;
    const { logic } = this;
    const [least, greatest, scale] = [...range, factor].map((each) => this.evaluate(each));
    for (const each of [least, greatest, scale]) this.parameter(each, this.largest.factor);
    const [a, b] = [logic.mul(least, scale), logic.mul(greatest, scale)];
    return this.between(value, [this.parameter(logic.min(a, b)), this.parameter(logic.max(a, b))]);
  }

  private counter(value: Value, loop: scf.LoopRange): Linear | undefined {
    const [first, end, step] = [loop.lowerBound, loop.upperBound, loop.step].map((bound) => this.sumOf(bound));
    if (!first || !end || !step) return undefined;
    if (step.isConstant ? step.constant <= 0 : !this.isInvariant(loop.step)) return undefined;
    if (!step.isConstant) this.steps.add(loop.step);
    const self = Linear.of(value);
    const last = end.minus(1);
    const hasGaps = !step.isConstant || step.constant > 1;

    // A loop that steps over whole vectors or tiles stops well before its bound.
    if (hasGaps && this.isFixed(first) && this.isFixed(last)) {
      const { logic } = this;
      const stride = logic.max(this.evaluate(step), 1);
      const span = logic.mul(logic.floordiv(this.evaluate(last.minus(first)), stride), stride);
      return this.between(value, [first, first.plus(this.parameter(span))]);
    }
    if (hasGaps && step.isConstant) {
      // Here the variable stands for the number of the trip.
      const counter = first.plus(self, step.constant);
      this.variable(value, [last.minus(first)], { facts: [self, last.minus(counter)] });
      return counter;
    }
    const [least, greatest] = [this.rangeOf(first)?.[0], this.rangeOf(last)?.[1]];
    const range = least && greatest && ([least, greatest] as const);
    return this.variable(value, [first, last], { facts: [self.minus(first), last.minus(self)], range });
  }

  /** Whether `value` is known not to be negative. */
  isCount(value: Value): boolean {
    return (knownConstant(value) ?? -1) >= 0 || value.definingOp?.info === memref.DimOp;
  }
}
