export {
  AllocTensorOp,
  CloneOp,
  DeallocOp,
  DeallocTensorOp,
  dialect,
  MaterializeInDestinationOp,
  ToBufferOp,
  ToTensorOp,
} from "../../dialects/bufferization/index.ts";
