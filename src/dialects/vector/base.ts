// The transfers, gather and scatter work on a buffer in place, or on a tensor, whose update is then a result.
import {
  count,
  type Effect,
  type EffectKind,
  type Explicit,
  either,
  instanceOf,
  MemRefType,
  optional,
  rankedMemRef,
  TensorType,
  type Type,
  type Value,
  type Verdict,
} from "../../ir/index.ts";

/** What such an op reads or writes. */
export type BaseType = MemRefType | TensorType;

const rankedTensor = instanceOf("a ranked tensor", TensorType);

/** The rule for the operand `base`. */
export const bufferOrTensor: Explicit<BaseType> = either(rankedMemRef, rankedTensor);

/** The results of an op that writes its `base`. */
export const updatedBase = { result: optional(rankedTensor) };

/** The type of the result of an op that writes a `base` of this type, if it has one. */
export function updateOf(base: Type): TensorType | undefined {
  return base instanceof TensorType ? base : undefined;
}

/** What is wrong with the result of an op that writes its `base`. */
export function checkUpdate({ base, result }: { base: Value; result: Value | undefined }): Verdict {
  if (result?.type === updateOf(base.type)) return undefined;
  return base.is(TensorType) ? `must give the updated ${base.type}` : "writes a memref, so it cannot have a result";
}

/** What is wrong, if there is not an index for each dimension of `base`. */
export function checkIndexCount(base: BaseType, indices: readonly Value[]): Verdict {
  return indices.length === base.rank
    ? undefined
    : `needs ${count(base.rank, "index", "indices")} for ${base}, but has ${indices.length}`;
}

/** The effects of an op on its `base`: none for a tensor. */
export function effectOnBase(kind: EffectKind): (op: { readonly base: Value }) => Effect[] {
  return ({ base }) => (base.is(MemRefType) ? [{ kind, value: base }] : []);
}

/** The view of an op whose `base` is known to be a memref. */
export type OnBuffer<View> = View & { base: Value<MemRefType> };

/** Whether the `base` of an op is a memref. */
export function isOnBuffer<View extends { readonly base: Value }>(op: View): op is OnBuffer<View> {
  return op.base.is(MemRefType);
}
