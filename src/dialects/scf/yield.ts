import {
  anyType,
  checkTypesMatch,
  defineOp,
  noteAt,
  type Operation,
  opError,
  type Region,
  Trait,
  type Type,
  typesOf,
  type Value,
  type Verdict,
  variadic,
} from "../../ir/index.ts";

export const YieldOp = defineOp("scf.yield", {
  summary: "Ends a region, and hands values to the op around it.",
  operands: { results: variadic(anyType) },
  traits: Trait.Pure | Trait.ReturnLike,
  parents: ["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"],
  format: "attr-dict ($results^ `:` type($results))?",
});

/** The op that ends a verified region of one block. */
export function terminatorOf(region: Region): Operation {
  const { last } = region.entry;
  if (!last) throw new Error(`this region of '${region.parentOp?.name}' has no terminator`);
  return last;
}

/** The values that a region of one block yields. */
export function yieldedBy(region: Region): Value[] {
  return terminatorOf(region).operands;
}

/** Checks each `scf.yield` in the regions of `op` against the types that `receiver` needs. */
export function checkYields(op: Operation, receiver: string, types: readonly Type[]): Verdict {
  for (const region of op.regions) {
    for (let block = region.first; block; block = block.next) {
      const { last } = block;
      if (last?.info !== YieldOp) continue;
      const fault = checkTypesMatch("yields", "value", typesOf(last.operands), receiver, types);
      if (fault) return opError(op, String(fault), noteAt(last.loc, "the values are yielded here"));
    }
  }
  return undefined;
}
