// The reductions of a parallel loop that give the same result however its iterations are grouped.
import type * as arith from "../../../dialects/arith/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import type { Operation, Region, ViewOf } from "../../../ir/index.ts";
import { regroupableKind } from "../../optimize/regrouping.ts";

/** A reduction that is one associative and commutative op. */
export interface Reduction {
  readonly kind: arith.ReductionKind;
  readonly combiner: Operation;
}

function regroupable({ entry }: Region): Reduction | undefined {
  const [combiner, end, ...others] = entry.ops;
  const kind = regroupableKind(combiner);
  if (!kind || others.length > 0 || end.operand(0) !== combiner.results[0]) return undefined;
  return entry.arguments.every((argument) => combiner.operands.includes(argument)) ? { kind, combiner } : undefined;
}

/** The loop's reductions, if all of them may be regrouped. */
export function regroupableReductions(loop: ViewOf<typeof scf.ParallelOp>): Reduction[] | undefined {
  const reductions = scf.terminatorOf(loop.region).regions.map(regroupable);
  return reductions.every((reduction) => reduction !== undefined) ? reductions : undefined;
}
