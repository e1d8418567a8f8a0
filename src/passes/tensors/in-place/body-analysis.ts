// Decides, op by op, which writes happen in place. An operand is copied only if its write could be seen.

import type { Value } from "../../../ir/index.ts";
import {
  type Block,
  CompileError,
  noteAt,
  type Operation,
  opError,
  type Region,
  Trait,
  type Use,
} from "../../../ir/index.ts";
import type { ResultOrigin } from "../bufferizable.ts";
import { Joins } from "./joins.ts";
import { Occupancy } from "./occupancy.ts";
import { inside, mayOverlap, type Obstacle, type Places, type Storage, samePlaces } from "./places.ts";
import { Schedule, traverse } from "./schedule.ts";
import { isTensor, type ModelFinder, TensorUses } from "./uses.ts";

const ASKED_FOR: Obstacle = { reason: "'copy-before-write' asks for one" };
const OVERLAPS: Obstacle = { reason: "it may overlap the elements that it is copied to" };
const NOT_OURS: Obstacle = { reason: "the loop may keep its buffer, which is not this function's own" };
const STILL_WANTED: Obstacle = { reason: "the loop may keep its buffer, which is still needed" };
const FOREIGN: Obstacle = { reason: "its buffer belongs to code that is not bufferized" };

function readOnly({ loc, name }: Operation): Obstacle {
  return { reason: "it must not be written", note: [loc, `it comes from this '${name}'`] };
}

function escaped({ loc, name }: Operation): Obstacle {
  return { reason: "other code may still look at its buffer", note: [loc, `'${name}' has handed it out`] };
}

/** The decisions for one function, or for the ops outside all functions. */
export class BodyAnalysis {
  readonly uses: TensorUses;
  readonly occupancy: Occupancy;
  readonly joins: Joins;
  /** The ops that would copy a tensor to where it lies already. */
  readonly redundant = new Set<Operation>();

  constructor(
    readonly body: Region,
    modelOf: ModelFinder,
    private readonly copiesBeforeEveryWrite: boolean,
  ) {
    this.uses = new TensorUses(body, modelOf);
    this.occupancy = new Occupancy(new Schedule(body), this.uses);
    this.joins = new Joins(this.occupancy);
  }

  /** Goes through the body. Arguments that have not been settled by then count as foreign. */
  run(): void {
    traverse(this.body, {
      block: (block) => this.receiveArguments(block),
      enter: (op) => this.decideOperands(op),
      leave: (op) => this.settleResults(op),
    });
  }

  private receiveArguments(block: Block): void {
    const { occupancy, uses } = this;
    const tensors = block.arguments.filter((argument) => isTensor(argument) && !occupancy.isSettled(argument));
    if (tensors.length === 0) return;
    const isPassed = (value: Value): boolean => uses.sourcesOf(value).length > 0;
    for (const value of tensors) if (!isPassed(value)) occupancy.house(value, 0, false, FOREIGN);
    this.joins.enter(block, tensors.filter(isPassed));
  }

  private decideOperands(op: Operation): void {
    const { occupancy, uses } = this;
    const operands = uses.ops.get(op)?.operands;
    if (!operands) return;
    const handedOver = new Map<Block | undefined, Set<Storage>>();
    for (const use of operands) {
      const { writes, source, argument, escapes } = uses.accessOf(use);
      const carried = uses.receiversOf(use).filter((receiver) => this.joins.isCarried(receiver));
      if (source) this.decideInsertion(use, source);
      else if (carried.length > 0 && !carried[0].block?.isEntry) this.decideBranch(use, carried[0], handedOver);
      else if (writes || carried.some((receiver) => uses.mayBeWritten(receiver)))
        occupancy.claim(use, this.obstacleTo(use, occupancy.placesOf(use)));
      else if (carried.length === 0) this.decideAlternative(use);

      if (argument && writes) occupancy.house(argument, occupancy.schedule.positionOf(op) + 1, false);
      else if (argument) occupancy.settle(argument, occupancy.placesOf(use));
      if (escapes) for (const { storage } of occupancy.placesOf(use)) storage.escape(escaped(op));
    }
  }

  private obstacleTo(use: Use, target: Places): Obstacle | undefined {
    return this.copiesBeforeEveryWrite ? ASKED_FOR : this.occupancy.obstacleTo(use, target);
  }

