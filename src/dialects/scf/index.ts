import { type Dialect, defineDialect } from "../../ir/index.ts";
import * as branches from "./branches.ts";
import { branchPatterns, foldIf } from "./canonicalize/branches.ts";
import { channelPatterns } from "./canonicalize/channels.ts";
import { loopPatterns } from "./canonicalize/loops.ts";
import { whilePatterns } from "./canonicalize/while.ts";
import * as forall from "./forall.ts";
import "./interfaces.ts";
import * as loops from "./loops.ts";
import * as parallel from "./parallel.ts";
import { YieldOp } from "./yield.ts";

export * from "./branches.ts";
export * from "./builders.ts";
export { constantTripCount, inlineParallelBody } from "./canonicalize/loops.ts";
export { boundsOf, ForallOp, InParallelOp } from "./forall.ts";
export { ConditionOp, ForOp, WhileOp } from "./loops.ts";
export { ParallelOp, ReduceOp, ReduceReturnOp } from "./parallel.ts";
export { terminatorOf, YieldOp, yieldedBy } from "./yield.ts";

/** Structured control flow. */
export const dialect: Dialect = defineDialect("scf", {
  ops: [YieldOp, branches, loops, parallel, forall],
  folds: [foldIf],
  canonicalizations: [...branchPatterns, ...loopPatterns, ...whilePatterns, ...channelPatterns],
});
