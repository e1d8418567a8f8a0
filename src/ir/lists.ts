// Plain lists, as operands, shapes and positions are.

/** Whether two lists hold the same values, types or numbers in the same order. */
export function sameElements<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((element, i) => element === b[i]);
}

/** `[make(0), make(1), ...]` */
export function tabulate<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

/** Cuts `items` into groups of the given sizes. */
export function splitGroups<T>(items: readonly T[], sizes: readonly number[]): T[][] {
  let end = 0;
  return sizes.map((size) => items.slice(end, (end += size)));
}
