import { alternativesFlow, DestinationLike, type Dialect, defineDialect, RegionFlow } from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import * as memref from "../memref/index.ts";
import * as arithmeticOps from "./arithmetic-ops.ts";
import { combiningKindAttr, iteratorTypeAttr, punctuationAttr } from "./attributes.ts";
import { ContractionOp } from "./contract.ts";
import * as elementOps from "./element-ops.ts";
import { folds } from "./folds.ts";
import * as maskOps from "./mask-ops.ts";
import { memoryFolds } from "./memory-folds.ts";
import * as memoryOps from "./memory-ops.ts";
import { PrintOp } from "./print.ts";
import * as shapeOps from "./shape-ops.ts";
import * as transferOps from "./transfer-ops.ts";

export * from "./arithmetic-ops.ts";
export * from "./attributes.ts";
export { isOnBuffer, type OnBuffer } from "./base.ts";
export * from "./contract.ts";
export * from "./element-ops.ts";
export * from "./mask-ops.ts";
export { knownInBounds } from "./memory-folds.ts";
export * from "./memory-ops.ts";
export * from "./positions.ts";
export * from "./print.ts";
export * from "./shape-ops.ts";
export * from "./transfer-ops.ts";
export { shapeOf, vectorOrScalar } from "./type-rules.ts";

memref.ViewLike.implement(memoryOps.TypeCastOp, (cast) => ({ source: cast.memref }));
DestinationLike.implement(transferOps.TransferWriteOp, ({ op }) => ({ destinations: [op.operandUses[1]] }));
DestinationLike.implement(memoryOps.ScatterOp, ({ op }) => ({ destinations: [op.operandUses[0]] }));
RegionFlow.implement(maskOps.MaskOp, ({ op }) => alternativesFlow(op));

/** Operations on vectors of fixed size. */
export const dialect: Dialect = defineDialect("vector", {
  worksBySignature: true,
  ops: [elementOps, shapeOps, arithmeticOps, memoryOps, transferOps, maskOps, [ContractionOp, PrintOp]],
  attributes: [combiningKindAttr, iteratorTypeAttr, punctuationAttr],
  folds: [...folds, ...memoryFolds],
  materializeConstant: arith.dialect.materializeConstant,
});
