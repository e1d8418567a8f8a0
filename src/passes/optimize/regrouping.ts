// Reductions that give the same result however their terms are grouped, so that lanes or threads can share them.
import * as arith from "../../dialects/arith/index.ts";
import type { Builder, Operation, Value } from "../../ir/index.ts";
import { fastMathOf } from "../analysis/fast-math.ts";

/** The kind of reduction that `combiner` is a step of, if it is associative and commutative, or may be taken to be. */
export function regroupableKind(combiner: Operation): arith.ReductionKind | undefined {
  const kind = arith.reductionKindOf(combiner.info);
  const isExact = kind && (!arith.isFloatKind(kind) || kind === "maximumf" || kind === "minimumf");
  return isExact || fastMathOf(combiner).includes("reassoc") ? kind : undefined;
}

/** What each group starts from. Where repeating `initial` is harmless it serves, as `ninf` forbids an infinity. */
export function startOfGroup(b: Builder, kind: arith.ReductionKind, initial: Value): Value {
  if (kind === "addf") return arith.constant(b, initial.type, -0);
  const isIdempotent = /^(min|max|and|or)/.test(kind);
  return isIdempotent ? initial : arith.materialize(b, arith.identityAttr(kind, initial.type));
}
