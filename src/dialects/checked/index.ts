import { constantInteger, type Dialect, defineDialect, NO_MATCH, rewritePattern } from "../../ir/index.ts";
import { ViewLike } from "../memref/index.ts";
import * as ops from "./ops.ts";

export * from "./fault-kinds.ts";
export * from "./ops.ts";
export * from "./place.ts";

ViewLike.implement(ops.TrackOp, (track) => track);

const dropTrueAssertion = rewritePattern(ops.AssertOp, (op, rewriter) =>
  constantInteger(op.condition) ? rewriter.erase(op) : NO_MATCH,
);

/** The run-time checks of checked mode, and its record of which buffers are alive. */
export const dialect: Dialect = defineDialect("checked", { ops: [ops], canonicalizations: [dropTrueAssertion] });
