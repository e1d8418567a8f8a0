// The values that a loop's bounds come to, and the tests that are made of them.
import * as arith from "../../../dialects/arith/index.ts";
import type { Builder, Value } from "../../../ir/index.ts";
import type { Constraints } from "../../analysis/constraints.ts";
import { Linear } from "../../analysis/linear.ts";
import { boundsMention, isLoop, type Loop, type StripForm } from "../../analysis/loops/nest.ts";
import { Copy, type Mask } from "./copy.ts";
import type { StatementEmitter } from "./statements.ts";

export type Range = readonly [lower: Value, upper: Value];

/** Emits arithmetic on the bounds of loops. */
export class BoundsEmitter {
  constructor(
    private readonly b: Builder,
    private readonly statements: StatementEmitter,
  ) {}

  plus(value: Value, amount: number): Value {
    return amount === 0 ? value : this.b.folded(arith.AddIOp, { lhs: value, rhs: arith.constantIndex(this.b, amount) });
  }

  private atMost(lhs: Value, rhs: Value): Value {
    return this.b.folded(arith.CmpIOp, { predicate: "sle", lhs, rhs });
  }

  private all(conditions: readonly Value[]): Value {
    return conditions.reduce((lhs, rhs) => this.b.folded(arith.AndIOp, { lhs, rhs }));
  }

  /** Where a loop starts and ends. */
  range({ lower, upper, runsToFurthest }: Loop, copy: Copy): Range {
    const { b, statements } = this;
    const [lows, highs] = [lower, upper].map((bounds) => bounds.map((bound) => statements.index(bound, copy)));
    return [
      lows.reduce((lhs, rhs) => b.folded(arith.MaxSIOp, { lhs, rhs })),
      highs.reduce((lhs, rhs) => b.folded(runsToFurthest ? arith.MaxSIOp : arith.MinSIOp, { lhs, rhs })),
    ];
  }

  /** Where the whole steps of `width` iterations end. */
  endOfWholeSteps([lower, upper]: Range, width: number): Value {
    const { b } = this;
    const difference = b.folded(arith.SubIOp, { lhs: upper, rhs: lower });
    const span = b.folded(arith.MaxSIOp, { lhs: difference, rhs: arith.constantIndex(b, 0) });
    const left = b.folded(arith.RemUIOp, { lhs: span, rhs: arith.constantIndex(b, width) });
    return b.folded(arith.SubIOp, { lhs: upper, rhs: left });
  }

  /** Roughly how many times the innermost bodies of `loop` run. A triangular loop counts like the one around it. */
  iterations(loop: Loop, outer: readonly Value[] = [], around?: Value): Value {
    const { b } = this;
    const bounds = boundsMention(loop, outer) ? undefined : this.range(loop, new Copy());
    const trips = bounds ? b.folded(arith.SubIOp, { lhs: bounds[1], rhs: bounds[0] }) : around;
    const inner = loop.body.filter(isLoop).map((each) => this.iterations(each, [...outer, loop.counter], trips));
    const body = inner.reduce((lhs, rhs) => b.folded(arith.AddIOp, { lhs, rhs }), arith.constantIndex(b, 1));
    return trips ? b.folded(arith.MulIOp, { lhs: trips, rhs: body }) : body;
  }

  holds(constraints: Constraints, copy: Copy): Value {
    const zero = arith.constantIndex(this.b, 0);
    return this.all(constraints.map((sum) => this.atMost(zero, this.statements.index(sum, copy))));
  }

  /** Whether a strip that starts at `first` can run in `form`, in all these copies. */
  fits(loop: Loop, first: Value, form: StripForm, copies: readonly Copy[]): Value {
    const end = this.plus(first, form.copies * loop.lanes);
    const tests = ([lower, upper]: Range): Value[] =>
      form.isMasked ? [this.atMost(upper, end)] : [this.atMost(lower, first), this.atMost(end, upper)];
    return this.all(copies.flatMap((copy) => tests(this.range(loop, copy))));
  }

  /** The lanes from `first` on that lie within the bounds of `loop`. */
  mask(loop: Loop, first: Value, copy: Copy): Mask {
    const { b, statements } = this;
    const [lower, upper] = this.range(loop, copy);
    const compare = (predicate: "sge" | "slt", bound: Value): Value => {
      const rhs = statements.widen(b.value(arith.SubIOp, { lhs: bound, rhs: first }), { count: loop.lanes });
      return b.value(arith.CmpIOp, { predicate, lhs: statements.ramp(loop.lanes), rhs });
    };
    const { strip } = loop;
    const startsInside = !strip || loop.lower.every((bound) => bound.equals(Linear.of(strip.origin)));
    return { lower, upper, lanes: this.all([compare("slt", upper), ...(startsInside ? [] : [compare("sge", lower)])]) };
  }

  /** A copy for the iteration `counter` of a loop that overhangs, or for its last if there is no such iteration. */
  overhanging(loop: Loop, counter: Value, copy: Copy): Copy {
    const last = this.plus(this.range(loop, copy)[1], -1);
    const clamped = this.b.value(arith.MinSIOp, { lhs: counter, rhs: last });
    return copy.enter(loop.counter, clamped, copy.lanes, this.atMost(counter, last));
  }
}
