export {
  buildCall,
  buildFunc,
  CallIndirectOp,
  CallOp,
  ConstantOp,
  dialect,
  FuncOp,
  ReturnOp,
} from "../../dialects/func/index.ts";
