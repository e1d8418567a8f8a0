export { dialect, GetGlobalOperandOp } from "./index.ts";
