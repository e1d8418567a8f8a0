export { dialect, PoisonAttr, PoisonOp, UnreachableOp } from "../../dialects/ub/index.ts";
