// What each function does with its tensor arguments, as its callers need to know. Callees are analysed first.
//
// A tensor result is a new buffer that belongs to the caller, unless it is always in the very buffer of one argument and
// all callers are known. Such a result is dropped, and the callers go on with their operand.
import * as bufferization from "../../../dialects/bufferization/index.ts";
import { boolAttr, exitsOf, type Operation, stringAttr, symbolName, tabulate, type Use } from "../../../ir/index.ts";
import type { CallGraph, Func } from "../../analysis/calls.ts";
import type { BodyAnalysis } from "./body-analysis.ts";
import { type Obstacle, type Storage, samePlaces } from "./places.ts";
import { isTensor } from "./uses.ts";

/** What a function does with the buffer of one argument. */
export interface ArgumentUse {
  readonly reads: boolean;
  readonly writes: boolean;
  readonly escapes: boolean;
}

/** The two sides of a call agree on this. */
export interface Convention {
  readonly arguments: ArgumentUse[];
  /** For each argument that is given back, the position of that result. */
  readonly returnedAs: Map<number, number>;
}

const NOT_FRESH: Obstacle = {
  reason: "the caller gets a buffer of its own, and this one may not be the function's to give",
};
const RETURNED_TWICE: Obstacle = { reason: "another result shares its buffer" };

function declaredUse({ arg_attrs }: Func, position: number): ArgumentUse {
  const attribute = arg_attrs?.[position].get(bufferization.ACCESS);
  const access = (attribute && stringAttr.decode(attribute)) ?? "read";
  return { reads: access.startsWith("read"), writes: access.endsWith("write"), escapes: false };
}

/** One analysis of a function, and the storage of each tensor argument in it. */
interface Attempt {
  readonly function_: Func;
  readonly analysis: BodyAnalysis;
  readonly storages: ReadonlyMap<number, Storage>;
}

/** Analyses the functions of a module. */
export class Conventions {
  private readonly conventions = new Map<Operation, Convention>();

  constructor(
    private readonly calls: CallGraph,
    private readonly newAnalysis: (function_: Func) => BodyAnalysis,
  ) {}

  /** Until the function has been analysed, this is the most that one could hope for. */
  of(function_: Func): Convention {
    const { op, body, function_type } = function_;
    const unused = { reads: false, writes: false, escapes: false };
    const convention = this.conventions.get(op) ?? {
      arguments: tabulate(function_type.inputs.length, (i) => (body.isEmpty ? declaredUse(function_, i) : unused)),
      returnedAs: new Map(),
    };
    this.conventions.set(op, convention);
    return convention;
  }

  /** Analyses functions that have bodies and call each other, after all others that they call. */
  analyze(group: readonly Func[]): BodyAnalysis[] {
    const repeat = (revise: (attempt: Attempt) => boolean): Attempt[] => {
      for (;;) {
        let hasChanged = false;
        const attempts = group.map((function_) => {
          const attempt = this.attempt(function_);
          hasChanged = [this.recordUses(attempt), revise(attempt), hasChanged].includes(true);
          return attempt;
        });
        if (!hasChanged || !this.calls.isRecursive(group[0])) return attempts;
      }
    };
    // A recursion is assumed to give back each argument that it gives back on some path, until that is refuted.
    if (group.some((function_) => this.calls.isRecursive(function_))) repeat((attempt) => this.guessReturned(attempt));
    const attempts = repeat((attempt) => {
      if (!this.calls.isRecursive(attempt.function_)) this.guessReturned(attempt);
      return this.refuteReturned(attempt);
    });
    for (const attempt of attempts) this.freshenResults(attempt);
    return attempts.map(({ analysis }) => analysis);
  }

  private attempt(function_: Func): Attempt {
    const analysis = this.newAnalysis(function_);
    const isExported = this.calls.hasUnknownCallers(function_);
    const storages = new Map<number, Storage>();
    for (const argument of function_.body.entry.arguments.filter(isTensor)) {
      const mark = function_.arg_attrs?.[argument.index].get(bufferization.WRITABLE);
      // A function's type, which is all that an indirect call has, cannot say that an argument is written.
      const isWritable = ((mark && boolAttr.decode(mark)) ?? !isExported) && !this.calls.isAddressTaken(function_);
      const lock: Obstacle = {
        reason: `it is an argument of ${symbolName(function_.sym_name)} that is not marked '${bufferization.WRITABLE} = true'`,
      };
      const storage = analysis.occupancy.house(argument, 0, false, isWritable ? undefined : lock);
      storage.isLent = isWritable && isExported;
      storages.set(argument.index, storage);
    }
    analysis.run();
    return { function_, analysis, storages };
  }

  /** Gives whether the function turns out to do more than was thought. */
  private recordUses({ function_, analysis, storages }: Attempt): boolean {
    const known = this.of(function_).arguments;
    let hasChanged = false;
    for (const [i, storage] of storages) {
      const before = known[i];
      const reads = before.reads || analysis.uses.isRead(function_.body.entry.arguments[i]);
      const [writes, escapes] = [before.writes || storage.isWritten, before.escapes || storage.hasEscaped];
      hasChanged ||= reads !== before.reads || writes !== before.writes || escapes !== before.escapes;
      known[i] = { reads, writes, escapes };
    }
    return hasChanged;
  }

  private guessReturned({ function_, analysis, storages }: Attempt): boolean {
    if (this.calls.hasUnknownCallers(function_)) return false;
    const { returnedAs } = this.of(function_);
    const positions = new Map([...storages].map(([i, storage]) => [storage, i]));
    const taken = new Set(returnedAs.values());
    const before = returnedAs.size;
    for (const use of returnedTensors(function_).flat()) {
      for (const { storage } of analysis.occupancy.placesOf(use)) {
        const i = positions.get(storage);
        if (i === undefined || returnedAs.has(i) || taken.has(use.index)) continue;
        if (function_.function_type.inputs[i] !== use.value.type) continue;
        returnedAs.set(i, use.index);
        taken.add(use.index);
      }
    }
    return returnedAs.size > before;
  }

  private refuteReturned({ function_, analysis, storages }: Attempt): boolean {
    const { returnedAs } = this.of(function_);
    const exits = exitsOf(function_.body);
    const before = returnedAs.size;
    for (const [i, { whole }] of storages) {
      const result = returnedAs.get(i);
      const isElsewhere = ({ operandUses }: Operation): boolean =>
        result !== undefined && !samePlaces(analysis.occupancy.placesOf(operandUses[result]), whole);
      if (exits.some(isElsewhere)) returnedAs.delete(i);
    }
    return returnedAs.size < before;
  }

  /** Copies the results that are not certain to be buffers which the function may give away. */
  private freshenResults({ function_, analysis: { occupancy } }: Attempt): void {
    const dropped = new Set(this.of(function_).returnedAs.values());
    for (const results of returnedTensors(function_)) {
      const given = new Set<Storage>();
      for (const use of results.filter(({ index }) => !dropped.has(index))) {
        const storages = occupancy.placesOf(use).map(({ storage }) => storage);
        if (storages.some(({ isOwned, lock }) => !isOwned || lock)) occupancy.copy(use, NOT_FRESH);
        else if (storages.some((storage) => given.has(storage))) occupancy.copy(use, RETURNED_TWICE);
        else for (const storage of storages) given.add(storage);
      }
    }
  }
}

/** The tensor operands of each return. */
function returnedTensors({ body }: Func): Use[][] {
  return exitsOf(body).map(({ operandUses }) => operandUses.filter(({ value }) => isTensor(value)));
}
