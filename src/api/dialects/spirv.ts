export { dialect, type InterfaceVarABI, InterfaceVarABIAttr, StorageClassAttr } from "../../extensions/spirv/index.ts";
