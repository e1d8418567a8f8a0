import { OpInterface, type Value } from "../../ir/index.ts";
import * as ops from "./ops/index.ts";

/** Ops whose first result addresses the same buffer as `source`. */
export const ViewLike = new OpInterface<{ readonly source: Value }>("ViewLike");

ViewLike.implement(ops.AssumeAlignmentOp, ({ memref }) => ({ source: memref }));
ViewLike.implement(ops.CastOp, (view) => view);
ViewLike.implement(ops.CollapseShapeOp, ({ src }) => ({ source: src }));
ViewLike.implement(ops.ExpandShapeOp, ({ src }) => ({ source: src }));
ViewLike.implement(ops.ExtractStridedMetadataOp, (view) => view);
ViewLike.implement(ops.MemorySpaceCastOp, (view) => view);
ViewLike.implement(ops.ReinterpretCastOp, (view) => view);
ViewLike.implement(ops.ReshapeOp, (view) => view);
ViewLike.implement(ops.SubViewOp, (view) => view);
ViewLike.implement(ops.TransposeOp, (transpose) => ({ source: transpose.in }));
ViewLike.implement(ops.ViewOp, (view) => view);

/** The memref that `memref` is a view of, through any number of views; itself if it is none. */
export function underlyingBuffer(memref: Value): Value {
  for (let view = ViewLike.of(memref.definingOp); view; view = ViewLike.of(memref.definingOp)) memref = view.source;
  return memref;
}
