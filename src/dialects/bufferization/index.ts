import { DestinationLike, type Dialect, defineDialect } from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { secondOperand } from "../destinations.ts";
import { mergeMixed } from "../mixed-values.ts";
import { GivenSizes } from "../tensor/index.ts";
import { verifyAttribute } from "./attributes.ts";
import * as ops from "./ops.ts";
import { canonicalizations, folds } from "./simplify.ts";

export { ACCESS, BUFFER_LAYOUT, MANUAL_DEALLOCATION, WRITABLE } from "./attributes.ts";
export * from "./ops.ts";

DestinationLike.implement(ops.MaterializeInDestinationOp, secondOperand);
GivenSizes.implement(ops.AllocTensorOp, ({ copy, result, dynamic_sizes }) =>
  copy ? undefined : mergeMixed(result.type.shape, dynamic_sizes),
);

/** The border between tensors and the buffers that hold them. */
export const dialect: Dialect = defineDialect("bufferization", {
  ops: [ops],
  folds,
  canonicalizations,
  verifyAttribute,
  materializeConstant: arith.materializeConstant,
  worksBySignature: true,
});
