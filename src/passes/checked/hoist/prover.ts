// Finds a test, on values from before a loop nest, under which a check inside it passes on every trip.
//
//   for i in 0..n, for j in 0..i:  j + 1 < size      fails somewhere only if   n >= 2 and n > size
//
// The right side is what remains of the loop bounds and the broken check when the counters are eliminated.
import * as arith from "../../../dialects/arith/index.ts";
import * as checked from "../../../dialects/checked/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { type Block, Builder, constantInteger, type Operation, type Value } from "../../../ir/index.ts";
import { type Constraints, eliminate, isInfeasible, normalize } from "../../analysis/constraints.ts";
import { mayFree } from "../../analysis/escape.ts";
import { Linear } from "../../analysis/linear.ts";
import { type Condition, IndexArithmetic } from "../../expand/arith/indices.ts";
import { NestModel } from "./model.ts";

const LIMITS = { constraints: 60, cases: 16, depth: 12 };

/** Builds a test in front of the nest. Nothing is built until we know that the nest is to be copied. */
export type Test = () => Condition;

const OPPOSITES: Readonly<Record<string, string>> = {
  ...{ eq: "ne", slt: "sge", sle: "sgt", ult: "uge", ule: "ugt" },
  ...{ ne: "eq", sge: "slt", sgt: "sle", uge: "ult", ugt: "ule" },
};

function allDefined<T>(list: (T | undefined)[]): list is T[] {
  return !list.includes(undefined);
}

/** Proves checks inside one nest. */
export class Prover {
  private readonly logic: IndexArithmetic;
  private readonly model: NestModel;
  private readonly numbers = new Map<Value, number>();
  private readonly domains = new Map<Block, Constraints>();
  private readonly proofs = new Map<Constraints, Map<string, Test | undefined>>();
  private readonly built = new Map<string | Value, Condition>();
  private frees: boolean | undefined;

  constructor(
    private readonly nest: Operation,
    indexWidth: number,
  ) {
    this.logic = new IndexArithmetic(Builder.before(nest));
    this.model = new NestModel(nest, this.logic, indexWidth);
  }

  /** Builds what holds if all of these tests do. */
  build(tests: readonly Test[]): Condition {
    const conditions = new Set(tests.map((test) => test()));
    return this.logic.all([...conditions, this.model.assumptions()]);
  }

  /** A test under which `condition` is true whenever `block` runs, if we can find one. */
  prove(condition: Value, block: Block, depth = 0): Test | undefined {
    const { model, logic } = this;
    const known = constantInteger(condition);
    if (known !== undefined) return known === 0n ? undefined : () => true;
    if (model.isInvariant(condition)) return () => condition;
    const op = condition.definingOp;
    if (!op || depth > LIMITS.depth) return undefined;
    if (op.info === checked.IsAliveOp) return this.proveAlive(op.operand(0));
    const parts =
      op.info === arith.AndIOp || op.info === arith.OrIOp
        ? op.operands.map((operand) => this.prove(operand, block, depth + 1))
        : this.inequalities(op, true, "sufficient")?.map((sum) => this.proveNotNegative(sum, this.domainOf(block)));
    if (!parts || !allDefined(parts)) return undefined;
    if (op.info === arith.OrIOp) return () => logic.any(parts.map((part) => part()));
    return () => this.conjunction(parts.map((part) => part()));
  }

  private proveAlive(buffer: Value): Test | undefined {
    this.frees ??= mayFree(this.nest);
    if (this.frees || !this.model.isInvariant(buffer)) return undefined;
    return () => this.once(buffer, () => this.logic.builder.value(checked.IsAliveOp, { buffer }));
  }

  /** Inequalities that are enough for a comparison to have this outcome, or that follow if it has. */
  private inequalities(op: Operation, outcome: boolean, purpose: "sufficient" | "implied"): Linear[] | undefined {
    const comparison = arith.CmpIOp.match(op);
    if (!comparison) return undefined;
    const predicate = outcome ? comparison.predicate : OPPOSITES[comparison.predicate];
    const [small, large] = predicate[1] === "g" ? [comparison.rhs, comparison.lhs] : [comparison.lhs, comparison.rhs];
    const [low, high] = [this.model.sumOf(small), this.model.sumOf(large)];
    if (!low || !high || predicate === "ne") return undefined;
    if (predicate === "eq") return [high.minus(low), low.minus(high)];
    const gap = high.minus(low).minus(predicate[2] === "t" ? 1 : 0);
    if (predicate[0] === "s") return [gap];
    return purpose === "sufficient" || this.model.isCount(large) ? [low, gap] : undefined;
  }

