import { DestinationLike, type Dialect, defineDialect } from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { secondOperand } from "../destinations.ts";
import { assemblyPatterns } from "./canonicalize/assembly.ts";
import { creationPatterns } from "./canonicalize/creation.ts";
import { reshapePatterns } from "./canonicalize/reshapes.ts";
import { slicePatterns } from "./canonicalize/slices.ts";
import { folds } from "./folds.ts";
import * as ops from "./ops/index.ts";

export { type Slice, sliceOf, sliceParts } from "../slices.ts";
export * from "./builders.ts";
export { withConstantSizes } from "./canonicalize/creation.ts";
export * from "./casts.ts";
export * from "./ops/index.ts";
export * from "./sizes.ts";
export * from "./types.ts";

DestinationLike.implement(ops.InsertOp, secondOperand);
DestinationLike.implement(ops.InsertSliceOp, secondOperand);
DestinationLike.implement(ops.ParallelInsertSliceOp, secondOperand);

/** Arrays as values: an op that changes a tensor gives a new one. */
export const dialect: Dialect = defineDialect("tensor", {
  ops: [ops],
  folds,
  canonicalizations: [...creationPatterns, ...reshapePatterns, ...slicePatterns, ...assemblyPatterns],
  materializeConstant: arith.materializeConstant,
  worksBySignature: true,
});
