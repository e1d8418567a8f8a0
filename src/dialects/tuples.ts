// A builder's callback gets as many values as the builder got entries, and its type says so.
import type { Value } from "../ir/index.ts";

/** A value for each entry of a tuple or list. */
export type ValuesFor<List extends readonly unknown[]> = { readonly [K in keyof List]: Value };

/** The first of `values`, one for each entry of `list`. */
export function valuesFor<List extends readonly unknown[]>(list: List, values: readonly Value[]): ValuesFor<List> {
  // A typed view: no list operation keeps the length of a tuple.
  return values.slice(0, list.length) as ValuesFor<List>;
}
