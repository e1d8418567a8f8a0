// Where a tensor lies that control flow may bring from several places.
//
// A loop takes over the buffers that it writes: on the way in and on each way round, nothing else may need them. So its
// body can be analysed once, as if each carried tensor had a storage of its own, whatever the loop swaps or renews.
import type { Block, Operation, Use, Value } from "../../../ir/index.ts";
import type { Occupancy } from "./occupancy.ts";
import { enclosing, inside, type Obstacle, type Place, type Places, type Storage, samePlaces } from "./places.ts";

/** A tensor that may lie in more storages than this is not followed, which keeps the analysis linear. */
const MOST_PLACES = 8;

const UNTRACKED: Obstacle = { reason: "it may be any of too many buffers to follow" };

/** Settles the block arguments and results to which control flow passes tensors. */
export class Joins {
  /** The carried tensors that come round in the buffer that they started in. */
  readonly stationary = new Set<Value>();
  /** The stand-ins for what each op that is being analysed carries. */
  private readonly carried = new Map<Operation | undefined, Map<Storage, Value>>();
  /** Those of the loops that have been left. */
  private readonly finished = new Map<Storage, Value>();

  constructor(private readonly occupancy: Occupancy) {}

  /** Whether `use` passes its tensor back to the argument of a block that has been entered. */
  leadsBack(use: Use, receiver: Value): boolean {
    const { schedule } = this.occupancy;
    return !receiver.definingOp && schedule.positionOf(use.owner) > schedule.positionOf(receiver.block);
  }

  /** Whether `value` is passed round a loop. */
  isCarried(value: Value): boolean {
    const last = this.occupancy.uses.sourcesOf(value).at(-1);
    return last !== undefined && this.leadsBack(last, value);
  }

  /** Settles arguments of `block`. */
  enter(block: Block, receivers: readonly Value[]): void {
    const now = this.occupancy.schedule.positionOf(block);
    for (const value of receivers.filter((receiver) => this.isCarried(receiver))) {
      // A loop of branches has no end at which to settle its account, so it is given only buffers that it may keep.
      const storage = this.occupancy.house(value, now, !block.isEntry);
      const carried = this.carried.get(block.parentOp) ?? new Map();
      if (block.isEntry) this.carried.set(block.parentOp, carried.set(storage, value));
    }
    const others = receivers.filter((receiver) => !this.isCarried(receiver));
    this.merge(others, block, now, now);
  }

  /** Settles results of `op`. */
  leave(op: Operation, receivers: readonly Value[]): void {
    const { schedule, uses } = this.occupancy;
    const carried = [...(this.carried.get(op) ?? [])];
    for (const [storage, value] of carried) {
      const [, ...returning] = uses.sourcesOf(value);
      const staysPut = (use: Use): boolean => samePlaces(this.occupancy.placesOf(use), storage.whole);
      if (returning.every(staysPut)) this.stationary.add(value);
      this.finished.set(storage, value);
    }
    for (const [{ lock, whole }] of carried)
      if (lock) for (const { storage } of this.possibly(whole)) storage.escape(lock);
    this.merge(receivers, op.block, schedule.positionOf(op), schedule.endOf(op));
  }

  /** `places` without the stand-ins of finished loops, if it can be told exactly. */
  private exactly(places: Places): Places | undefined {
    if (!places.some(({ storage }) => this.finished.has(storage))) return places;
    const value = this.finished.get(places[0].storage);
    if (places.length > 1 || !value || !this.stationary.has(value)) return undefined;
    const [initial] = this.occupancy.uses.sourcesOf(value);
    return this.occupancy.placesOf(initial).map((place) => inside(place, ...places[0].path));
  }

  /** Places that enclose `places`, without the stand-ins of finished loops, and one for each storage. */
  private possibly(places: Places): Place[] {
    const found = new Map<Storage, Place>();
    const pending = new Set(places);
    for (const place of pending) {
      const [value, known] = [this.finished.get(place.storage), found.get(place.storage)];
      if (!value) found.set(place.storage, known ? enclosing(known, place) : place);
      for (const use of value ? this.occupancy.uses.sourcesOf(value) : [])
        for (const origin of this.occupancy.placesOf(use)) pending.add(origin);
    }
    return [...found.values()];
  }

  private merge(receivers: readonly Value[], block: Block | undefined, birth: number, now: number): void {
    const { occupancy } = this;
    const unsure = new Map<Value, Place[]>();
    for (const value of receivers) {
      const incoming = occupancy.uses.sourcesOf(value).map((use) => occupancy.placesOf(use));
      const [first, ...others] = incoming.map((places) => this.exactly(places));
      if (first && others.every((other) => other && samePlaces(first, other))) occupancy.settle(value, first);
      else unsure.set(value, this.possibly(incoming.flat()));
    }

    // Two receivers may be the same buffer, unless a loop has taken both over.
    const [wanted, wantedLoosely, contested] = [new Set<Storage>(), new Set<Storage>(), new Set<Storage>()];
    for (const [value, places] of unsure) {
      const isLoose = !this.isTakenOver(value);
      for (const { storage } of places) {
        if ((isLoose ? wanted : wantedLoosely).has(storage)) contested.add(storage);
        wanted.add(storage);
        if (isLoose) wantedLoosely.add(storage);
      }
    }
    // Storage that no other tensor can still be in is as good as new. Forgetting it keeps long chains of branches cheap.
    const loopStart = occupancy.schedule.loopStartOf(block);
    const isShared = ({ storage }: Place): boolean =>
      !storage.isOwned ||
      storage.lock !== undefined ||
      storage.birth < loopStart ||
      contested.has(storage) ||
      !occupancy.tenantsFrom(storage, now).next().done;
    const shared = [...unsure.values()].map((places) => places.filter(isShared));
    for (const [i, value] of [...unsure.keys()].entries()) this.settleAmong(value, shared[i], birth);
  }

  /** Whether `value` is the result of a loop that has had its buffer to itself on every trip. */
  private isTakenOver(value: Value): boolean {
    const { uses, claims, copies } = this.occupancy;
    const isCarriedOn = (use: Use): boolean => uses.receiversOf(use).some((receiver) => this.isCarried(receiver));
    return uses.sourcesOf(value).every((use) => (claims.has(use) || copies.has(use)) && isCarriedOn(use));
  }

  private settleAmong(value: Value, places: Places, birth: number): void {
    const { occupancy } = this;
    const step = this.isTakenOver(value) ? { loop: value.definingOp } : value;
    const narrowed = places.map((place) => inside(place, step));
    if (places.length > MOST_PLACES) {
      for (const { storage } of places) storage.escape(UNTRACKED);
      occupancy.house(value, birth, false, UNTRACKED);
    } else if (places.length === 0) occupancy.house(value, birth, true);
    else occupancy.settle(value, narrowed);
  }
}
