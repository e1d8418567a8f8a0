import type { Dialect, OpDefinition, Operation, OpInfo, Signature, View } from "../../../ir/index.ts";

/** True for an op that may stay, false for one that must go, and nothing for one that is converted if it can be. */
export type Legality = boolean | undefined;

type Rule = Legality | ((op: Operation) => Legality);

/** Says which ops may be left when a conversion ends. A rule for an op comes before one for its dialect. */
export class ConversionTarget {
  private readonly rules = new Map<OpInfo | Dialect | undefined, Rule>();
  private fallback: Rule = undefined;

  legal(...subjects: readonly (OpInfo | Dialect)[]): this {
    for (const subject of subjects) this.rules.set(subject, true);
    return this;
  }

  illegal(...subjects: readonly (OpInfo | Dialect)[]): this {
    for (const subject of subjects) this.rules.set(subject, false);
    return this;
  }

  /** Decides op by op. */
  legalIf<S extends Signature>(definition: OpDefinition<S>, test: (op: View<S>) => Legality): this {
    this.rules.set(definition, (op) => test(definition.view(op)));
    return this;
  }

  /** Leaves these to be converted if they can be, whatever `otherwise` says. */
  undecided(...subjects: readonly (OpInfo | Dialect)[]): this {
    for (const subject of subjects) this.rules.set(subject, () => undefined);
    return this;
  }

  /** Decides for the ops that no other rule covers. */
  otherwise(test: boolean | ((op: Operation) => Legality)): this {
    this.fallback = test;
    return this;
  }

  /**
   * The legality that all ops of a kind have, or else the test that tells it.
   * @deprecated For use inside the package only: use `legality`.
   */
  ruleFor(info: OpInfo): Rule {
    // A subclass may have a `legality` of its own.
    return this.constructor === ConversionTarget ? this.declaredRule(info) : (op) => this.legality(op);
  }

  private declaredRule(info: OpInfo): Rule {
    return this.rules.get(info) ?? this.rules.get(info.dialect) ?? this.fallback;
  }

  legality(op: Operation): Legality {
    const rule = this.declaredRule(op.info);
    return typeof rule === "function" ? rule(op) : rule;
  }
}
