import { alternativesFlow, type Dialect, defineDialect, RegionFlow } from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { allocaScopePatterns } from "./canonicalize/alloca-scope.ts";
import { allocationPatterns } from "./canonicalize/allocation.ts";
import { copyPatterns } from "./canonicalize/copy.ts";
import { reinterpretCastPatterns } from "./canonicalize/reinterpret-cast.ts";
import { reshapePatterns } from "./canonicalize/reshape.ts";
import { subViewPatterns } from "./canonicalize/subview.ts";
import { folds } from "./folds.ts";
import * as ops from "./ops/index.ts";

export { collapsedShape, outputShapeOf, type Reassociation } from "../reassociation.ts";
export { extentsAgree, shapesAgree } from "../shapes.ts";
export {
  checkInBounds,
  keptDims,
  rankReductionMask,
  type Slice,
  type SliceParts,
  sliceOf,
  sliceParts,
} from "../slices.ts";
export * from "./builders.ts";
export * from "./cast-folding.ts";
export * from "./ops/index.ts";
export { alignmentAttr, checkIndices } from "./ops/rules.ts";
export * from "./types/layouts.ts";
export * from "./types/reshape.ts";
export * from "./types/subview.ts";
export * from "./view-like.ts";

RegionFlow.implement(ops.AllocaScopeOp, ({ op }) => alternativesFlow(op));

/** Buffers: allocating them, reading and writing them, and viewing them in other shapes. */
export const dialect: Dialect = defineDialect("memref", {
  ops: [ops],
  folds,
  canonicalizations: [
    ...allocationPatterns,
    ...allocaScopePatterns,
    ...copyPatterns,
    ...reinterpretCastPatterns,
    ...reshapePatterns,
    ...subViewPatterns,
  ],
  materializeConstant: arith.materializeConstant,
  worksBySignature: true,
});
