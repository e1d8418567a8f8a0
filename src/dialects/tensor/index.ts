import { DestinationLike, type Dialect, defineDialect } from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { secondOperand } from "../destinations.ts";
import * as ops from "./ops/index.ts";

export { type Slice, sliceOf, sliceParts } from "../slices.ts";
export * from "./builders.ts";
export * from "./ops/index.ts";
export * from "./types.ts";

DestinationLike.implement(ops.InsertOp, secondOperand);
DestinationLike.implement(ops.InsertSliceOp, secondOperand);
DestinationLike.implement(ops.ParallelInsertSliceOp, secondOperand);

/** Arrays as values: an op that changes a tensor gives a new one. */
export const dialect: Dialect = defineDialect("tensor", {
  ops: [ops],
  materializeConstant: arith.materializeConstant,
});
