import { CompileError, type Operation, opError, Trait, verify } from "../../ir/index.ts";
import { forEachStage, type Pass } from "./pass.ts";

/** Watches passes as they run. */
export interface PassInstrumentation {
  /** Whether it is also told of the stages of a pipeline, between `beforePass` and `afterPass` of the whole. */
  readonly seesStages?: boolean;
  beforePass?(pass: Pass, op: Operation): void;
  afterPass?(pass: Pass, op: Operation): void;
  /** The pass, or the verification after it, has thrown. */
  afterFailure?(pass: Pass, op: Operation): void;
}

/** How to run a pipeline. */
export interface RunOptions {
  /** Whether to verify the IR after each pass, as is the default. */
  readonly verifyEach?: boolean;
  /** Whether to verify it after each stage of a pipeline such as `lower-to-llvm`, too. */
  readonly verifyStages?: boolean;
  readonly instrumentations?: readonly PassInstrumentation[];
}

/** The anchor of a pass manager that runs on every op that can take its passes. */
export const ANY_OP = "any";

function runPass(pass: Pass, op: Operation, options: RunOptions): void {
  const { verifyEach = true, verifyStages = false, instrumentations = [] } = options;
  for (const watcher of instrumentations) watcher.beforePass?.(pass, op);
  try {
    if (pass.stages) {
      const watchers = instrumentations.filter(({ seesStages }) => seesStages);
      const inner = { verifyEach: verifyStages, verifyStages, instrumentations: watchers };
      forEachStage(pass.stages, op, (stage, target) => runPass(stage, target, inner));
    } else pass.run(op);
    if (verifyEach) verify(op);
  } catch (error) {
    for (const watcher of instrumentations.toReversed()) watcher.afterFailure?.(pass, op);
    throw error;
  }
  for (const watcher of instrumentations.toReversed()) watcher.afterPass?.(pass, op);
}

/** A list of passes for one kind of op, and of pass managers for the ops directly inside it. */
export class PassManager {
  private readonly steps: (Pass | PassManager)[] = [];

  constructor(readonly anchor: string = "builtin.module") {}

  /** The passes in order, nested ones included. */
  get passes(): Pass[] {
    return this.steps.flatMap((step) => (step instanceof PassManager ? step.passes : step));
  }

  /** Appends passes. One that runs on another kind of op is nested, to run on those inside. */
  add(...passes: readonly Pass[]): this {
    for (const pass of passes) {
      const fits = pass.anchor === undefined || pass.anchor === this.anchor || this.anchor === ANY_OP;
      if (fits) this.steps.push(pass);
      else this.nest(pass.anchor).add(pass);
    }
    return this;
  }

  /** Appends a pass manager for the ops of this name directly inside, and gives it. */
  nest(anchor: string = ANY_OP): PassManager {
    const nested = new PassManager(anchor);
    this.steps.push(nested);
    return nested;
  }

  private accepts(op: Operation): boolean {
    if (this.anchor !== ANY_OP) return op.name === this.anchor;
    const takes = (step: Pass | PassManager): boolean =>
      step instanceof PassManager || (step.anchor ?? op.name) === op.name;
    return op.hasTrait(Trait.IsolatedFromAbove) && this.steps.every(takes);
  }

  /** Runs the passes on `op`. Bad input throws a `CompileError`. */
  run(op: Operation, options: RunOptions = {}): void {
    if (!this.accepts(op)) throw new CompileError(opError(op, `cannot take a pipeline for '${this.anchor}'`));
    if (!op.hasTrait(Trait.IsolatedFromAbove))
      throw new CompileError(opError(op, "is not isolated from above, so no pass can run on it"));
    for (const step of this.steps) {
      if (!(step instanceof PassManager)) runPass(step, op, options);
      else
        for (const region of op.regions) region.forEachOp((child) => step.accepts(child) && step.run(child, options));
    }
  }

  /** The pipeline as `--pass-pipeline` takes it. */
  toString(): string {
    return `${this.anchor}(${this.steps.join(",")})`;
  }
}
