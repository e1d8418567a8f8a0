import { DestinationLike, type Dialect, defineDialect, type OpDefinition } from "../../ir/index.ts";
import { materializeConstant } from "../arith/index.ts";
import { lastOperands, secondOperand } from "../destinations.ts";
import {
  BinaryFnAttr,
  ElementwiseKindAttr,
  IteratorTypeAttr,
  TernaryFnAttr,
  TypeFnAttr,
  UnaryFnAttr,
} from "./attributes.ts";
import { BatchMatmulOp, BatchReduceMatmulOp, ContractOp, MatmulOp } from "./contractions.ts";
import { CopyOp, ElementwiseOp, FillOp } from "./elementwise.ts";
import * as fixedOps from "./fixed-ops.ts";
import * as functionOps from "./functions.ts";
import { GenericOp, IndexOp, YieldOp } from "./generic.ts";
import { MapOp, ReduceOp } from "./map-reduce.ts";
import { BroadcastOp, TransposeOp } from "./moving.ts";
import { PackOp, UnPackOp } from "./relayout.ts";
import { erasingWhenEmpty, foldIndex, foldingCasts, selfCopyPatterns } from "./simplify.ts";
import { absorbingCasts, tensorPatterns } from "./simplify-tensors.ts";
import { SoftmaxOp } from "./softmax.ts";

export type { IteratorType } from "./attributes.ts";
export * from "./builders.ts";
export * from "./contractions.ts";
export { CopyOp, ElementwiseOp, FillOp } from "./elementwise.ts";
export * from "./fixed-ops.ts";
export * from "./functions.ts";
export * from "./generic.ts";
export * from "./map-reduce.ts";
export * from "./moving.ts";
export * from "./relayout.ts";
export * from "./softmax.ts";
export {
  isContainer,
  type LoopExtent,
  loopExtents,
  Structured,
  type StructuredModel,
  scalarTypeOf,
} from "./structured.ts";

/** The ops that take any buffers of the right ranks, as long as their static extents agree. */
const lenientOps: readonly OpDefinition[] = [
  ...[GenericOp, FillOp, CopyOp, ElementwiseOp, ...Object.values(functionOps)],
  ...[MatmulOp, BatchMatmulOp, BatchReduceMatmulOp, ContractOp, ...Object.values(fixedOps)],
];
const structuredOps: readonly OpDefinition[] = [...lenientOps, MapOp, ReduceOp, TransposeOp, BroadcastOp];

for (const op of structuredOps) DestinationLike.implement(op, lastOperands);
DestinationLike.implement(SoftmaxOp, secondOperand);
DestinationLike.implement(PackOp, secondOperand);
DestinationLike.implement(UnPackOp, secondOperand);

/** Loop nests over whole buffers or tensors, each written as one op. */
export const dialect: Dialect = defineDialect("linalg", {
  ops: [structuredOps, YieldOp, IndexOp, SoftmaxOp, PackOp, UnPackOp],
  attributes: [IteratorTypeAttr, TypeFnAttr, UnaryFnAttr, BinaryFnAttr, TernaryFnAttr, ElementwiseKindAttr],
  folds: [...[...lenientOps, SoftmaxOp].map(foldingCasts), foldIndex],
  materializeConstant,
  canonicalizations: [
    ...structuredOps.map(erasingWhenEmpty),
    ...selfCopyPatterns,
    ...[...structuredOps, SoftmaxOp, PackOp, UnPackOp].map(absorbingCasts),
    ...tensorPatterns,
  ],
});
