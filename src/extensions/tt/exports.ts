export {
  type ArgumentAllocation,
  ArgumentAllocationAttr,
  dialect,
  type MemorySpace,
  MemorySpaceAttr,
} from "./index.ts";