  /**
   * Where paths meet in a tensor that will be written, one that brings a read-only buffer copies it. Otherwise the write
   * would have to copy on every path, and so would each of a row of conditional updates.
   */
  private decideAlternative(use: Use): void {
    const { occupancy, uses } = this;
    const [receiver, ...others] = uses.receiversOf(use);
    if (!receiver || others.length > 0 || !use.owner.hasTrait(Trait.Terminator)) return;
    if (uses.sourcesOf(receiver).length < 2 || !uses.mayBeWritten(receiver)) return;
    const { schedule } = occupancy;
    const leavesLoop = schedule.loopStartOf(use.owner.block) !== schedule.loopStartOf(receiver.block);
    const lock = leavesLoop ? undefined : occupancy.lockOn(use);
    if (lock) occupancy.copy(use, lock);
  }

  private decideInsertion(dest: Use, source: Use): void {
    const { occupancy } = this;
    const { result, insists } = this.uses.accessOf(dest);
    const target = occupancy.placesOf(dest).map((place) => inside(place, ...occupancy.windowOf(dest)));
    const origins = occupancy.placesOf(source);
    if (samePlaces(origins, target)) {
      this.redundant.add(dest.owner);
      return;
    }
    if (!result) {
      // The trips of a parallel loop insert side by side, so each must first save what it has from any shared tensor.
      const loopStart = occupancy.schedule.loopStartOf(dest.value.block);
      if (origins.some(({ storage }) => storage.birth === loopStart)) occupancy.copy(source, OVERLAPS);
      return;
    }
    const mustBeInPlace = insists && target.some(({ storage }) => storage.isLent);
    const obstacle = mustBeInPlace ? occupancy.obstacleTo(dest, target) : this.obstacleTo(dest, target);
    if (obstacle && mustBeInPlace) {
      const notes = obstacle.note ? [noteAt(...obstacle.note)] : [];
      throw new CompileError(opError(dest.owner, `cannot write to its destination: ${obstacle.reason}`, ...notes));
    }
    occupancy.claim(dest, obstacle);
    if (!obstacle && origins.some((origin) => target.some((place) => mayOverlap(origin, place))))
      occupancy.copy(source, OVERLAPS);
  }

  /** A branch gives the header of a loop whole buffers, for good. */
  private decideBranch(use: Use, receiver: Value, handedOver: Map<Block | undefined, Set<Storage>>): void {
    const { occupancy } = this;
    const given = handedOver.get(receiver.block) ?? new Set();
    handedOver.set(receiver.block, given);
    const storages = occupancy.placesOf(use).map(({ storage }) => storage);
    const isWanted = (storage: Storage): boolean =>
      this.joins.leadsBack(use, receiver) ? given.has(storage) : occupancy.isWantedBesides(use, storage);
    const obstacle =
      occupancy.lockOn(use) ??
      (storages.some(({ isOwned }) => !isOwned) ? NOT_OURS : storages.some(isWanted) ? STILL_WANTED : undefined);
    occupancy.claim(use, obstacle);
    if (!obstacle) for (const storage of storages) given.add(storage);
  }

  private settleResults(op: Operation): void {
    const { occupancy, uses } = this;
    const tensorOp = uses.ops.get(op);
    if (tensorOp && !tensorOp.model) this.joins.leave(op, op.results.filter(isTensor));
    if (!tensorOp?.model) return;
    for (const use of tensorOp.operands) {
      const { result, writes, reshapes } = uses.accessOf(use);
      if (!result) continue;
      const steps = writes ? [] : reshapes ? [result] : occupancy.windowOf(use);
      occupancy.settle(
        result,
        occupancy.placesOf(use).map((place) => inside(place, ...steps)),
      );
      if (!writes && occupancy.uninitialized.has(use.value)) occupancy.uninitialized.add(result);
    }
    for (const result of op.results)
      if (isTensor(result) && !occupancy.isSettled(result)) this.originate(op, result, tensorOp.model.origin);
  }

  private originate(op: Operation, result: Value, origin: ResultOrigin = "allocated"): void {
    const { occupancy } = this;
    const isOwned = origin === "allocated" || origin === "uninitialized";
    const lock = origin === "readOnly" ? readOnly(op) : undefined;
    occupancy.house(result, occupancy.schedule.positionOf(op), isOwned, lock).isLent = origin === "borrowed";
    if (origin === "uninitialized") occupancy.uninitialized.add(result);
  }
}
