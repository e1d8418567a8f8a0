export * from "../../dialects/linalg/fixed-ops.ts";
export * from "../../dialects/linalg/functions.ts";
export {
  BatchMatmulOp,
  BatchReduceMatmulOp,
  BroadcastOp,
  buildGeneric,
  buildReduce,
  ContractOp,
  CopyOp,
  dialect,
  ElementwiseOp,
  FillOp,
  GenericOp,
  IndexOp,
  MapOp,
  MatmulOp,
  PackOp,
  ReduceOp,
  SoftmaxOp,
  TransposeOp,
  UnPackOp,
  YieldOp,
} from "../../dialects/linalg/index.ts";
