// At any moment, one holder owns each buffer that we must free, and the other holders of that buffer borrow it.
import type { Value } from "../../../ir/index.ts";

/** Whether a holder owns its buffer. Only "sometimes" takes a flag at run time. */
export type Ownership = boolean | "sometimes";

/** A memref, for as long as one block has it. */
export class Holder {
  /** Unknown until control has been seen to reach it. */
  private ownership: Ownership | undefined = undefined;
  /** If it does not own its buffer, it has that of one of these. `undefined` stands for a buffer that is not ours. */
  readonly lenders = new Set<Holder | undefined>();

  constructor(readonly value: Value) {}

  get owns(): Ownership {
    return this.ownership ?? false;
  }

  /** Takes in one more way in which it may come by its buffer, and says whether that was news. */
  learn({ owns, lenders }: Standing): boolean {
    const [ownership, { size }] = [this.ownership, this.lenders];
    this.ownership = (ownership ?? owns) === owns ? owns : "sometimes";
    for (const lender of lenders) this.lenders.add(lender);
    return ownership !== this.ownership || size !== this.lenders.size;
  }
}

/** How a holder comes by its buffer. */
export interface Standing {
  readonly owns: Ownership;
  readonly lenders: Iterable<Holder | undefined>;
}

/** What becomes of the buffer of an owner that ends: the first heir that has it takes over, or else it is freed. */
export interface Bequest {
  readonly owner: Holder;
  /** Positions among the values that are passed on. */
  readonly heirs: readonly number[];
  /** Whether there is one heir, and it is known to have that buffer. Otherwise addresses tell. */
  readonly isCertain: boolean;
}

/** How one of the values that are passed on comes by its buffer. A number among its lenders is another's position. */
export interface Share {
  readonly owns: Ownership;
  readonly lenders: ReadonlySet<Holder | number | undefined>;
}

/** What happens where some holders end and some values go on. */
export interface Handover {
  readonly bequests: readonly Bequest[];
  readonly shares: readonly Share[];
}

/** The holder whose buffer `holder` is certain to have, as far back as `ending` goes. */
function certainSource(holder: Holder | undefined, ending: ReadonlySet<Holder>): Holder | undefined {
  while (holder && ending.has(holder) && !holder.owns && holder.lenders.size === 1) [holder] = holder.lenders;
  return holder;
}

/** Decides who takes over from the holders that end, when the values of `passed` go on under new holders. */
export function handOver(ending: ReadonlySet<Holder>, passed: readonly (Holder | undefined)[]): Handover {
  const candidates = new Map<Holder, number[]>();
  for (const holder of ending) if (holder.owns) candidates.set(holder, []);
  const lenders = passed.map((start, position) => {
    const survivors = new Set<Holder | number | undefined>();
    const reached = new Set([start]);
    for (const holder of reached) {
      if (!holder || !ending.has(holder)) survivors.add(holder);
      else {
        candidates.get(holder)?.push(position);
        for (const lender of holder.lenders) reached.add(lender);
      }
    }
    return survivors;
  });

  const sources = passed.map((holder) => certainSource(holder, ending));
  const bequests = [...candidates].map(([owner, positions]): Bequest => {
    const certain = positions.find((position) => sources[position] === owner);
    const heirs = certain === undefined ? positions : [certain];
    for (const position of positions) {
      for (const heir of heirs) {
        if (heir === position) break;
        lenders[position].add(heir);
      }
    }
    return { owner, heirs, isCertain: certain !== undefined };
  });
  const heirs = new Set(bequests.flatMap((bequest) => bequest.heirs));
  // An heir that could borrow from nobody must own what it has.
  const ownership = (position: number): Ownership =>
    heirs.has(position) && (lenders[position].size === 0 || "sometimes");
  return { bequests, shares: lenders.map((from, position) => ({ owns: ownership(position), lenders: from })) };
}
