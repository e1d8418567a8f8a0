// Plain lists, as operands, shapes and positions are.

/** Whether two lists hold the same values, types or numbers in the same order. */
export function sameElements<T>(a: readonly T[], b: readonly T[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** `[make(0), make(1), ...]` */
export function tabulate<T>(length: number, make: (index: number) => T): T[] {
  // Several times quicker than `Array.from({ length })`.
  const list: T[] = [];
  for (let index = 0; index < length; index++) list.push(make(index));
  return list;
}

/** Cuts `items` into groups of the given sizes. */
export function splitGroups<T>(items: readonly T[], sizes: readonly number[]): T[][] {
  let end = 0;
  return sizes.map((size) => items.slice(end, (end += size)));
}

/** Tells a list from a lone element. */
export const isList: (given: unknown) => given is readonly unknown[] = Array.isArray;
