export { dialect, type InterfaceVarABI, InterfaceVarABIAttr, StorageClassAttr } from "./index.ts";