  /** What follows from `condition` having this outcome. */
  private consequences(condition: Value, outcome: boolean, depth = 0): Linear[] {
    const op = condition.definingOp;
    if (!op || depth > LIMITS.depth) return [];
    if (op.info !== (outcome ? arith.AndIOp : arith.OrIOp)) return this.inequalities(op, outcome, "implied") ?? [];
    return op.operands.flatMap((operand) => this.consequences(operand, outcome, depth + 1));
  }

  /** What holds whenever `block` runs. */
  private domainOf(block: Block): Constraints {
    const known = this.domains.get(block);
    if (known) return known;
    const { parentOp: op } = block;
    const outer = op?.block && op !== this.nest ? this.domainOf(op.block) : [];
    const branch = scf.IfOp.match(op);
    for (const argument of block.arguments) this.model.sumOf(argument);
    const own = branch
      ? this.consequences(branch.condition, block.region === branch.thenRegion)
      : block.arguments.flatMap((argument) => this.model.variables.get(argument)?.facts ?? []);
    const domain = own.length > 0 ? [...outer, ...own] : outer;
    this.domains.set(block, domain);
    return domain;
  }

  /** The variables that `sums` depend on. */
  private variablesIn(sums: Constraints, through: "facts" | "cases"): Value[] {
    const found = new Set<Value>();
    const pending = [...sums];
    for (const { terms } of pending) {
      for (const value of terms.keys()) {
        const variable = this.model.variables.get(value);
        if (variable && !found.has(value)) pending.push(...(variable[through] ?? []));
        if (variable) found.add(value);
      }
    }
    return [...found];
  }

  private proveNotNegative(sum: Linear, domain: Constraints): Test | undefined {
    const proofs = this.proofs.get(domain) ?? new Map<string, Test | undefined>();
    this.proofs.set(domain, proofs);
    const key = this.keyOf(sum);
    if (!proofs.has(key))
      proofs.set(key, this.refute([...domain, sum.times(-1).minus(1)], this.variablesIn([sum], "cases")));
    return proofs.get(key);
  }

  /** A test under which no trip meets `violation`. Each minimum or maximum among `suspects` is taken case by case. */
  private refute(violation: Constraints, suspects: readonly Value[]): Test | undefined {
    const { variables } = this.model;
    const unknowns = this.variablesIn(violation, "facts");
    let systems = [normalize([...violation, ...unknowns.flatMap((value) => variables.get(value)?.facts ?? [])])];
    for (const value of suspects) {
      const gaps = variables.get(value)?.cases?.map((sum) => sum.minus(Linear.of(value)));
      if (gaps) systems = systems.flatMap((system) => gaps.map((gap) => [...system, gap, gap.times(-1)]));
      if (systems.length > LIMITS.cases) return undefined;
    }
    // The innermost variable was defined last, and has the simplest bounds.
    const order = [...variables.keys()].filter((value) => unknowns.includes(value)).reverse();
    const clauses = systems.filter((system) => !isInfeasible(system)).map((system) => this.project(system, order));
    if (!allDefined(clauses)) return undefined;
    return () => this.conjunction(clauses.map((clause) => this.anyNegative(clause)));
  }

  /** Sums of parameters, none of which is negative if the system has a solution. */
  private project(system: Constraints, order: readonly Value[]): Linear[] | undefined {
    for (const value of order) {
      system = eliminate(system, value);
      if (system.length > LIMITS.constraints) return undefined;
    }
    const testable = system.filter((sum) => this.model.isSafe(sum));
    return testable.length > 0 ? testable : undefined;
  }

  private anyNegative(sums: readonly Linear[]): Condition {
    const { logic, model } = this;
    const keys = sums.map((sum) => this.keyOf(sum));
    return this.once(keys.toSorted().join(" or "), () =>
      logic.any(sums.map((sum, i) => this.once(`${keys[i]} < 0`, () => logic.holds(model.evaluate(sum), "slt", 0)))),
    );
  }

  private conjunction(conditions: readonly Condition[]): Condition {
    const open = [...new Set(conditions)].filter((condition) => condition !== true);
    const key = open.map((condition) => (condition === false ? "false" : this.numberOf(condition))).join(" and ");
    return this.once(`(${key})`, () => this.logic.all(open));
  }

  private once(key: string | Value, build: () => Condition): Condition {
    const condition = this.built.get(key) ?? build();
    this.built.set(key, condition);
    return condition;
  }

  private numberOf(value: Value): number {
    const number = this.numbers.get(value) ?? this.numbers.size;
    this.numbers.set(value, number);
    return number;
  }

  private keyOf({ constant, terms }: Linear): string {
    return [constant, ...[...terms].map(([value, factor]) => `${factor}*${this.numberOf(value)}`).sort()].join("+");
  }
}
