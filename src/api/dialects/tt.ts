export {
  type ArgumentAllocation,
  ArgumentAllocationAttr,
  dialect,
  type MemorySpace,
  MemorySpaceAttr,
} from "../../extensions/tt/index.ts";
