// Which tensors lie where at the point that the analysis has reached, and who would see a write there.
import { ShapedType, type Use, type Value } from "../../../ir/index.ts";
import {
  inside,
  liesWithin,
  mayOverlap,
  type Obstacle,
  type Place,
  type Places,
  Storage,
  samePlaces,
  shortened,
  type Tenant,
  type Window,
} from "./places.ts";
import type { Schedule } from "./schedule.ts";
import type { TensorUses } from "./uses.ts";

/** An operand that gets a buffer of its own. */
export interface Copy extends Obstacle {
  /** If not, the elements are undefined or about to be overwritten, and a new allocation is all it takes. */
  readonly keepsElements: boolean;
}

/** Each write looks at so many tensors and uses at most, which keeps the analysis linear. */
const MOST_LOOKS = 256;

const TOO_MANY: Obstacle = {
  reason: "it shares its buffer with too many tensors and uses to tell that none would see the write",
};
const FROM_OUTSIDE: Obstacle = { reason: "it comes from outside the loop, and the next trip needs it as it was" };

/** The state of the in-place analysis, which goes once through the schedule. */
export class Occupancy {
  readonly copies = new Map<Use, Copy>();
  /** The operands that are written where they lie. */
  readonly claims = new Set<Use>();
  /** The tensors whose elements mean nothing. */
  readonly uninitialized = new Set<Value>();
  private readonly places = new Map<Value | Use, Places>();

  constructor(
    readonly schedule: Schedule,
    readonly uses: TensorUses,
  ) {}

  /** Records where a tensor lies. */
  settle(value: Value, where: Places): void {
    const places = where.map((place) => shortened(place, value));
    const uses = this.uses.usesOf(value);
    this.places.set(value, places);
    for (const place of places) place.storage.tenants.push({ value, place, uses, nextUse: 0 });
  }

  /** Gives a tensor a storage of its own. */
  house(value: Value, birth: number, isOwned: boolean, lock?: Obstacle): Storage {
    const storage = new Storage(birth, isOwned);
    storage.lock = lock;
    this.settle(value, storage.whole);
    return storage;
  }

  isSettled(value: Value): boolean {
    return this.places.has(value);
  }

  /** Where the operand lies, or its copy if it has one. */
  placesOf(use: Use): Places {
    return this.places.get(use) ?? this.places.get(use.value) ?? [];
  }

  /** The slice of the operand that its op shows or replaces, if it is not all of it. */
  windowOf(use: Use): Window[] {
    const { slice, source, result } = this.uses.accessOf(use);
    const type = (source?.value ?? result)?.type;
    return slice && type instanceof ShapedType ? [{ slice, shape: type.shape }] : [];
  }

  /** Gives the operand a buffer of its own. */
  copy(use: Use, { reason, note }: Obstacle): void {
    const keepsElements = this.uses.needsElements(use) && !this.uninitialized.has(use.value);
    this.copies.set(use, { reason, note, keepsElements });
    this.places.set(use, new Storage(this.schedule.positionOf(use.owner), true).whole);
  }

  /** Lets the op write the operand where it lies, unless there is an obstacle. */
  claim(use: Use, obstacle: Obstacle | undefined): void {
    if (obstacle) this.copy(use, obstacle);
    else this.claims.add(use);
    for (const { storage } of this.placesOf(use)) storage.isWritten = true;
  }

  /** The tenants that are used at position `now` or later. The analysis never goes back, so it drops the others. */
  *tenantsFrom({ tenants }: Storage, now: number): Generator<Tenant> {
    for (let i = tenants.length - 1; i >= 0; i--) {
      const tenant = tenants[i];
      const { uses } = tenant;
      while (tenant.nextUse < uses.length && this.schedule.positionOf(uses[tenant.nextUse].owner) < now)
        tenant.nextUse++;
      if (tenant.nextUse < uses.length) yield tenant;
      else {
        tenants[i] = tenants[tenants.length - 1];
        tenants.pop();
      }
    }
  }

  /**
   * What forbids any write to the operand's storage. A loop writes only to storage that is new on each trip, so no read
   * that comes earlier in the schedule can ever see a write.
   */
  lockOn(use: Use): Obstacle | undefined {
    const loopStart = this.schedule.loopStartOf(use.owner.block);
    for (const { storage } of this.placesOf(use))
      if (storage.lock || storage.birth < loopStart) return storage.lock ?? FROM_OUTSIDE;
    return undefined;
  }

  /** What keeps the op of `write` from writing to `target`, which is in that operand's storage. */
  obstacleTo(write: Use, target: Places): Obstacle | undefined {
    const lock = this.lockOn(write);
    if (lock) return lock;
    const now = this.schedule.positionOf(write.owner);
    let looks = 0;
    for (const place of target) {
      for (const tenant of this.tenantsFrom(place.storage, now)) {
        if (++looks > MOST_LOOKS) return TOO_MANY;
        if (!mayOverlap(tenant.place, place)) continue;
        for (let i = tenant.nextUse; i < tenant.uses.length; i++) {
          const use = tenant.uses[i];
          if (use.owner === write.owner) {
            if (this.clashes(use, write, target)) return { reason: "another operand shares its buffer" };
          } else if (this.uninitialized.has(tenant.value)) break;
          else if (++looks > MOST_LOOKS) return TOO_MANY;
          else if (this.readsFrom(use, tenant.place, place) && this.schedule.mayFollow(write.owner, use.owner))
            return { reason: "its elements are still needed", note: [use.owner.loc, `'${use.owner.name}' needs them`] };
        }
      }
    }
    return undefined;
  }

  /** Whether anything but `last`, from its op on, may still read or write the storage. */
  isWantedBesides(last: Use, storage: Storage): boolean {
    const op = last.owner;
    let looks = 0;
    for (const { uses, nextUse } of this.tenantsFrom(storage, this.schedule.positionOf(op))) {
      for (let i = nextUse; i < uses.length; i++) {
        const use = uses[i];
        if (++looks > MOST_LOOKS) return true;
        if (use === last || this.copies.has(use)) continue;
        if (this.uses.usesBuffer(use) && this.schedule.mayFollow(op, use.owner)) return true;
      }
    }
    return false;
  }

  /** Whether two operands of one op that overlap, of which one is written, must be kept apart. */
  private clashes(other: Use, write: Use, target: Places): boolean {
    if (other === write || other === this.uses.accessOf(write).source || this.copies.has(other)) return false;
    if (this.claims.has(other)) return true;
    if (!this.uses.needsElements(other) || this.uninitialized.has(other.value)) return false;
    return !(this.uses.accessOf(other).isInStepWith?.(write) && samePlaces(this.placesOf(other), target));
  }

  /** Whether a use of the tensor at `home` may need an element of `written`. */
  private readsFrom(use: Use, home: Place, written: Place): boolean {
    if (!this.uses.needsElements(use)) return false;
    const window = this.windowOf(use);
    if (window.length === 0) return true;
    // An insertion needs all but its slice, and a view nothing else.
    const part = inside(home, ...window);
    return this.uses.accessOf(use).source ? !liesWithin(written, part) : mayOverlap(written, part);
  }
}
