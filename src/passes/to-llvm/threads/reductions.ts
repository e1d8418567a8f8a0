// The reductions of a parallel loop that give the same result however its iterations are grouped.
import * as arith from "../../../dialects/arith/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import type { Builder, Operation, Region, Value, ViewOf } from "../../../ir/index.ts";
import { fastMathOf } from "../../optimize/fast-math.ts";

/** A reduction that is one associative and commutative op. */
export interface Reduction {
  readonly kind: arith.ReductionKind;
  readonly combiner: Operation;
}

function regroupable({ entry }: Region): Reduction | undefined {
  const [combiner, end, ...others] = entry.ops;
  const kind = arith.reductionKindOf(combiner.info);
  if (!kind || others.length > 0 || end.operand(0) !== combiner.results[0]) return undefined;
  if (!entry.arguments.every((argument) => combiner.operands.includes(argument))) return undefined;
  const isExact = !arith.isFloatKind(kind) || kind === "maximumf" || kind === "minimumf";
  return isExact || fastMathOf(combiner).includes("reassoc") ? { kind, combiner } : undefined;
}

/** The loop's reductions, if all of them may be regrouped. */
export function regroupableReductions(loop: ViewOf<typeof scf.ParallelOp>): Reduction[] | undefined {
  const reductions = scf.terminatorOf(loop.region).regions.map(regroupable);
  return reductions.every((reduction) => reduction !== undefined) ? reductions : undefined;
}

/** What each piece of a loop starts from. Where repeating `initial` is harmless it serves, as `ninf` forbids an infinity. */
export function startOfPiece(b: Builder, { kind }: Reduction, initial: Value): Value {
  if (kind === "addf") return arith.constant(b, initial.type, -0);
  const isIdempotent = /^(min|max|and|or)/.test(kind);
  return isIdempotent ? initial : arith.materialize(b, arith.identityAttr(kind, initial.type));
}
