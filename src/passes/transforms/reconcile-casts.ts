import { type Operation, sameElements, typesOf, UnrealizedConversionCastOp, type Value } from "../../ir/index.ts";
import { definePass } from "../pass.ts";

/** The values with the types of a cast's results from which a chain of casts leads to it, if there are any. */
function originOf(cast: Operation): readonly Value[] | undefined {
  const wanted = typesOf(cast.results);
  const seen = new Set<Operation>();
  for (let link: Operation | undefined = cast; link && !seen.has(link); ) {
    seen.add(link);
    const inputs: Value[] = link.operands;
    if (sameElements(typesOf(inputs), wanted))
      return inputs.some((input) => input.definingOp === cast) ? undefined : inputs;
    link = inputs[0]?.definingOp;
    if (link?.info !== UnrealizedConversionCastOp || !sameElements(link.results, inputs)) break;
  }
  return undefined;
}

/** Erases the casts inside `root` that undo each other, or that only other such casts use. */
export function reconcileCasts(root: Operation): void {
  const casts: Operation[] = [];
  root.walk((op) => op.info === UnrealizedConversionCastOp && casts.push(op));
  for (const cast of casts) {
    for (const [i, value] of originOf(cast)?.entries() ?? []) cast.results[i].replaceAllUsesWith(value);
  }
  const isUsedForReal = (cast: Operation): boolean =>
    cast.results.some(
      (result) => result.hasUses && result.users.some((user) => user.info !== UnrealizedConversionCastOp),
    );
  const live = new Set<Operation | undefined>(casts.filter(isUsedForReal));
  for (const cast of live) {
    for (const input of cast?.operands ?? []) live.add(UnrealizedConversionCastOp.producerOf(input)?.op);
  }
  for (const cast of casts) if (!live.has(cast)) cast.erase();
}

export const reconcileUnrealizedCasts = definePass("reconcile-unrealized-casts", {
  summary: "Erases the casts between finished conversions, which undo each other.",
  run: reconcileCasts,
});
