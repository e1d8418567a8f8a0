import { DestinationLike, type Dialect, defineDialect } from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { secondOperand } from "../destinations.ts";
import { verifyAttribute } from "./attributes.ts";
import * as ops from "./ops.ts";

export { ACCESS, BUFFER_LAYOUT, MANUAL_DEALLOCATION, WRITABLE } from "./attributes.ts";
export * from "./ops.ts";

DestinationLike.implement(ops.MaterializeInDestinationOp, secondOperand);

/** The border between tensors and the buffers that hold them. */
export const dialect: Dialect = defineDialect("bufferization", {
  ops: [ops],
  verifyAttribute,
  materializeConstant: arith.materializeConstant,
});
