// Packs buffers into one range of addresses, so that two which are in use at the same time never meet.
import type { Interval } from "../../analysis/liveness.ts";

/** Something that needs room for a time. */
export interface Tenant {
  readonly size: number;
  readonly alignment: number;
  readonly lifetime: Interval;
}

interface Lot {
  readonly start: number;
  readonly end: number;
  readonly lifetime: Interval;
}

/** Packing is quadratic, so it sees only this many buffers at once: those that start next. */
const BATCH = 500;

/** The lowest offset at which `tenant` meets none of `lots`, which are in the order of their starts. */
function lowestGap(lots: readonly Lot[], { size, alignment, lifetime }: Tenant): number {
  let offset = 0;
  for (const lot of lots) {
    if (lot.lifetime.last < lifetime.first || lifetime.last < lot.lifetime.first) continue;
    if (offset + size <= lot.start) break;
    offset = Math.max(offset, Math.ceil(lot.end / alignment) * alignment);
  }
  return offset;
}

/** One lot that covers all of some. */
function enclosing(lots: readonly Lot[]): Lot {
  const last = Math.max(...lots.map((lot) => lot.lifetime.last));
  return { start: 0, end: Math.max(...lots.map((lot) => lot.end)), lifetime: { first: 0, last } };
}

/** Gives each tenant, largest first, the lowest offset that is free for its lifetime. */
export function assignOffsets<T extends Tenant>(tenants: readonly T[]): ReadonlyMap<T, number> {
  const offsets = new Map<T, number>();
  const waiting = tenants.toSorted((a, b) => a.lifetime.first - b.lifetime.first);
  let lots: Lot[] = [];
  for (let next = 0; next < waiting.length; next += BATCH) {
    lots = lots.filter(({ lifetime }) => lifetime.last >= waiting[next].lifetime.first);
    if (lots.length > BATCH) lots = [enclosing(lots)];
    for (const tenant of waiting.slice(next, next + BATCH).sort((a, b) => b.size - a.size)) {
      const start = lowestGap(lots, tenant);
      offsets.set(tenant, start);
      const lot = { start, end: start + tenant.size, lifetime: tenant.lifetime };
      lots.splice(lots.findLastIndex((other) => other.start <= start) + 1, 0, lot);
    }
  }
  return offsets;
}
