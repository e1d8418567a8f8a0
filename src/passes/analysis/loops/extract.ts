import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  type Block,
  isEffectFree,
  isSpeculatable,
  type Operation,
  type OpInfo,
  ownEffects,
  Trait,
  type Value,
} from "../../../ir/index.ts";
import type { Constraints } from "../constraints.ts";
import { IndexSums } from "../index-sums.ts";
import { Linear } from "../linear.ts";
import {
  type Access,
  accessesIn,
  boundsOf,
  type Computation,
  heightOf,
  inputsOf,
  type Loop,
  loopsIn,
  type Node,
  type Statement,
} from "./nest.ts";

/** The number of iterations that we assume where the bounds do not tell. */
const TYPICAL_TRIPS = 512;
/** Analysis is quadratic in the accesses, and the search is exponential in the depth. */
const LIMITS = { opsAndOperands: 6000, accesses: 160, depth: 8 };

/** Why a loop cannot be analysed as a whole. */
export interface Obstacle {
  readonly op: Operation;
  readonly reason: string;
}

interface Scope {
  readonly counters: readonly Value[];
  readonly domain: Constraints;
}

type Header = Pick<Loop, "counter" | "lower" | "upper" | "step">;

const isAccessOp = (op: Operation): boolean => op.info === memref.LoadOp || op.info === memref.StoreOp;

/** A loop and all inside it, in the terms of `nest.ts`. */
export class LoopNest {
  /** Absent if the bounds of the outermost loop are not linear. */
  readonly root: Loop | undefined;
  /** The value that each counter has in a middling iteration. */
  private readonly counters = new Map<Value, Linear>();
  private readonly sums = new IndexSums(
    (value, arithmetic) =>
      arithmetic() ?? (this.counters.has(value) || !this.defines(value) ? Linear.of(value) : undefined),
  );
  private readonly recomputable = new Set<Operation | undefined>();

  private constructor(readonly op: Operation) {
    this.root = this.loop(op, { counters: [], domain: [] });
  }

  /** Analyses an `scf.for` or `scf.parallel`. */
  static of(op: Operation): { nest: LoopNest; root: Loop } | Obstacle {
    let obstacle: Obstacle | undefined;
    let size = 0;
    op.walk((inner) => {
      size += 1 + inner.operandUses.length;
      if (!isAccessOp(inner)) {
        if (ownEffects(inner)?.length !== 0)
          obstacle ??= { op: inner, reason: `it holds a '${inner.name}', whose effects are not analysed` };
      } else if (op.contains(inner.operand(inner.info === memref.StoreOp ? 1 : 0).region?.parentOp)) {
        obstacle ??= { op: inner, reason: "it accesses a memref that is made inside it" };
      }
    });
    const tooLarge = { op, reason: "it is too large to analyse as a whole" };
    if (obstacle || size > LIMITS.opsAndOperands) return obstacle ?? tooLarge;
    const nest = new LoopNest(op);
    const { root } = nest;
    if (!root) return { op, reason: "its counter is not an index with a constant step, or it is a parallel reduction" };
    return accessesIn([root]).length > LIMITS.accesses ||
      heightOf([root]) > LIMITS.depth ||
      loopsIn([root]).length > LIMITS.accesses
      ? tooLarge
      : { nest, root };
  }

  /** Whether `value` is defined inside the nest. */
  defines(value: Value): boolean {
    return this.op.contains(value.region?.parentOp);
  }

  /** Whether `value` follows from the counters alone, so that it is computed again wherever it is needed. */
  isRecomputable(value: Value): boolean {
    return this.counters.has(value) || this.recomputable.has(value.definingOp);
  }

  /** `value` in terms of the counters and of values from outside, if it is an index and linear in those. */
  linear(value: Value): Linear | undefined {
    return this.sums.of(value);
  }

  /** The operands of a tree of minimums or maximums. */
  private bounds(value: Value, combiner: OpInfo, budget = 3): (Linear | undefined)[] {
    const op = value.definingOp;
    return op?.info === combiner && budget > 0
      ? op.operands.flatMap((operand) => this.bounds(operand, combiner, budget - 1))
      : [this.linear(value)];
  }

  private header(counter: Value, lowerBound: Value, upperBound: Value, stepValue: Value): Header | undefined {
    const [lower, upper] = [this.bounds(lowerBound, arith.MaxSIOp), this.bounds(upperBound, arith.MinSIOp)];
    const step = this.linear(stepValue);
    const isLinear = (bound: Linear | undefined): bound is Linear => bound !== undefined;
    return step?.isConstant && step.constant > 0 && lower.every(isLinear) && upper.every(isLinear)
      ? { counter, lower, upper, step: step.constant }
      : undefined;
  }

