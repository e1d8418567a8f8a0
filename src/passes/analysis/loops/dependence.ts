// Every transformation asks here whether it may reorder accesses. Two different memrefs are taken not to overlap, and
// two different subscripts to name different elements: `emit/guard.ts` proves both, or tests them at run time.
import { Value } from "../../../ir/index.ts";
import { type Constraints, isInfeasible } from "../constraints.ts";
import { Linear } from "../linear.ts";
import { type Access, accessesIn, countersOf, type Loop, loopsIn } from "./nest.ts";

/** How a counter's value at the first access compares with its value at the second. */
export type Relation = "<" | "=" | ">";

/** Relations for some of the counters that two accesses share; the others may be anything. */
export type Relations = readonly (readonly [counter: Value, relation: Relation])[];

/** Both accesses are in the same iteration of each of these loops. */
export function sameIteration(counters: readonly Value[]): Relations {
  return counters.map((counter) => [counter, "="]);
}

/** Two accesses that may touch one element, of which at least one writes it. */
export type Conflict = readonly [first: Access, second: Access];

/** Accesses, and a sum of their counters that tells how far along they are. */
export type Positioned = readonly [accesses: readonly Access[], position: Linear];

/** Answers questions about the accesses of one nest, and remembers the answers. */
export class Dependences {
  /** A counter as the second access sees it. */
  private readonly twins = new Map<Value, Linear>();
  private readonly numbers = new Map<Value | Access, number>();
  private readonly answers = new Map<string, boolean>();

  private twin(counter: Value): Linear {
    const twin = this.twins.get(counter) ?? Linear.of(new Value(counter.type, undefined, 0));
    this.twins.set(counter, twin);
    return twin;
  }

  private numberOf(entity: Value | Access): number {
    if (!this.numbers.has(entity)) this.numbers.set(entity, this.numbers.size);
    return this.numbers.get(entity) ?? 0;
  }

  /** Whether the two may conflict in iterations that are so related. When in doubt, they may. */
  mayConflict(first: Access, second: Access, relations: Relations): boolean {
    if (first.memref !== second.memref || (first.kind === "load" && second.kind === "load")) return false;
    const related = relations.map(([counter, relation]) => this.numberOf(counter) + relation).sort();
    const key = `${this.numberOf(first)} ${this.numberOf(second)} ${related}`;
    const answer = this.answers.get(key) ?? !this.areApart(first, second, relations);
    this.answers.set(key, answer);
    return answer;
  }

  /** `sum` as the second access of a conflict sees it. */
  private seenBy(second: Access, sum: Linear): Linear {
    return sum.substitute((variable) => (second.counters.includes(variable) ? this.twin(variable) : undefined));
  }

  private areApart(first: Access, second: Access, relations: Relations, assumed: Constraints = []): boolean {
    const later = (sum: Linear): Linear => this.seenBy(second, sum);
    const constraints = [...first.domain, ...second.domain.map(later), ...assumed];
    const equations = first.subscripts.flatMap((subscript, i) => {
      const other = second.subscripts[i];
      return subscript && other ? [subscript.minus(later(other))] : [];
    });
    for (const [counter, relation] of relations) {
      const distance = this.twin(counter).minus(Linear.of(counter));
      if (relation === "=") equations.push(distance);
      else constraints.push(distance.times(relation === "<" ? 1 : -1).minus(1));
    }
    return isInfeasible(constraints, equations);
  }

  /** A conflict between one of `firsts` and one of `seconds`, if there may be any. */
  find(firsts: readonly Access[], seconds: readonly Access[], relations: Relations): Conflict | undefined {
    for (const first of firsts) {
      const second = seconds.find((candidate) => this.mayConflict(first, candidate, relations));
      if (second) return [first, second];
    }
    return undefined;
  }

  /**
   * The greatest distance by which the second access of a conflict lies behind the first, each measured by its own position.
   * It is at least 0, and infinite if it may pass `limit`.
   */
  distanceBack([firsts, from]: Positioned, [seconds, to]: Positioned, relations: Relations, limit: number): number {
    let distance = 0;
    for (const first of firsts) {
      for (const second of seconds.filter((each) => this.mayConflict(first, each, relations))) {
        const behind = from.minus(this.seenBy(second, to));
        while (!this.areApart(first, second, relations, [behind.minus(distance + 1)]))
          if (++distance > limit) return Infinity;
      }
    }
    return distance;
  }

  /** A conflict between different iterations of `loop`, or between different tiles, within one iteration of `outer`. */
  carriedBy(loop: Loop, outer: readonly Value[]): Conflict | undefined {
    const scratch = loopsIn([loop]).flatMap(({ buffers = [] }) => buffers);
    const accesses = accessesIn([loop]).filter(({ memref }) => !scratch.includes(memref));
    return this.find(accesses, accesses, [...sameIteration(outer), [loop.tileOf ?? loop.counter, "<"]]);
  }

  /** Whether the iterations of `loop` may run in any order, or at once. */
  isParallel(loop: Loop, outer: readonly Value[]): boolean {
    return loop.carried.length === 0 && !loop.isSerial && !this.carriedBy(loop, outer);
  }

  /**
   * Whether neighbouring iterations of `loop` may take turns, statement by statement. They may where each conflict between
   * them lies within one iteration of the inner loops, and runs forwards in the text.
   */
  mayInterleave(loop: Loop, outer: readonly Value[], statements: readonly (readonly Access[])[]): boolean {
    const carried: Relations = [...sameIteration(outer), [loop.counter, "<"]];
    const inner = new Set(countersOf(loopsIn(loop.body)));
    const staysInStep = (first: Access, second: Access): boolean =>
      first.counters
        .filter((counter) => inner.has(counter) && second.counters.includes(counter))
        .every((counter) =>
          (["<", ">"] as const).every(
            (relation) => !this.mayConflict(first, second, [...carried, [counter, relation]]),
          ),
        );
    return (
      loop.carried.length === 0 &&
      statements.every((firsts, i) =>
        statements.every((seconds, j) =>
          firsts.every((first) =>
            seconds.every(
              (second) => !this.mayConflict(first, second, carried) || (i <= j && staysInStep(first, second)),
            ),
          ),
        ),
      )
    );
  }

  /** Whether the perfectly nested loops `band` may be put in `order`, with the loops over the tiles of `tiled` outside them all. */
  mayReorder(
    band: readonly Loop[],
    outer: readonly Value[],
    order: readonly Value[],
    tiled: readonly Value[],
  ): boolean {
    const accesses = accessesIn(band.slice(0, 1));
    const counters = countersOf(band);
    // A dependence that the loop at `level` carries would be turned round by a loop that runs backwards along it, if no loop
    // outside that one tells its two ends apart.
    return counters.every((carrier, level) => {
      const before = counters.slice(0, level);
      const turns = (counter: Value, equal: readonly Value[]): boolean =>
        counters.indexOf(counter) > level &&
        !equal.includes(carrier) &&
        this.find(accesses, accesses, [
          ...sameIteration([...outer, ...new Set([...before, ...equal])]),
          [carrier, "<"],
          [counter, ">"],
        ]) !== undefined;
      return (
        !tiled.some((counter) => turns(counter, [])) && !order.some((counter, i) => turns(counter, order.slice(0, i)))
      );
    });
  }
}
