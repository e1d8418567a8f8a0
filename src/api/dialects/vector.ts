import * as vector from "../../dialects/vector/index.ts";
import type { Explicit, MemRefType, OpDefinition, Signature } from "../../ir/index.ts";

export {
  BitCastOp,
  BroadcastOp,
  CompressStoreOp,
  ConstantMaskOp,
  ContractionOp,
  CreateMaskOp,
  combiningKindAttr as CombiningKindAttr,
  DeinterleaveOp,
  dialect,
  ExpandLoadOp,
  ExtractOp,
  ExtractStridedSliceOp,
  FMAOp,
  FromElementsOp,
  InsertOp,
  InsertStridedSliceOp,
  InterleaveOp,
  LoadOp,
  MaskedLoadOp,
  MaskedStoreOp,
  MaskOp,
  MultiDimReductionOp,
  OuterProductOp,
  PrintOp,
  ReductionOp,
  ScanOp,
  ShapeCastOp,
  ShuffleOp,
  StepOp,
  StoreOp,
  ToElementsOp,
  TransposeOp,
  TypeCastOp,
  YieldOp,
} from "../../dialects/vector/index.ts";

/**
 * To TypeScript, the `base` of these ops is a memref, as code that uses them has always been told. In a program on
 * tensors it may be a tensor: `op.base.is(MemRefType)` tells. A builder takes either.
 */
type OnBuffers<Op extends { readonly signature: Signature }, S extends Signature = Op["signature"]> = OpDefinition<
  Omit<S, "operands"> & { readonly operands: Omit<S["operands"], "base"> & { readonly base: Explicit<MemRefType> } }
>;

export const GatherOp = vector.GatherOp as OnBuffers<typeof vector.GatherOp>;
export const ScatterOp = vector.ScatterOp as OnBuffers<typeof vector.ScatterOp>;
export const TransferReadOp = vector.TransferReadOp as OnBuffers<typeof vector.TransferReadOp>;
export const TransferWriteOp = vector.TransferWriteOp as OnBuffers<typeof vector.TransferWriteOp>;