  private headers(op: Operation): Header[] | undefined {
    const counters = op.regions[0]?.first?.arguments ?? [];
    const sequential = scf.ForOp.match(op);
    const parallel = scf.ParallelOp.match(op);
    const headers =
      sequential && !sequential.unsignedCmp
        ? [this.header(counters[0], sequential.lowerBound, sequential.upperBound, sequential.step)]
        : parallel?.initVals.length === 0
          ? counters.map((counter, i) =>
              this.header(counter, parallel.lowerBound[i], parallel.upperBound[i], parallel.step[i]),
            )
          : undefined;
    return headers?.every((header) => header !== undefined) ? headers : undefined;
  }

  private estimateTrips({ counter, lower, upper, step }: Header): number {
    const typical = (bound: Linear): Linear => bound.substitute((variable) => this.counters.get(variable));
    const spans = lower.flatMap((low) => upper.map((high) => typical(high.minus(low))));
    const known = spans.filter((span) => span.isConstant).map((span) => span.constant);
    const trips = Math.max(1, Math.ceil((known.length > 0 ? Math.min(...known) : TYPICAL_TRIPS) / step));
    this.counters.set(counter, typical(lower[0]).plus((trips * step) / 2));
    return trips;
  }

  private loop(op: Operation, outer: Scope): Loop | undefined {
    const headers = this.headers(op);
    if (!headers) return undefined;
    const block = op.regions[0].entry;
    const carried = (scf.ForOp.match(op)?.initArgs ?? []).map((initial, i) => ({
      initial,
      argument: block.arguments[i + 1],
      next: block.last?.operand(i) ?? initial,
      result: op.results[i],
    }));
    const build = (level: number, { counters, domain }: Scope): Loop => {
      const header = headers[level];
      const trips = this.estimateTrips(header);
      const scope = { counters: [...counters, header.counter], domain: [...domain, ...boundsOf(header)] };
      const body = level + 1 < headers.length ? [build(level + 1, scope)] : this.body(block, scope);
      return { kind: "loop", source: op, ...header, carried, body, trips, copies: 1, lanes: 1 };
    };
    return build(0, outer);
  }

  private body(block: Block, scope: Scope): Node[] {
    const nodes: Node[] = [];
    let steps: (Access | Computation)[] = [];
    for (const op of block.ops.slice(0, -1)) {
      const loop = this.loop(op, scope);
      const isFree = (value: Value): boolean => !this.defines(value) || this.isRecomputable(value);
      if (loop) {
        nodes.push(...splitIntoStatements(steps), loop);
        steps = [];
      } else if (
        op.hasTrait(Trait.Pure) &&
        op.regions.length === 0 &&
        op.results.length === 1 &&
        op.operands.every(isFree)
      )
        this.recomputable.add(op);
      else steps.push(this.access(op, scope) ?? this.computation(op, scope));
    }
    return [...nodes, ...splitIntoStatements(steps)];
  }

  private access(op: Operation, scope: Scope): Access | undefined {
    const [load, store] = [memref.LoadOp.match(op), memref.StoreOp.match(op)];
    const [parts, value] = [load ?? store, load?.result ?? store?.value];
    if (!parts || !value) return undefined;
    const subscripts = parts.indices.map((index) => this.linear(index));
    return {
      kind: load ? "load" : "store",
      op,
      memref: parts.memref,
      indices: parts.indices,
      subscripts,
      value,
      ...scope,
    };
  }

  private computation(op: Operation, scope: Scope): Computation {
    const accesses: Access[] = [];
    op.walk((inner) => accesses.push(...[this.access(inner, scope) ?? []].flat()));
    return { kind: "computation", op, accesses };
  }
}

/** Whether a computation is harmless on values that the program would never have given it. */
export function isHarmless({ op }: Computation): boolean {
  return isEffectFree(op) && isSpeculatable(op);
}

/** Cuts a run of steps wherever no value crosses. */
function splitIntoStatements(steps: readonly (Access | Computation)[]): Statement[] {
  const positions = new Map<Operation | undefined, number>(steps.map(({ op }, i) => [op, i]));
  const statements: Statement[] = [];
  let end = steps.length;
  for (let i = end - 1, earliest = i; i >= 0; i--) {
    earliest = Math.min(earliest, i, ...inputsOf(steps[i].op).map((input) => positions.get(input.definingOp) ?? i));
    if (earliest < i) continue;
    statements.unshift({ kind: "statement", steps: steps.slice(i, end) });
    end = i;
  }
  return statements;
}
