export { dialect, GetGlobalOperandOp } from "../../extensions/ttir/index.ts";
