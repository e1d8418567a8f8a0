import {
  alternativesFlow,
  type Dialect,
  defineDialect,
  flowEdge,
  LoopLike,
  loopFlow,
  RegionFlow,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { terminatorOf } from "../scf/yield.ts";
import { canonicalizations } from "./canonicalize.ts";
import * as controlOps from "./control-ops.ts";
import { folds } from "./folds.ts";
import * as indexOps from "./index-ops.ts";
import * as mapOps from "./map-ops.ts";
import * as memoryOps from "./memory-ops.ts";
import { AffineParallelOp } from "./parallel-op.ts";
import { indexCanonicalizations, indexFolds } from "./simplify-index-ops.ts";

export { type AppliedMap, operandFor } from "./applied-map.ts";
export * from "./builders.ts";
export * from "./compose.ts";
export * from "./control-ops.ts";
export { constantTripCount } from "./folds.ts";
export * from "./index-ops.ts";
export * from "./map-ops.ts";
export * from "./memory-ops.ts";
export * from "./parallel-op.ts";
export { loopCountedBy } from "./ranges.ts";
export * from "./validity.ts";

LoopLike.implement(controlOps.AffineForOp, ({ region }) => ({ bodies: [region] }));
LoopLike.implement(AffineParallelOp, ({ region }) => ({ bodies: [region] }));
RegionFlow.implement(controlOps.AffineForOp, ({ op, region }) => loopFlow(op, region));
RegionFlow.implement(controlOps.AffineIfOp, ({ op }) => alternativesFlow(op));
RegionFlow.implement(AffineParallelOp, ({ op, region, results }) => {
  const end = terminatorOf(region);
  const edges = [flowEdge(op, region), flowEdge(op, op), flowEdge(end, region), flowEdge(end, op, results.length)];
  return { edges, repeats: true, isConcurrent: true };
});

/** Loops, branches and memory accesses whose bounds, conditions and subscripts are affine. */
export const dialect: Dialect = defineDialect("affine", {
  ops: [mapOps, memoryOps, indexOps, controlOps, AffineParallelOp],
  folds: [...folds, ...indexFolds],
  canonicalizations: [...canonicalizations, ...indexCanonicalizations],
  materializeConstant: arith.materializeConstant,
});
