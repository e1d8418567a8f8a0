import { type Dialect, defineDialect } from "../../ir/index.ts";
import * as branches from "./branches.ts";
import * as loops from "./loops.ts";
import * as parallel from "./parallel.ts";
import { YieldOp } from "./yield.ts";

export * from "./branches.ts";
export * from "./builders.ts";
export { ConditionOp, ForOp, WhileOp } from "./loops.ts";
export { ParallelOp, ReduceOp, ReduceReturnOp } from "./parallel.ts";
export { terminatorOf, YieldOp, yieldedBy } from "./yield.ts";

/** Structured control flow. */
export const dialect: Dialect = defineDialect("scf", { ops: [YieldOp, branches, loops, parallel] });
