import type { Operation } from "../operation.ts";
import type { Value } from "../value.ts";
import { Trait } from "./traits.ts";

/** What an op may do to memory. */
export type EffectKind = "read" | "write" | "allocate" | "free";

/** An effect on a value, or on memory that the op does not name. */
export interface Effect {
  readonly kind: EffectKind;
  readonly value?: Value;
}

/** An effect on the operands or results that go by one name in a declaration. */
export interface DeclaredEffect<Name extends string = string> {
  readonly kind: EffectKind;
  readonly field?: Name;
}

function declaring(
  kind: EffectKind,
): <const Name extends string = never>(field?: Name) => DeclaredEffect<NoInfer<Name>> {
  return (field) => ({ kind, field });
}

/** Reads the named operand or, without a name, any memory. */
export const reads = declaring("read");
/** Writes the named operand or, without a name, any memory. */
export const writes = declaring("write");
/** Allocates the named result. */
export const allocates = declaring("allocate");
/** Frees the named operand. */
export const frees = declaring("free");

/** The effects of `op` itself, apart from the ops inside it; nothing if they are unknown. */
export function ownEffects(op: Operation): readonly Effect[] | undefined {
  const { effects } = op.info.declaration;
  if (!effects) return op.hasTrait(Trait.Pure) || op.hasTrait(Trait.RecursiveEffects) ? [] : undefined;
  if (typeof effects === "function") return effects(op.info.view(op));
  const found: Effect[] = [];
  for (const { kind, field } of effects) {
    if (field === undefined) found.push({ kind });
    else for (const value of op.info.valuesNamed(op, field)) found.push({ kind, value });
  }
  return found;
}

/** Whether the effects of `op` and of the ops that it runs are all known, and all pass `test`. */
export function allEffects(op: Operation, test: (effect: Effect, owner: Operation) => boolean): boolean {
  if (op.hasTrait(Trait.Pure)) return true;
  const effects = ownEffects(op);
  if (!effects) return false;
  for (let i = 0; i < effects.length; i++) if (!test(effects[i], op)) return false;
  return !op.hasTrait(Trait.RecursiveEffects) || everyChild(op, (child) => allEffects(child, test));
}

/** Goes backwards, because a body tends to end with its stores. */
function everyChild(op: Operation, test: (child: Operation) => boolean): boolean {
  for (let i = 0; i < op.regions.length; i++) {
    for (let block = op.regions[i].first; block; block = block.next)
      for (let child = block.last; child; child = child.previous) if (!test(child)) return false;
  }
  return true;
}

/** Whether `op` neither touches memory nor allocates. */
export function isEffectFree(op: Operation): boolean {
  return allEffects(op, () => false);
}

/** Whether `op` may run where the program would not have run it, as far as traps and termination go. */
export function isSpeculatable(op: Operation): boolean {
  const { speculatable } = op.info.declaration;
  if (!speculatable) return op.hasTrait(Trait.Pure);
  return speculatable(op.info.view(op)) && (!op.hasTrait(Trait.RecursiveEffects) || everyChild(op, isSpeculatable));
}

/** A read is, and so is whatever an op does to a buffer that it allocates itself. */
function isUnobservable({ kind, value }: Effect, owner: Operation): boolean {
  if (kind === "read") return true;
  if (value?.definingOp !== owner) return false;
  return ownEffects(owner)?.some((effect) => effect.kind === "allocate" && effect.value === value) ?? false;
}

/** Whether `op` could be erased if its results had no uses. */
export function isRemovable(op: Operation): boolean {
  return !op.hasTrait(Trait.Terminator) && !op.hasTrait(Trait.Symbol) && allEffects(op, isUnobservable);
}

/** Whether `op` can simply be erased. */
export function isTriviallyDead(op: Operation): boolean {
  return !op.hasUses && isRemovable(op);
}
