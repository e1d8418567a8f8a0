export { AssertOp, BranchOp, CondBranchOp, dialect, SwitchOp } from "../../dialects/cf/index.ts";
